package hookcore

import (
	"slices"
	"strconv"
	"strings"

	"stet/internal/plain"
	"stet/internal/session"
)

// inherit is for a conversation that goes on with no journal of its own: a fork,
// or one resumed after its journal was swept. The client does not name a fork's
// parent, so it is taken to hold every rule that a recent session was told.
func (t *turn) inherit(p *project) {
	var parents []*session.Journal
	if t.start == forked {
		parents = session.LastSessions(p.StateDir())
	}
	for _, parent := range parents {
		labels := parent.AllKept(keyQuoted)
		for key, label := range parent.Current(keyRule) {
			id, _, _ := strings.Cut(key, ".")
			labels[id] = label
		}
		for id, label := range labels {
			if p.told.Kept(keyQuoted+id) == "" {
				p.told.Keep(keyQuoted+id, label)
			}
		}
	}
	if !t.heard() {
		return
	}
	t.sendWithdrawals(p)
	if len(parents) > 0 && t.idle < session.KeepFor {
		return
	}
	if rules, ok := t.allRules(p); ok {
		var numbers []int
		for _, rule := range rules {
			numbers = append(numbers, rule.N)
		}
		t.message.add("stet: of any rules that stet gave you earlier, these still stand: " + numberRanges(numbers))
	}
}

// numberRanges writes 1, 2, 3 and 5 as "1-3, 5".
func numberRanges(numbers []int) string {
	numbers = slices.Compact(slices.Sorted(slices.Values(numbers)))
	var ranges []string
	for i := 0; i < len(numbers); i++ {
		first := numbers[i]
		for i+1 < len(numbers) && numbers[i+1] == numbers[i]+1 {
			i++
		}
		if ranges = append(ranges, strconv.Itoa(first)); numbers[i] > first {
			ranges[len(ranges)-1] += "-" + strconv.Itoa(numbers[i])
		}
	}
	if len(ranges) == 0 {
		return "none"
	}
	return plain.Clip(strings.Join(ranges, ", "), 1000)
}
