package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"stet/internal/agenttext"
	"stet/internal/plain"
	"stet/internal/profile"
	"stet/internal/safefile"
)

const (
	maxProfileLines    = 12
	profileIntro       = "# How I work\n\nWhat I keep telling coding assistants. These are habits, not commands: what I ask for now comes first.\n"
	wishesHeading      = "## What I have wished for more than once"
	correctionsHeading = "## What I keep correcting"
	requestsHeading    = "## What I often ask for"
)

// A profileLine is a line that stet wrote in the profile. Once the file has it in other words, it
// belongs to the person.
type profileLine struct {
	Key, Text, Line, Heading string
	At                       time.Time
}

// profileLines returns the lines that the profile should have: the repeated wishes, then the
// categories that say how to work. A category that says the same as a wish replaces it.
func (r *run) profileLines(ledger *ledger) (lines []profileLine) {
	add := func(key, text, heading string, times int, remark string) {
		w := profileLine{Key: key, Text: text, Heading: heading, At: cmp.Or(ledger.Written[key].At, time.Now())}
		if rec := ledger.Records[key]; rec != nil && rec.Trial != "" {
			w.Text = rec.Trial
		}
		// Claude Code replaces an @path with that file.
		w.Text = strings.ReplaceAll(agenttext.Enclosed(w.Text), "@", "＠")
		w.Line = fmt.Sprintf("- %s (%s)%s", w.Text, plain.Count(times, "time"), remark)
		lines = append(lines, w)
	}
	// What was said in one conversation belongs to its task.
	habits := slices.DeleteFunc(r.state.ranked(), func(c *category) bool { return c.Conversations < 2 || !c.Habit })
	for _, w := range r.state.Wishes {
		remark := " — no rule covers it"
		if ledger.covers(w.Key) {
			remark = " — a rule covers it"
		}
		if i := slices.IndexFunc(habits, w.isCategory); i >= 0 {
			add(habits[i].Key, cmp.Or(habits[i].Line, "“"+habits[i].Name+"”"), wishesHeading, max(habits[i].Count, w.Count), remark)
			habits = slices.Delete(habits, i, i+1)
		} else if !slices.ContainsFunc(r.state.Categories, func(c *category) bool { return c.Dismissed && w.isCategory(c) }) {
			add(w.Key, "“"+w.Text+"”", wishesHeading, w.Count, remark)
		}
	}
	for _, c := range habits {
		heading := requestsHeading
		if c.Correcting {
			heading = correctionsHeading
		}
		add(c.Key, cmp.Or(c.Line, "“"+c.Name+"”"), heading, c.Count, "")
	}
	return lines[:min(len(lines), maxProfileLines)]
}

// writeProfile returns the profile's path, or "" if there is too little to make one.
func (r *run) writeProfile(ctx context.Context, ledger *ledger) (string, error) {
	path, err := profile.Path()
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(filepath.Join(r.dir, ownHistory, "state.json")); err == nil && r.From != "" {
		r.Warn("your profile comes from your own history, so this one was kept out of it")
		return "", nil
	}
	fresh := r.profileLines(ledger)
	data, err := safefile.Read(path, 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		if len(fresh) == 0 || r.DryRun {
			return "", nil
		}
		ledger.Written = nil
		ledger.Dropped = nil
		err = nil
	}
	var text string
	var encoding plain.Encoding
	if err == nil {
		text, encoding, err = plain.Decode(data)
	}
	if err != nil {
		return "", fmt.Errorf("%s was left as it is: %w", path, err)
	}
	if ledger.lost && strings.Contains(text, "\n## What I ") {
		ledger.adopt(text, fresh)
		r.Warn("the record of what stet wrote in " + path + " is lost, so its lines now count as yours; to start afresh, delete the file")
	}
	merged := ledger.merge(cmp.Or(text, profileIntro), fresh)
	if merged == text || r.DryRun {
		return path, nil
	}
	if err := safefile.Write(path, encoding.Encode(merged), 0o600); err != nil {
		return "", err
	}
	if err := reload(ctx); err != nil {
		r.Warn(err.Error())
	}
	return path, nil
}
