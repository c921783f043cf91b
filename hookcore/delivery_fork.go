package hookcore

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"stet/internal/client"
	"stet/internal/plain"
	"stet/internal/session"
)

// inherit is for a conversation that goes on with no journal of its own: a fork,
// or one resumed after its journal was swept. The client does not name a fork's
// parent, so it is taken to hold every rule that a recent session was told.
func (d *delivery) inherit(p *project) {
	var parents []*session.State
	if d.ev.Start == client.Forked {
		parents = session.RecentStates(p.StateDir())
	}
	for _, parent := range parents {
		for key, label := range parent.Rules {
			p.state.Inherited[idOf(key)] = label
		}
		maps.Copy(p.state.Inherited, parent.Inherited)
	}
	if !d.out.reachesAgent() {
		return
	}
	p.state.RulesSeen = ""
	d.sendChanges(p)
	if len(parents) > 0 && d.ev.Idle < session.KeepFor {
		return
	}
	if all, err := p.book.All(); err == nil {
		var numbers []int
		for _, rule := range all.Entries {
			numbers = append(numbers, rule.N)
		}
		d.out.add("stet: of any rules that stet gave you earlier, these still stand: " + numberRanges(numbers))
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
		ranges = append(ranges, strconv.Itoa(first))
		if numbers[i] > first {
			ranges[len(ranges)-1] += "-" + strconv.Itoa(numbers[i])
		}
	}
	if len(ranges) == 0 {
		return "none"
	}
	return plain.Clip(strings.Join(ranges, ", "), 1000)
}
