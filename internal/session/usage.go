package session

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"stet/internal/safefile"
)

// The usage log outlives the sweep. docs/reference/hook.md gives its format.
func usageFile(state string) string { return filepath.Join(dir(state), ".usage.tsv") }

// countsFile holds the totals that format 1 kept in place of a log. It is only read.
func countsFile(state string) string { return filepath.Join(dir(state), ".usage") }

// An Effect is what an entry did.
type Effect string

// The effects. One reply can have several: a rule that holds a write is also delivered.
const (
	Delivered Effect = "delivered" // it reached a context that did not have it
	Held      Effect = "held"      // a write waited for it to be read
	Stopped   Effect = "stopped"   // a call that broke its check was denied

	SaidAgain Effect = "said-again" // the person had to repeat it
	Noted     Effect = "noted"      // the note was written; the detail is the client
	Started   Effect = "started"    // of no entry: a context was briefed
)

// A Use is a line of the usage log.
type Use struct {
	At     time.Time
	Effect Effect
	ID     string // of the rule or note
	Count  int    // over 1 where a day's lines have been folded
	Tokens int    // that stet sent for it
	Detail string // what was held or stopped; of several, the latest
	What   string // the line or the command that was stopped
}

// LogUses appends to the usage log.
func LogUses(state string, uses []Use) error {
	var lines []byte
	for _, u := range uses {
		lines = u.At.UTC().AppendFormat(lines, time.RFC3339)
		lines = append(lines, "\t"+string(u.Effect)+"\t"+u.ID+"\t"+strconv.Itoa(u.Count)+"\t"+strconv.Itoa(u.Tokens)+"\t"+quote(u.Detail)...)
		if u.What != "" {
			lines = append(lines, "\t"+quote(u.What)...)
		}
		lines = append(lines, '\n')
	}
	return appendTo(state, usageFile(state), lines)
}

// Uses returns the usage log, oldest first.
func Uses(state string) []Use {
	uses := slices.Concat(readCounts(countsFile(state)), readUses(usageFile(state)))
	slices.SortStableFunc(uses, func(a, b Use) int { return a.At.Compare(b.At) })
	return uses
}

func readUses(path string) (uses []Use) {
	data, _ := safefile.ReadOwn(path, maxJournalBytes)
	for line := range strings.Lines(string(data)) {
		line, whole := strings.CutSuffix(line, "\n")
		f := strings.Split(line, "\t")
		if at, err := time.Parse(time.RFC3339, f[0]); err == nil && whole && len(f) >= 6 {
			count, _ := strconv.Atoi(f[3])
			tokens, _ := strconv.Atoi(f[4])
			uses = append(uses, Use{at, Effect(f[1]), f[2], count, tokens, unquote(f[5]), unquote(append(f, "")[6])})
		}
	}
	return uses
}

// readCounts reads lines of "id deliveries denials time". They do not say why a write was denied, so it counts as held.
func readCounts(path string) (uses []Use) {
	data, _ := safefile.ReadOwn(path, maxJournalBytes)
	for line := range strings.Lines(string(data)) {
		if f := strings.Fields(line); len(f) == 4 && strings.HasSuffix(line, "\n") {
			delivered, _ := strconv.Atoi(f[1])
			denied, _ := strconv.Atoi(f[2])
			seconds, _ := strconv.ParseInt(f[3], 10, 64)
			at := time.Unix(seconds, 0)
			uses = append(uses, Use{At: at, Effect: Delivered, ID: f[0], Count: delivered}, Use{At: at, Effect: Held, ID: f[0], Count: denied})
		}
	}
	return uses
}

// A Total is all that one rule or note has done in this clone.
type Total struct {
	Delivered, Held, Stopped int
	Last                     time.Time
}

// Denied counts the writes that waited for the rule or broke it.
func (t Total) Denied() int { return t.Held + t.Stopped }

// Totals sums the usage log by id.
func Totals(state string) map[string]Total {
	totals := map[string]Total{}
	for _, u := range Uses(state) {
		t := totals[u.ID]
		switch u.Effect {
		case Delivered:
			t.Delivered += u.Count
		case Held:
			t.Held += u.Count
		case Stopped:
			t.Stopped += u.Count
		default:
			continue
		}
		t.Last = u.At
		totals[u.ID] = t
	}
	return totals
}

// foldUsage keeps a line for each day, effect and entry, at most once a day. It
// moves the log aside first, so that only one process folds it and the others'
// lines go into a new one.
func foldUsage(state string) {
	const foldAbove, folded = 256 << 10, "fold"
	info, err := os.Stat(usageFile(state))
	if err != nil || info.Size() < foldAbove {
		return
	}
	if last, ok := LastFired(state, folded); ok && time.Since(last).Abs() < 24*time.Hour {
		return
	}
	MarkFired(state, folded)
	aside := filepath.Join(dir(state), "usage-"+strconv.Itoa(os.Getpid()))
	if os.Rename(usageFile(state), aside) == nil && LogUses(state, byDay(readUses(aside))) == nil {
		_ = os.Remove(aside)
	}
}

func byDay(uses []Use) (days []Use) {
	slices.SortStableFunc(uses, func(a, b Use) int { return a.At.Compare(b.At) })
	places := map[string]int{}
	for _, u := range uses {
		key := u.At.Format(time.DateOnly) + string(u.Effect) + u.ID
		i, seen := places[key]
		if !seen {
			places[key] = len(days)
			days = append(days, u)
			continue
		}
		sum := &days[i]
		sum.At, sum.Count, sum.Tokens = u.At, sum.Count+u.Count, sum.Tokens+u.Tokens
		if u.Detail != "" {
			sum.Detail, sum.What = u.Detail, u.What
		}
	}
	return days
}
