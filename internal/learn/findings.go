package learn

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/english"
	"stet/internal/field"
	"stet/internal/learn/history"
	"stet/internal/learn/sift"
	"stet/internal/plain"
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
	Plain  []draft         // the person's own sentences
	Best   []candidate     // for a Brain
	Sifted map[string]bool // by key: a Brain has seen it
	Worded []draft         // by a Brain
}

// A draft is a rule that may be proposed.
type draft struct {
	Text   string
	Globs  []string
	Quotes []quote
	Turns  []string      // the key of each turn that says it; only the latest few are quoted
	Forbid string        // a check, for a rule that has not been enough
	Steps  field.Options // the commands that a Brain gave it
	User   bool          // it was said in several projects
	retry  bool          // it stands in for a rule with much the same words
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

// inProject returns the turns that were typed in this project or one of its worktrees.
func (r *run) inProject() ([]history.Turn, error) {
	turns, err := r.turns()
	isHere, _ := r.typedHere(turns)
	var here []history.Turn
	for i, t := range turns {
		if isHere[i] {
			here = append(here, t)
		}
	}
	return here, err
}

// typedHere tells which turns are this project's. A history given by hand that has none was recorded elsewhere, and all of it counts.
func (r *run) typedHere(turns []history.Turn) (isHere []bool, elsewhere bool) {
	roots := []string{r.Project.Root(), safefile.Resolve(r.Project.Root())}
	if store, err := r.Project.Store(); err == nil {
		roots = append(roots, filepath.Dir(store.StateDir()))
	}
	for _, t := range turns {
		isHere = append(isHere, t.Dir != "" && slices.ContainsFunc(roots, func(root string) bool { return isBelow(t.Dir, root) }))
	}
	if r.From != "" && !slices.Contains(isHere, true) {
		return slices.Repeat([]bool{true}, len(turns)), true
	}
	return isHere, false
}

func isBelow(dir, root string) bool {
	return scope.Under(filepath.ToSlash(dir), filepath.ToSlash(root))
}

func (r *run) sift(ctx context.Context) (*findings, error) {
	root := r.Project.Root()
	if r.Rebuild {
		delete(r.state.Projects, root)
	}
	f := cmp.Or(r.state.Projects[root], &findings{Sifted: map[string]bool{}})
	stamp := r.stamp + r.ranker()
	if r.state.Projects[root] = f; f.Stamp == stamp {
		return f, nil
	}
	turns, err := r.turns()
	if err != nil {
		return nil, err
	}
	ranking, err := r.ranking()
	if err != nil {
		return nil, err
	}
	isHere, elsewhere := r.typedHere(turns)
	if elsewhere {
		r.Warn("nothing in that history was typed in " + root + ", so the proposals come from all of it")
	}
	here, _ := r.inProject() // the turns have been read
	f.Stamp, f.Turns, f.Plain = stamp, len(here), nil
	f.Worded = slices.DeleteFunc(f.Worded, func(d draft) bool { return takenBack(d.Text, here) })
	if err := r.withdraw(ctx, here); err != nil {
		return nil, err
	}
	for _, w := range ranking.Wishes {
		if len(f.Plain) == maxDrafts {
			break
		}
		own := slices.DeleteFunc(w.Turns(), func(turn int) bool { return !isHere[turn] })
		if len(own) == 0 || takenBack(w.Text, here) {
			continue
		}
		d := draftOf(w.Text, nil, turns, w.Turns())
		if d.User = countProjects(turns, w.Turns()) > 1; !d.User {
			d.Globs = sift.Scope(w.Text, turns, own, root)
		}
		f.Plain = append(f.Plain, d)
	}
	f.Best = bestMoments(turns, isHere, ranking)
	r.state.Wishes = repeatedWishes(turns, ranking.Wishes)
	return f, nil
}

// bestMoments returns this project's best-ranked turns.
func bestMoments(turns []history.Turn, isHere []bool, ranking sift.Ranking) (best []candidate) {
	var order []int
	for i := range turns {
		if isHere[i] {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ranking.Scores[b], ranking.Scores[a]) })
	for _, i := range order[:min(len(order), maxSifted)] {
		t := turns[i]
		c := candidate{quote: quoteOf(t), Doing: excerpt(t.Doing)}
		if wish := ranking.Best[i]; !strings.Contains(c.Text, plain.Line(wish)) {
			c.Text = excerpt(wish)
		}
		for _, file := range t.Files[:min(len(t.Files), 3)] {
			name, err := filepath.Rel(t.Dir, file)
			if err != nil || !filepath.IsLocal(name) {
				name = filepath.Base(file)
			}
			c.Files = append(c.Files, filepath.ToSlash(name))
		}
		best = append(best, c)
	}
	return best
}

func draftOf(text string, globs []string, turns []history.Turn, evidence []int) draft {
	const maxQuotes = 5
	d := draft{Text: text, Globs: globs}
	for _, i := range evidence {
		d.Turns = append(d.Turns, keyOf(turns[i]))
	}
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

// drafts returns a Brain's wordings, then the person's own sentences that it has not worded.
func (f *findings) drafts() []draft {
	return slices.Concat(f.Worded, slices.DeleteFunc(slices.Clone(f.Plain), func(own draft) bool {
		return slices.ContainsFunc(f.Worded, own.isWordedAs)
	}))
}

// isWordedAs reports whether a Brain made its draft from this sentence. A turn can hold several, so then they must share words too.
func (d draft) isWordedAs(worded draft) bool {
	return slices.ContainsFunc(worded.Quotes, func(q quote) bool {
		return slices.Contains(d.Turns, q.Key) && (english.Overlap(d.Text, worded.Text) >= 0.2 || len(sift.Sentences(q.Text)) == 1)
	})
}

// isPersonal reports whether a Brain's draft words a wish from several projects, and names no folder of this one.
func (f *findings) isPersonal(worded draft) bool {
	return !slices.ContainsFunc(worded.Globs, func(glob string) bool { return !strings.HasPrefix(glob, "**/") }) &&
		slices.ContainsFunc(f.Plain, func(own draft) bool { return own.User && own.isWordedAs(worded) })
}
