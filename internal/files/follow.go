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

// A journey is a file's way from a path that it left to the one it has now.
type journey struct {
	from, to string
	step     int // at which it left
	guessed  bool
}

// Follow says where the files of a glob went. The glob has no brace list, and
// matches nothing now. Listing that left it before since, when it was written,
// count only if no others did.
func (h *History) Follow(g string, since time.Time) Rename {
	journeys, had := h.journeys(g, since)
	if len(journeys) == 0 {
		return Rename{Deleted: had}
	}
	votes := map[string]int{}
	for _, j := range journeys {
		if next := respell(g, j); next != "" {
			votes[next]++
		}
	}
	ranked := slices.SortedFunc(maps.Keys(votes), func(a, b string) int { return cmp.Or(votes[b]-votes[a], strings.Compare(a, b)) })

	r := Rename{Old: h.times[journeys[0].step].Before(since)}
	rest := slices.Clone(journeys)
	for _, next := range ranked {
		compiled, before := h.files.Compile(next), len(rest)
		if rest = slices.DeleteFunc(rest, func(j journey) bool {
			// Among files of one content, where each went says less than where its name is.
			return compiled.Match(j.to) || j.guessed && len(journeys) > 1 && h.files.Has(rebase(j.from, g, next))
		}); len(rest) < before {
			r.Globs = append(r.Globs, next)
		}
	}
	for _, j := range rest {
		r.Globs = append(r.Globs, Literal(j.to))
	}
	switch {
	case len(r.Globs) > 1:
		r.Doubt = "they went to more than one place"
	case len(rest) > 0 && rest[0].from != g:
		r.Doubt = "no glob of the same shape covers them there"
	case len(journeys) == 1 && journeys[0].guessed:
		r.Doubt = "git's only evidence is content that other files share"
	case h.widens(g, r.Globs[0], journeys):
		r.Doubt = "other files were there already"
	}
	return r
}

// journeys returns the files that left g and still exist, and whether any left at all.
func (h *History) journeys(g string, since time.Time) (journeys []journey, had bool) {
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
		j := journey{from: c.from, step: c.step}
		for ; c != nil; c = h.next(c) {
			j.to, j.guessed = c.to, j.guessed || c.guessed
		}
		if h.files.Has(j.to) {
			journeys = append(journeys, j)
		}
	}
	return journeys, len(left) > 0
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
func (h *History) widens(g, next string, journeys []journey) bool {
	began := slices.MaxFunc(journeys, func(a, b journey) int { return a.step - b.step }).step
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

// respell returns g as it would have been written after a journey, or "".
func respell(g string, j journey) string {
	base := scope.Base(g)
	if base != "" && strings.HasPrefix(j.from, base) {
		if moved, ok := strings.CutSuffix("/"+j.to, j.from[len(base):]); ok {
			if next := strings.TrimPrefix(Literal(strings.TrimPrefix(moved, "/"))+g[len(base):], "/"); next != "" {
				return next
			}
		}
	}
	// One name after a wildcard changed, as in **/fixtures/**.
	shared := sharedEnd(j.from, j.to)
	was, is := path.Base(j.from[:max(len(j.from)-shared, 0)]), path.Base(j.to[:max(len(j.to)-shared, 0)])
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
