package doctor

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/files"
	"stet/internal/scope"
)

const kindUnmatched = "unmatched-scope"

// A scopeCheck finds globs that match nothing, and where their files went. It works
// on a glob's alternatives: what it expands to, without braces or a leading "!".
type scopeCheck struct {
	*exam
	listed  *files.Listing
	empty   map[string]bool     // whether an alternative matches no file
	parts   map[string][]string // the alternatives of each glob
	history func() *files.History
	spell   func(string) string        // returns a likely correction of a glob, or ""
	renames map[[2]string]files.Rename // by alternative and date
}

func checkScopes(ctx context.Context, x *exam) {
	listed := x.files()
	if !listed.Complete {
		x.skip("scopes and renames: there are too many files to list without git (%v)", listed.NoGit)
		return
	}
	if listed.NoGit != nil {
		x.skip("renames: %v", listed.NoGit)
	}
	c := &scopeCheck{exam: x, listed: listed, empty: map[string]bool{}, parts: map[string][]string{}, spell: listed.Speller(""), renames: map[[2]string]files.Rename{}}
	c.history = sync.OnceValue(func() *files.History {
		h := listed.History(ctx)
		if h.Gap != "" && listed.NoGit == nil {
			x.skip("older renames: %s", h.Gap)
		}
		return h
	})
	c.findEmpty(ctx)
	for _, kind := range kinds {
		for _, e := range x.entries(kind) {
			if x.twoVersions[e.ID] { // any edit would pick a version
				continue
			}
			if renamed := c.followRenames(kind, e); !renamed {
				c.reportEmpty(kind, e)
			}
		}
	}
}

func (c *scopeCheck) alternatives(g string) []string {
	if c.parts[g] == nil {
		c.parts[g] = scope.Alternatives(c.store.Root(), strings.TrimPrefix(g, "!"))
	}
	return c.parts[g]
}

// findEmpty fills in c.empty. An alternative for files that git ignores does not count as empty.
func (c *scopeCheck) findEmpty(ctx context.Context) {
	var empty []string
	for _, kind := range kinds {
		for _, e := range c.entries(kind) {
			for _, g := range e.Globs {
				for _, a := range c.alternatives(g) {
					if _, known := c.empty[a]; known {
						continue
					}
					c.empty[a] = a != "**" && !c.listed.Has(a) && c.listed.First(a) == ""
					if c.empty[a] {
						empty = append(empty, a)
					}
				}
			}
		}
	}
	for a := range c.listed.Ignored(ctx, empty) {
		c.empty[a] = false
	}
}

// rename looks in git's history for where the files of an empty alternative went.
func (c *scopeCheck) rename(alternative string, e canon.Entry) files.Rename {
	key := [2]string{alternative, e.Date}
	r, known := c.renames[key]
	if !known && c.empty[alternative] {
		written, _ := time.Parse(time.DateOnly, e.Date)
		r = c.history().Follow(alternative, written.AddDate(0, 0, -1)) // the date is in its writer's time zone
		c.renames[key] = r
	}
	return r
}

// followRenames adds a problem if an entry's files have moved, and reports whether it did.
func (c *scopeCheck) followRenames(kind canon.Kind, e canon.Entry) bool {
	var globs, moves []string
	var doubt string
	bases := map[string]string{} // old directory to new, for the globs that moved whole
	for _, g := range e.Globs {
		alternatives := c.alternatives(g)
		sign := ""
		if strings.HasPrefix(g, "!") {
			sign = "!"
		}
		var now []string
		for _, a := range alternatives {
			r := c.rename(a, e)
			if len(r.Globs) == 0 || c.canIgnore(e, sign, r) {
				now = append(now, a)
				continue
			}
			now = append(now, r.Globs...)
			moves = append(moves, sign+a+" is now "+sign+agenttext.Globs(r.Globs))
			if r.Doubt != "" {
				doubt = r.Doubt
			} else if from := scope.Base(a); from != "" && a[len(from):] == r.Globs[0][len(scope.Base(r.Globs[0])):] {
				bases[from] = scope.Base(r.Globs[0])
			}
		}
		if slices.Equal(now, alternatives) {
			globs = append(globs, g)
		} else if whole := rebased(g, bases); c.covers(whole, now) {
			globs = append(globs, whole)
		} else {
			for _, a := range now {
				globs = append(globs, sign+a)
			}
		}
	}
	if len(moves) == 0 {
		return false
	}
	// A glob that never had files, such as an exclusion, moves with its directory.
	for i, g := range globs {
		if slices.Contains(e.Globs, g) {
			globs[i] = rebased(g, bases)
		}
	}
	c.renamed[e.ID] = true
	p := c.rescopeProblem("renamed", kind, e, globs, doubt == "")
	if doubt != "" {
		doubt = "; check that, since " + doubt
	}
	c.add(p, "the files of %s were renamed: %s%s", c.title(kind, e), strings.Join(moves, "; "), doubt)
	return true
}

