package check

import (
	"errors"
	"slices"
	"time"

	"stet/internal/astgrep"
)

// Starting ast-grep and parsing cost far more than matching. So a text lists
// the patterns that will be asked of it, and is searched for them all at once.

var noDeadline time.Time

// searches is what a [Text] keeps of ast-grep's work.
type searches struct {
	deadline time.Time
	wanted   []*structure
	searched map[string]searchResult // by pattern
}

type searchResult struct {
	matches []astgrep.Match // in order
	err     error
}

// want lists a pattern for the text's next search.
func (t *Text) want(m *structure) {
	if !slices.Contains(t.wanted, m) {
		t.wanted = append(t.wanted, m)
	}
}

// unsearched returns the wanted patterns that only ast-grep can answer for.
func (t *Text) unsearched() (patterns []string) {
	for _, m := range t.wanted {
		if _, done := t.searched[m.pattern]; !done && astgrep.LanguageOf(t.name) != nil && m.mayMatch(t) {
			patterns = append(patterns, m.pattern)
		}
	}
	return patterns
}

// Unfinished reports whether ast-grep failed on the text, so that another try may find more.
func (t *Text) Unfinished() bool {
	for _, result := range t.searched {
		if result.err != nil && !errors.Is(result.err, astgrep.ErrPattern) {
			return true
		}
	}
	return false
}

// wantPatterns tells a change's texts which patterns the checks of these scopes have.
func (r *Runner) wantPatterns(change Change, scopes []int) {
	for _, number := range scopes {
		for _, compiled := range r.checks[number] {
			for _, text := range []*Text{change.Before, change.After, change.Moved} {
				if m := compiled().structure; m != nil && text != nil {
					text.deadline = r.deadline
					text.want(m)
				}
			}
		}
	}
}

// NeedsSearch reports whether running a change would start ast-grep. Many such
// changes are quicker if they go through [SearchTogether] first.
func (r *Runner) NeedsSearch(change Change) bool {
	if !r.searches {
		return false
	}
	change.nameTexts()
	r.wantPatterns(change, r.covering(change.Names...))
	return len(change.After.unsearched()) > 0
}

// SearchTogether does ast-grep's part for changes that [Runner.NeedsSearch] has seen.
func SearchTogether(changes []Change) {
	var after, before []*Text
	for _, c := range changes {
		after = append(after, c.After)
	}
	search(after)
	for _, c := range changes {
		matched := slices.ContainsFunc(c.After.wanted, func(m *structure) bool { return len(c.After.searched[m.pattern].matches) > 0 })
		for _, text := range []*Text{c.Before, c.Moved} {
			if matched && text != nil {
				before = append(before, text)
			}
		}
	}
	search(before)
}

// search starts ast-grep once for each language among the texts.
func search(texts []*Text) {
	type group struct {
		language *astgrep.Language
		alone    *Text
	}
	members, patterns := map[group][]*Text{}, map[group][]string{}
	for _, text := range texts {
		g := group{language: astgrep.LanguageOf(text.name)}
		if len(text.s) > astgrep.MaxSharedBytes {
			g.alone = text
		}
		if wanted := text.unsearched(); len(wanted) > 0 {
			members[g] = append(members[g], text)
			patterns[g] = append(patterns[g], wanted...)
		}
	}
	for g, texts := range members {
		slices.Sort(patterns[g])
		searchFor(g.language, slices.Compact(patterns[g]), texts)
	}
}

// searchFor stores a result for each pattern in each text. If ast-grep fails,
// it tries them one at a time, so that only the pattern or text at fault has the error.
func searchFor(language *astgrep.Language, patterns []string, texts []*Text) {
	code := make([]string, len(texts))
	for i, text := range texts {
		code[i] = text.s
	}
	matches, err := astgrep.Search(texts[0].deadline, language, patterns, code)
	badPattern := errors.Is(err, astgrep.ErrPattern)
	if badPattern && len(patterns) > 1 {
		for one := range slices.Chunk(patterns, 1) {
			searchFor(language, one, texts)
		}
		return
	}
	if err != nil && !badPattern && !errors.Is(err, astgrep.ErrTimeout) && len(texts) > 1 {
		for one := range slices.Chunk(texts, 1) {
			searchFor(language, patterns, one)
		}
		return
	}
	for _, text := range texts {
		if text.searched == nil {
			text.searched = map[string]searchResult{}
		}
		for _, pattern := range patterns {
			text.searched[pattern] = searchResult{err: err}
		}
	}
	slices.SortFunc(matches, func(a, b astgrep.Match) int { return a.Start - b.Start })
	for _, match := range matches {
		searched, pattern := texts[match.Text].searched, patterns[match.Pattern]
		searched[pattern] = searchResult{matches: append(searched[pattern].matches, match)}
	}
}
