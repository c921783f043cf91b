package files

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"stet/internal/scope"
)

// A Rename is where the files of a glob went.
type Rename struct {
	// Globs cover those files now. There are none if no file was renamed.
	Globs []string
	// Doubt is why a person should confirm that, or "" if there is no doubt.
	Doubt string
	// Deleted is set if the glob had files, and all of them are gone.
	Deleted bool
	// Old is set if they all left before the glob was written.
	Old bool
}

// A move is a file's way, through any renames, from a path that it left to the one it has now.
type move struct {
	from, to string
	step     int // at which it left
	guessed  bool
}

// Follow says where the files of a glob went. The glob has no brace list, and
// matches nothing now. Files that left it before since, when it was written,
// count only if no others did.
func (h *History) Follow(g string, since time.Time) Rename {
	moves, had := h.moves(g, since)
	if len(moves) == 0 {
		return Rename{Deleted: had}
	}
	votes := map[string]int{}
	for _, m := range moves {
		if next := respell(g, m); next != "" {
			votes[next]++
		}
	}
	ranked := slices.SortedFunc(maps.Keys(votes), func(a, b string) int { return cmp.Or(votes[b]-votes[a], strings.Compare(a, b)) })

	r := Rename{Old: h.times[moves[0].step].Before(since)}
	rest := slices.Clone(moves)
	for _, next := range ranked {
		compiled, before := h.files.Compile(next), len(rest)
		if rest = slices.DeleteFunc(rest, func(m move) bool {
			// Among files of one content, where each went says less than where its name is.
			return compiled.Match(m.to) || m.guessed && len(moves) > 1 && h.files.Has(rebase(m.from, g, next))
		}); len(rest) < before {
			r.Globs = append(r.Globs, next)
		}
	}
	for _, m := range rest {
		r.Globs = append(r.Globs, Literal(m.to))
	}
	switch {
	case len(r.Globs) > 1:
		r.Doubt = "they went to more than one place"
	case len(rest) > 0 && rest[0].from != g:
		r.Doubt = "no glob of the same shape covers them there"
	case len(moves) == 1 && moves[0].guessed:
		r.Doubt = "git's only evidence is content that other files share"
	case h.widens(g, r.Globs[0], moves):
		r.Doubt = "other files were there already"
	}
	return r
}

// moves returns the files that left g and still exist, and whether any left at all.
func (h *History) moves(g string, since time.Time) (moves []move, had bool) {
	var left []*change
	compiled := h.files.Compile(g)
	for name := range h.former.Matches(g) {
		if c := h.leaving[name][0]; c.to == "" || !compiled.Match(c.to) {
			left = append(left, c)
		}
	}
	isOld := func(c *change) bool { return h.times[c.step].Before(since) }
	if slices.ContainsFunc(left, func(c *change) bool { return !isOld(c) }) {
		left = slices.DeleteFunc(left, isOld)
	}
	for _, c := range left {
		m := move{from: c.from, step: c.step}
		for ; c != nil; c = h.next(c) {
			m.to, m.guessed = c.to, m.guessed || c.guessed
		}
		if h.files.Has(m.to) {
			moves = append(moves, m)
		}
	}
	return moves, len(left) > 0
}

// next returns the change that first took the file of c away again, or nil.
func (h *History) next(c *change) *change {
	for _, later := range slices.Backward(h.leaving[c.to]) {
		if later.step < c.step {
			return later
		}
	}
	return nil
}

// widens reports whether next covers a file that was outside g when the move began.
func (h *History) widens(g, next string, moves []move) bool {
	began := slices.MaxFunc(moves, func(a, b move) int { return a.step - b.step }).step
	compiled := h.files.Compile(g)
	for name := range h.files.Matches(next) {
		if len(h.leaving[rebase(name, next, g)]) > 0 {
			continue
		}
		for after := -1; name != "" && !compiled.Match(name); {
			i := slices.IndexFunc(h.arrived[name], func(c *change) bool { return c.step > after && c.step <= began })
			if i < 0 {
				return true
			}
			name, after = h.arrived[name][i].from, h.arrived[name][i].step
		}
	}
	return false
}

// rebase moves a path from below the fixed start of one glob to below that of another.
func rebase(name, from, to string) string {
	return path.Join(scope.Base(to), strings.TrimPrefix(name, scope.Base(from)))
}

// respell returns g as it would have been written after a move, or "".
func respell(g string, m move) string {
	base := scope.Base(g)
	if base != "" && strings.HasPrefix(m.from, base) {
		if moved, ok := strings.CutSuffix("/"+m.to, m.from[len(base):]); ok {
			if next := strings.TrimPrefix(Literal(strings.TrimPrefix(moved, "/"))+g[len(base):], "/"); next != "" {
				return next
			}
		}
	}
	// One name after a wildcard changed, as in **/fixtures/**.
	shared := sharedEnd(m.from, m.to)
	was, is := path.Base(m.from[:max(len(m.from)-shared, 0)]), path.Base(m.to[:max(len(m.to)-shared, 0)])
	names := strings.Split(g, "/")
	if i := slices.Index(names, was); i >= 0 && !slices.Contains(strings.Split(base, "/"), was) {
		names[i] = Literal(is)
		return strings.Join(names, "/")
	}
	return ""
}

// Literal returns a glob for a path. What a glob cannot spell becomes a "?".
func Literal(name string) string {
	if stored, err := scope.Normalize("/", []string{name}); name == "" || err == nil && len(stored) == 1 && stored[0] == name &&
		name[0] != '!' && !strings.ContainsAny(name, "*{") {
		return name
	}
	return strings.Map(func(r rune) rune {
		if r <= ' ' || strings.ContainsRune("*,{}[]!`\\~", r) {
			return '?'
		}
		return r
	}, name)
}
