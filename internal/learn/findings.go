package learn

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/learn/history"
	"stet/internal/learn/sift"
	"stet/internal/plain"
)

const (
	maxDrafts      = 30 // far more than are queued, since some will be rules already
	maxSentToBrain = 40 // the best-ranked moments, which a Brain is shown
)

// findings are what one project's moments suggest.
type findings struct {
	Stamp       string // of the moments and the ranker that these come from
	Turns       int
	OwnWords    []draft         `json:"Plain"` // the person's own sentences
	Best        []candidate     // the moments that a Brain may be shown
	SentToBrain map[string]bool `json:"Sifted"` // the keys of the moments that a Brain has seen
	Worded      []draft         // the rules that a Brain wrote
}

// A candidate is a moment as a Brain is shown it.
type candidate struct {
	quote
	LastReply string `json:"Doing"`
	Files     []string
}

// findWishes returns this project's findings, and renews them if the moments or the ranker have
// changed. It also withdraws proposals that the person has taken back.
func (r *run) findWishes(ctx context.Context) (*findings, error) {
	root := r.Project.Root()
	if r.Rebuild {
		delete(r.state.Projects, root)
	}
	f := cmp.Or(r.state.Projects[root], &findings{SentToBrain: map[string]bool{}})
	stamp := r.stamp + r.rankerStamp()
	r.state.Projects[root] = f
	if f.Stamp == stamp {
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
	f.Stamp = stamp
	f.Turns = len(here)
	f.OwnWords = nil
	f.Worded = slices.DeleteFunc(f.Worded, func(d draft) bool { return takenBack(d.Text, here) })
	if err := r.withdraw(ctx, here); err != nil {
		return nil, err
	}
	for _, w := range ranking.Wishes {
		if len(f.OwnWords) == maxDrafts {
			break
		}
		own := slices.DeleteFunc(w.Turns(), func(turn int) bool { return !isHere[turn] })
		if len(own) == 0 || takenBack(w.Text, here) {
			continue
		}
		d := draftOf(w.Text, nil, turns, w.Turns())
		d.User = countProjects(turns, w.Turns()) > 1
		if !d.User {
			d.Globs = sift.Scope(w.Text, turns, own, root)
		}
		f.OwnWords = append(f.OwnWords, d)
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
	for _, i := range order[:min(len(order), maxSentToBrain)] {
		t := turns[i]
		c := candidate{quote: quoteOf(t), LastReply: excerpt(t.LastReply)}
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

// drafts returns a Brain's wordings, then the person's own sentences that it has not worded.
func (f *findings) drafts() []draft {
	return slices.Concat(f.Worded, slices.DeleteFunc(slices.Clone(f.OwnWords), func(own draft) bool {
		return slices.ContainsFunc(f.Worded, own.isWordedAs)
	}))
}

// isPersonal reports whether a Brain's draft words a wish from several projects, and names no folder of this one.
func (f *findings) isPersonal(worded draft) bool {
	return !slices.ContainsFunc(worded.Globs, func(glob string) bool { return !strings.HasPrefix(glob, "**/") }) &&
		slices.ContainsFunc(f.OwnWords, func(own draft) bool { return own.User && own.isWordedAs(worded) })
}