// canIgnore reports whether a scope that still has files can ignore a rename. It
// can if the rename is older than the entry, or if the scope covers the new
// names already, as *.{js,ts} does when *.js becomes *.ts.
func (c *scopeCheck) canIgnore(e canon.Entry, sign string, r files.Rename) bool {
	if c.listed.First(e.Globs...) == "" {
		return false
	}
	return r.Old || sign == "" && c.within(canon.Entry{Globs: r.Globs}, e)
}

// covers reports whether a glob with braces stands for the alternatives that match a file.
func (c *scopeCheck) covers(g string, alternatives []string) bool {
	has := c.alternatives(g)
	return !slices.ContainsFunc(alternatives, func(a string) bool { return !c.empty[a] && !slices.Contains(has, a) })
}

// rebased moves a glob along with the deepest directory above it that has moved.
func rebased(g string, bases map[string]string) string {
	body := strings.TrimPrefix(g, "!")
	for end := len(body); end > 0; end = strings.LastIndexByte(body[:end], '/') {
		if to, moved := bases[body[:end]]; moved {
			return g[:len(g)-len(body)] + strings.TrimPrefix(to+body[end:], "/")
		}
	}
	return g
}

// isMisread reports whether an entry's globs are in doubt. That is reported with the canon, and is no reason to remove it.
func (c *scopeCheck) isMisread(kind canon.Kind, e canon.Entry) bool {
	return slices.ContainsFunc(c.listings[kind].Problems, func(p canon.Problem) bool {
		return p.ID == e.ID && (p.Kind == canon.UnreadScope || p.Kind == canon.RewrittenGlobs)
	})
}

// reportEmpty reports a scope that covers no file, or a part of one that names a place which is not there.
func (c *scopeCheck) reportEmpty(kind canon.Kind, e canon.Entry) {
	if kind == canon.Rule && slices.ContainsFunc(e.Tags, func(tag string) bool { return strings.EqualFold(tag, "method") }) {
		return // the scopes of "stet method" are written for any project
	}
	var empty, globs []string
	var someMatch, excludes bool
	for _, g := range e.Globs {
		alternatives := c.alternatives(g)
		switch {
		case strings.HasPrefix(g, "!"):
			excludes = true
		case !slices.ContainsFunc(alternatives, func(a string) bool { return !c.empty[a] }) && len(alternatives) > 0 && !c.listed.OnDisk(g):
			empty = append(empty, g)
		default:
			someMatch = true // or unusable, which is reported with the canon
		}
	}
	if someMatch { // an empty "**/*.tsx" beside "**/*.ts" is meant for future files
		empty = slices.DeleteFunc(empty, func(g string) bool {
			base := scope.Base(c.alternatives(g)[0])
			return base == "" || c.listed.Holds(base)
		})
	}
	p := Problem{Kind: kindUnmatched, ID: e.ID, Fix: command(kind, "remove", e)}
	if len(empty) == 0 {
		matchesNothing := func(g string) bool { return g[0] != '!' && c.listed.First(g) == "" }
		if someMatch && excludes && c.listed.First(e.Globs...) == "" && !slices.ContainsFunc(e.Globs, matchesNothing) {
			c.add(p, "%s excludes every file that it matches: %s", c.title(kind, e), agenttext.Globs(e.Globs))
		}
		return
	}

	var meant []string
	deleted := 0
	for _, g := range e.Globs {
		if !slices.Contains(empty, g) {
			globs = append(globs, g)
		} else if slices.ContainsFunc(c.alternatives(g), func(a string) bool { return c.rename(a, e).Deleted }) {
			deleted++
		} else if near := c.spell(g); near != "" {
			globs = append(globs, near)
			meant = append(meant, near)
		}
	}
	advice := "; if its files are still to be made, leave it"
	if deleted == len(empty) {
		advice = "; its files were deleted"
	} else if len(meant) > 0 {
		advice = "; did you mean " + agenttext.Globs(meant) + "?"
	}
	if someMatch || len(meant) > 0 {
		p.Fix = command(kind, "edit", e) + globsFlag(globs)
	} else if c.isMisread(kind, e) {
		return
	}
	c.add(p, "%s names %s, which matches no file%s", c.title(kind, e), agenttext.Globs(empty), advice)
}
