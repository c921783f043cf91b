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
	maxProfileLines = 12
	profileIntro    = "# How I work\n\nWhat I keep telling coding assistants. These are habits, not commands: what I ask for now comes first.\n"
	wishing         = "## What I have wished for more than once"
	correcting      = "## What I keep correcting"
	asking          = "## What I often ask for"
)

// A written is a line that stet put in the profile. One that differs from it is the person's.
type written struct {
	Key, Text, Line, Heading string
	At                       time.Time
}

// profileLines leads with the repeated wishes. A category that says the same as one stands in for it.
func (r *run) profileLines(book *ledger) (lines []written) {
	add := func(key, text, heading string, times int, remark string) {
		w := written{Key: key, Text: text, Heading: heading, At: cmp.Or(book.Written[key].At, time.Now())}
		if rec := book.Records[key]; rec != nil && rec.Trial != "" {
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
		if book.covers(w.Key) {
			remark = " — a rule covers it"
		}
		if i := slices.IndexFunc(habits, w.isCategory); i >= 0 {
			add(habits[i].Key, cmp.Or(habits[i].Line, "“"+habits[i].Name+"”"), wishing, max(habits[i].Count, w.Count), remark)
			habits = slices.Delete(habits, i, i+1)
		} else if !slices.ContainsFunc(r.state.Categories, func(c *category) bool { return c.Dismissed && w.isCategory(c) }) {
			add(w.Key, "“"+w.Text+"”", wishing, w.Count, remark)
		}
	}
	for _, c := range habits {
		heading := asking
		if c.Correcting {
			heading = correcting
		}
		add(c.Key, cmp.Or(c.Line, "“"+c.Name+"”"), heading, c.Count, "")
	}
	return lines[:min(len(lines), maxProfileLines)]
}

// merge replaces stet's own lines in text with fresh ones. The person's lines
// stay where they are, and what they changed or deleted is not brought back.
func (b *ledger) merge(text string, fresh []written) string {
	lines := strings.Split(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
	place := func(line string) int {
		return slices.IndexFunc(lines, func(l string) bool { return strings.TrimSpace(l) == line })
	}
	old := b.Written
	b.Written = map[string]written{}
	moved := map[string]bool{}
	for key, w := range old {
		at, i := place(w.Line), slices.IndexFunc(fresh, func(f written) bool { return f.Key == key })
		switch {
		case at < 0:
			b.Dropped = append(b.Dropped, w)
		case i < 0:
			lines = slices.Delete(lines, at, at+1)
		case fresh[i].Heading != w.Heading && headingAbove(lines, at) == w.Heading:
			lines, moved[key] = withoutLine(lines, at, place(w.Heading)), true
		default:
			lines[at], b.Written[key] = fresh[i].Line, fresh[i]
		}
	}
	for _, w := range fresh {
		_, done := b.Written[w.Key]
		isTheirs := strings.Contains(strings.Join(lines, "\n"), w.Text) || slices.ContainsFunc(b.Dropped, func(d written) bool { return d.Key == w.Key || alike(d.Text, w.Text) })
		if done || isTheirs && !moved[w.Key] {
			continue
		}
		if first := slices.IndexFunc(lines, func(l string) bool { return l == correcting || l == asking }); place(w.Heading) < 0 && w.Heading == wishing && first >= 0 {
			lines = slices.Insert(lines, first, w.Heading, "", "")
		} else if place(w.Heading) < 0 {
			lines = append(lines, "", w.Heading, "")
		}
		at := min(place(w.Heading)+2, len(lines))
		for at < len(lines) && strings.TrimSpace(lines[at]) != "" && !isHeading(lines[at]) {
			at++
		}
		lines, b.Written[w.Key] = slices.Insert(lines, at, w.Line), w
	}
	return strings.Join(lines, plain.LineEnd(text)) + plain.LineEnd(text)
}

func isHeading(line string) bool { return strings.HasPrefix(line, "#") }

func headingAbove(lines []string, at int) string {
	for _, line := range slices.Backward(lines[:at]) {
		if isHeading(line) {
			return strings.TrimSpace(line)
		}
	}
	return ""
}

// withoutLine deletes a line, and the heading above it if nothing else is under that.
func withoutLine(lines []string, at, heading int) []string {
	lines = slices.Delete(lines, at, at+1)
	next := slices.IndexFunc(lines[heading+1:], func(line string) bool { return strings.TrimSpace(line) != "" })
	switch {
	case next < 0 && heading > 0 && lines[heading-1] == "":
		return lines[:heading-1]
	case next < 0:
		return lines[:heading]
	case isHeading(lines[heading+1+next]):
		return slices.Delete(lines, heading, heading+1+next)
	}
	return lines
}

// adopt takes a profile as it stands, since a missing line may be one that the person deleted.
func (b *ledger) adopt(text string, fresh []written) {
	b.Dropped = append(b.Dropped, slices.DeleteFunc(slices.Clone(fresh), func(w written) bool { return strings.Contains(text, w.Text) })...)
}

// writeProfile returns the profile's path, or "" if there is too little to make one.
func (r *run) writeProfile(ctx context.Context, book *ledger) (string, error) {
	path, err := profile.Path()
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(filepath.Join(r.dir, ownHistory, "state.json")); err == nil && r.From != "" {
		r.Warn("your profile comes from your own history, so this one was kept out of it")
		return "", nil
	}
	fresh := r.profileLines(book)
	data, err := safefile.Read(path, 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		if len(fresh) == 0 || r.DryRun {
			return "", nil
		}
		book.Written, book.Dropped, err = nil, nil, nil
	}
	var text string
	var encoding plain.Encoding
	if err == nil {
		text, encoding, err = plain.Decode(data)
	}
	if err != nil {
		return "", fmt.Errorf("%s was left as it is: %w", path, err)
	}
	if book.lost && strings.Contains(text, "\n## What I ") {
		book.adopt(text, fresh)
		r.Warn("the record of what stet wrote in " + path + " is lost, so its lines now count as yours; to start afresh, delete the file")
	}
	merged := book.merge(cmp.Or(text, profileIntro), fresh)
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
