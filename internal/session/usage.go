package session

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"stet/internal/safefile"
)

// Usage is lines of "id deliveries denials time", which add up. It outlives the
// sweep, and is folded to a line an entry when it has grown.

func usageFile(state string) string { return filepath.Join(dir(state), ".usage") }

// A Use is how much one rule or note has done in this clone.
type Use struct {
	Delivered int
	Denied    int // writes that waited for it or broke it
	Last      time.Time
}

// AddUsage adds to the counts of entries, by id.
func AddUsage(state string, uses map[string]Use) error {
	var lines []byte
	for id, u := range uses {
		lines = append(lines, id+" "+strconv.Itoa(u.Delivered)+" "+strconv.Itoa(u.Denied)+" "+strconv.FormatInt(u.Last.Unix(), 10)+"\n"...)
	}
	return appendTo(state, usageFile(state), lines)
}

// Usage returns the counts of every entry that has any, by id.
func Usage(state string) map[string]Use { return readUsage(usageFile(state)) }

func readUsage(path string) map[string]Use {
	uses := map[string]Use{}
	data, _ := safefile.ReadOwn(path, maxJournalBytes)
	for line := range strings.Lines(string(data)) {
		id, rest, _ := strings.Cut(line, " ")
		var numbers [3]int64
		for i := range numbers {
			var field string
			field, rest, _ = strings.Cut(rest, " ")
			numbers[i], _ = strconv.ParseInt(strings.TrimSuffix(field, "\n"), 10, 64)
		}
		if at := time.Unix(numbers[2], 0); numbers[2] > 0 && strings.HasSuffix(line, "\n") {
			u := uses[id]
			u.Delivered, u.Denied = u.Delivered+int(numbers[0]), u.Denied+int(numbers[1])
			if at.After(u.Last) {
				u.Last = at
			}
			uses[id] = u
		}
	}
	return uses
}

// foldUsage moves the file aside first, so that only one process folds it and
// the others' counts go on into a new one.
func foldUsage(state string) {
	const foldAbove, folded = 32 << 10, "fold"
	info, err := os.Stat(usageFile(state))
	if err != nil || info.Size() < foldAbove {
		return
	}
	if last, ok := LastFired(state, folded); ok && time.Since(last).Abs() < time.Hour {
		return
	}
	MarkFired(state, folded)
	aside := filepath.Join(dir(state), "usage-"+strconv.Itoa(os.Getpid()))
	if os.Rename(usageFile(state), aside) == nil && AddUsage(state, readUsage(aside)) == nil {
		_ = os.Remove(aside)
	}
}
