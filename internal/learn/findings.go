package learn

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/english"
	"stet/internal/learn/history"
	"stet/internal/learn/sift"
	"stet/internal/safefile"
	"stet/internal/scope"
)

const (
	maxDrafts = 30 // far more than are queued, since some will be rules already
	maxSifted = 40 // the best-ranked moments, which a Brain is shown
)

// findings are what one project's moments suggest.
type findings struct {
	Stamp  string
	Turns  int
	Plain  []draft         // found by wording alone
	Best   []candidate     // for a Brain
	Sifted map[string]bool // by key: a Brain has seen it
	Worded []draft         // by a Brain
}

// A draft is a rule that may be proposed.
type draft struct {
	Text   string
	Globs  []string
	Quotes []quote
	Forbid string // a check, for a rule that has not been enough
	retry  bool   // it stands in for a rule with much the same words
}

type quote struct{ Key, Text, Source string }

type candidate struct {
	quote
	Doing string
	Files []string
}

func quoteOf(t history.Turn) quote {
	source := t.Assistant
	if !t.At.IsZero() {
		source += ", " + t.At.Local().Format("2 Jan 2006")
	}
	return quote{keyOf(t), excerpt(t.Text), source}
}

// inProject returns the turns that were typed in this project or one of its
// worktrees. A history given by hand that has none was recorded elsewhere, and all of it counts.
func (r *run) inProject() (_ []history.Turn, elsewhere bool, err error) {
	turns, err := r.turns()
	roots := []string{r.Project.Root(), safefile.Resolve(r.Project.Root())}
	if store, err := r.Project.Store(); err == nil {
		roots = append(roots, filepath.Dir(store.StateDir()))
	}
	var here []history.Turn
	for _, t := range turns {
		if t.Dir != "" && slices.ContainsFunc(roots, func(root string) bool { return scope.Under(filepath.ToSlash(t.Dir), filepath.ToSlash(root)) }) {
			here = append(here, t)
		}
	}
	if len(here) == 0 && r.From != "" {
		return turns, true, err
	}
	return here, false, err
}

func (r *run) sift(ctx context.Context) (*findings, error) {
	root := r.Project.Root()
	if r.Rebuild {
		delete(r.state.Projects, root)
	}
	f := cmp.Or(r.state.Projects[root], &findings{Sifted: map[string]bool{}})
	if r.state.Projects[root] = f; f.Stamp == r.stamp {
		return f, nil
	}
	turns, elsewhere, err := r.inProject()
	if err != nil {
		return nil, err
	} else if elsewhere {
		r.Warn("nothing in that history was typed in " + root + ", so the proposals come from all of it")
	}
	f.Stamp, f.Turns, f.Plain, f.Best = r.stamp, len(turns), nil, nil
	f.Worded = slices.DeleteFunc(f.Worded, func(d draft) bool { return takenBack(d.Text, turns) })
	if err := r.withdraw(ctx, turns); err != nil {
		return nil, err
	}
	for _, d := range sift.Drafts(turns, root, maxDrafts) {
		f.Plain = append(f.Plain, draftOf(d.Text, d.Globs, turns, d.Evidence))
	}
	scores, order := make([]float64, len(turns)), make([]int, len(turns))
	for i, t := range turns {
		scores[i], order[i] = sift.Score(t), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	for _, i := range order[:min(len(order), maxSifted)] {
		c := candidate{quote: quoteOf(turns[i]), Doing: excerpt(turns[i].Doing)}
		for _, file := range turns[i].Files[:min(len(turns[i].Files), 3)] {
			c.Files = append(c.Files, filepath.Base(file))
		}
		f.Best = append(f.Best, c)
	}
	return f, nil
}

func draftOf(text string, globs []string, turns []history.Turn, evidence []int) draft {
	const maxQuotes = 5
	d := draft{Text: text, Globs: globs}
	for _, i := range evidence[max(0, len(evidence)-maxQuotes):] {
		q := quoteOf(turns[i])
		q.Text = around(turns[i].Text, text)
		d.Quotes = append(d.Quotes, q)
	}
	return d
}

// around returns the part of a long turn that has most of a rule's words.
func around(turn, rule string) string {
	if whole := excerpt(turn); !strings.HasSuffix(whole, "…") {
		return whole
	}
	words, best, most := strings.Fields(strings.ToLower(rule)), turn, 0
	for piece := range strings.SplitSeq(strings.ReplaceAll(turn, ". ", ".\n"), "\n") {
		n, lower := 0, strings.ToLower(piece)
		for _, word := range words {
			n += min(strings.Count(lower, word), 1) * len(word)
		}
		if n > most {
			best, most = piece, n
		}
	}
	return excerpt(best)
}

// drafts returns a Brain's wordings, then the plain drafts that it has not reworded.
func (f *findings) drafts() []draft {
	return slices.Concat(f.Worded, slices.DeleteFunc(slices.Clone(f.Plain), func(plain draft) bool {
		return slices.ContainsFunc(f.Worded, func(worded draft) bool {
			return english.Overlap(plain.Text, worded.Text) >= 0.2 && slices.ContainsFunc(worded.Quotes, func(q quote) bool {
				return slices.ContainsFunc(plain.Quotes, func(p quote) bool { return p.Key == q.Key })
			})
		})
	}))
}
