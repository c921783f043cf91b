package quotes

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"stet/internal/plain"
	"stet/internal/safefile"
	"stet/internal/session"
)

// KeepFor is how long a quote speaks for the person, if they neither accept nor reject its proposal.
const KeepFor = 30 * 24 * time.Hour

// keptDir has a file for each quote, named as its proposal is. Its lines are
// the time, the session, the question, the text, and each glob.
func keptDir(state string) string { return filepath.Join(session.Dirs(state)[0], ".quotes") }

// Keep stores the quote of a proposal.
func Keep(state string, q Quote) error {
	if _, err := session.MakeDir(state); err != nil {
		return err
	}
	if err := os.MkdirAll(keptDir(state), 0o700); err != nil {
		return err
	}
	for _, old := range all(state) {
		if time.Since(old.At) > KeepFor {
			Drop(state, old.ID)
		}
	}
	lines := append([]string{strconv.FormatInt(q.At.Unix(), 10), plain.Line(q.Session), q.Question, q.Text}, q.Globs...)
	return safefile.WriteOwn(filepath.Join(keptDir(state), q.ID), []byte(strings.Join(lines, "\n")+"\n"), 0o600)
}

// Drop forgets the quote of a proposal.
func Drop(state, id string) { _ = os.Remove(filepath.Join(keptDir(state), id)) }

// Kept returns the quotes that are not too old, newest first, whatever became of their proposals.
func Kept(state string) []Quote {
	quotes := slices.DeleteFunc(all(state), func(q Quote) bool { return time.Since(q.At) > KeepFor })
	slices.SortStableFunc(quotes, func(a, b Quote) int { return b.At.Compare(a.At) })
	return quotes
}

func all(state string) (quotes []Quote) {
	entries, _ := os.ReadDir(keptDir(state))
	for _, e := range entries {
		data, _ := safefile.ReadOwn(filepath.Join(keptDir(state), e.Name()), 1<<20)
		text, whole := strings.CutSuffix(string(data), "\n")
		if lines := strings.Split(text, "\n"); whole && len(lines) >= 4 {
			seconds, _ := strconv.ParseInt(lines[0], 10, 64)
			quotes = append(quotes, Quote{ID: e.Name(), At: time.Unix(seconds, 0), Session: lines[1], Question: lines[2], Text: lines[3], Globs: lines[4:]})
		}
	}
	return quotes
}
