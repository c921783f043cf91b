package session

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// The latest change to each question is an empty file whose name says it all,
// so that the hook finds fresh verdicts with one listing, however many are old.
const newsDir = "news"

// keepUnheardFor is how long a verdict that no agent has heard waits for a new session.
const keepUnheardFor = 30 * 24 * time.Hour

// News says that a question was moved.
type News struct {
	ID     string
	Status string // where it went
	At     time.Time
	Heard  bool // some agent has been told
}

func (n News) path(state string) string {
	heard := "new"
	if n.Heard {
		heard = "heard"
	}
	return filepath.Join(dir(state), newsDir, strings.Join([]string{n.Stamp(), heard, n.Status, n.ID}, "."))
}

// Stamp tells this news from other news of the same question.
func (n News) Stamp() string { return strconv.FormatInt(n.At.UnixNano(), 10) }

// AllNews returns the latest news of each question that has any, oldest first.
func AllNews(state string) []News {
	entries, _ := os.ReadDir(filepath.Join(dir(state), newsDir))
	var list []News
	for _, e := range entries {
		if parts := strings.SplitN(e.Name(), ".", 4); len(parts) == 4 {
			nanos, _ := strconv.ParseInt(parts[0], 10, 64)
			list = append(list, News{ID: parts[3], Status: parts[2], At: time.Unix(0, nanos), Heard: parts[1] == "heard"})
		}
	}
	return list
}

// NewsOf returns the latest news of one question, if it has any.
func NewsOf(state, id string) (News, bool) {
	for _, n := range AllNews(state) {
		if n.ID == id {
			return n, true
		}
	}
	return News{}, false
}

// Announce replaces the news of a question, and drops news that is too old to matter.
func Announce(state, id, status string) error {
	for _, n := range AllNews(state) {
		if age := time.Since(n.At); n.ID == id || n.Heard && age > KeepFor || age > keepUnheardFor {
			_ = os.Remove(n.path(state))
		}
	}
	if _, err := MakeDir(state); err != nil {
		return err
	}
	path := News{ID: id, Status: status, At: time.Now()}.path(state)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, nil, 0o600)
}

// MarkHeard records that an agent has a question's outcome, so that sessions
// which start later are not told. Those already running still are.
func MarkHeard(state, id string) {
	for _, n := range AllNews(state) {
		if n.ID == id && !n.Heard {
			from := n.path(state)
			n.Heard = true
			_ = os.Rename(from, n.path(state))
		}
	}
}
