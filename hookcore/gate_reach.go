package hookcore

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"stet/internal/files"
	"stet/internal/safefile"
	"stet/internal/scope"
	"stet/internal/shell"
)

// reaches returns the claimed path that a write would change, if there is one.
func (g *gate) reaches(w target, c *claim) (name string, ok bool) {
	for _, name := range slices.Concat(w.names, g.aliases(c, w)) {
		if below, ok := g.reachesAs(name, w, c.scope); ok {
			return below, true
		}
	}
	return "", false
}

// reachesAs is [gate.reaches] for one of the names that the write's path has.
func (g *gate) reachesAs(name string, w target, claimed *scope.Scope) (string, bool) {
	info, err := os.Lstat(w.real)
	tree := w.isTree() && err == nil && info.IsDir()
	switch {
	case w.Kind == shell.MakeDir:
		return name, !safefile.IsDir(w.real) && (claimed.Match(name) || claimed.Match(name+"/"))
	case w.Kind == shell.Place && w.From != "" && safefile.IsDir(w.From) && !w.above:
		return g.firstBelow(w.From, []string{""}, func(below string) (string, bool) {
			return path.Join(name, below), claimed.Match(path.Join(name, below))
		})
	case w.Kind == shell.Remove && claimed.Within(name):
		return name, true
	case !tree:
		return name, claimed.Match(name) || w.Kind == shell.Remove && claimed.Match(name+"/")
	case len(w.Suffixes) == 0 && name != "" && claimed.Match(name+"/"):
		return name, true
	}
	var bases []string
	for _, base := range claimed.Bases() {
		if scope.Under(claimed.Key(base), claimed.Key(name)) {
			bases = append(bases, base)
		} else if scope.Under(claimed.Key(name), claimed.Key(base)) {
			bases = append(bases, name)
		}
	}
	return g.firstBelow(w.project.Root(), bases, func(below string) (string, bool) {
		fits := func(suffix string) bool { return strings.HasSuffix(below, suffix) }
		return below, claimed.Match(below) && (len(w.Suffixes) == 0 || slices.ContainsFunc(w.Suffixes, fits))
	})
}

// firstBelow searches a tree. If time runs out, the call is watched instead.
func (g *gate) firstBelow(root string, bases []string, test func(string) (string, bool)) (name string, ok bool) {
	var found atomic.Pointer[string]
	complete := files.Walk(root, bases, g.began.Add(searchTime), func(below string) bool {
		name, ok := test(below)
		if ok {
			found.Store(&name)
		}
		return !ok
	})
	if name := found.Load(); name != nil {
		return *name, true
	}
	g.call.Opaque = g.call.Opaque || !complete
	return "", false
}

// A link is a claimed name that is a symlink, or lies below one.
type link struct{ name, real string }

// aliases returns the names that a write's path has through the claim's symlinks.
func (g *gate) aliases(c *claim, w target) (names []string) {
	if !c.linked {
		c.links, c.linked = g.findLinks(w.project.Root(), c.scope.Bases()), true
	}
	for _, l := range c.links {
		if rest, ok := strings.CutPrefix(w.real, l.real); ok && (rest == "" || rest[0] == filepath.Separator) {
			names = append(names, l.name+filepath.ToSlash(rest))
		} else if w.Kind == shell.Remove && strings.HasPrefix(l.real, w.real+string(filepath.Separator)) {
			names = append(names, l.name)
		}
	}
	return names
}

// findLinks looks at the fixed part of each glob, and at what lies directly in it.
func (g *gate) findLinks(root string, bases []string) (links []link) {
	root = g.work.links.Resolve(root)
	for _, base := range slices.Compact(bases) {
		place := filepath.Join(root, base)
		if resolved := g.work.links.Resolve(place); resolved != place {
			links = append(links, link{base, resolved})
		}
		entries, _ := os.ReadDir(place)
		for _, e := range entries {
			if e.Type()&fs.ModeSymlink != 0 {
				links = append(links, link{path.Join(base, e.Name()), g.work.links.Resolve(filepath.Join(place, e.Name()))})
			}
		}
	}
	return links
}
