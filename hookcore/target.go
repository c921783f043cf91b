package hookcore

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"stet/canon"
	"stet/internal/safefile"
	"stet/internal/scope"
	"stet/internal/shell"
	"stet/internal/survey"
)

// A target is a write as one project sees it.
type target struct {
	file
	shell.Write
	real  string // where it lands
	above bool   // the path holds the whole project
}

// isTree reports whether the write may also reach what lies below its path.
func (w target) isTree() bool { return w.Kind != shell.Change && w.Kind != shell.MakeDir }

// targets finds every project that a write touches.
func (t *turn) targets(w shell.Write) (targets []target) {
	all := target{Write: w, real: t.links.Resolve(w.Path)}
	if w.Kind == shell.Remove {
		all.real = t.resolveParent(w.Path)
	}
	for _, f := range t.locateAs(w.Path, all.real) {
		all.file = f
		targets = append(targets, all)
	}
	if all.isTree() {
		for _, s := range projectsBelow(all.real) {
			targets = append(targets, target{file{project: t.open(s), names: []string{""}}, w, all.real, true})
		}
	}
	// A claim may name a link that leads out of the session's project.
	if len(targets) == 0 {
		if home := t.home(); home != nil {
			all.file = file{project: home}
			targets = append(targets, all)
		}
	}
	return targets
}

// projectsBelow finds the projects at or a little below dir.
func projectsBelow(dir string) (stores []*canon.Store) {
	const maxDirs = 200
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || filepath.Base(dir) == "node_modules" {
		return nil
	}
	if around, _ := canon.Enclosing(dir); len(around) > 0 && around[0].Root() == dir {
		stores = around[:1] // a worktree may have no .stet of its own
	}
	queue := []string{dir}
	for i := 0; i < len(queue); i++ {
		entries, _ := os.ReadDir(queue[i])
		for _, e := range entries {
			switch name := e.Name(); {
			case name == ".stet" && i > 0:
				if s, err := canon.Open(queue[i]); err == nil {
					stores = append(stores, s)
				}
			case e.IsDir() && name != ".git" && name != ".stet" && name != "node_modules" && len(queue) < maxDirs:
				queue = append(queue, filepath.Join(queue[i], name))
			}
		}
	}
	return stores
}

// reaches returns the claimed path that a write would change, if there is one.
func (t *turn) reaches(w target, c *claim) (name string, ok bool) {
	for _, name := range slices.Concat(w.names, t.aliases(c, w)) {
		if below, ok := t.reachesAs(name, w, c.scope); ok {
			return below, true
		}
	}
	return "", false
}

func (t *turn) reachesAs(name string, w target, claimed *scope.Scope) (string, bool) {
	info, err := os.Lstat(w.real)
	tree := w.isTree() && err == nil && info.IsDir()
	switch {
	case w.Kind == shell.MakeDir:
		return name, !safefile.IsDir(w.real) && (claimed.Match(name) || claimed.Match(name+"/"))
	case w.Kind == shell.Place && w.From != "" && safefile.IsDir(w.From) && !w.above:
		return t.firstBelow(w.From, []string{""}, func(below string) (string, bool) {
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
		if scope.Under(base, name) {
			bases = append(bases, base)
		} else if scope.Under(name, base) {
			bases = append(bases, name)
		}
	}
	return t.firstBelow(w.project.Root(), bases, func(below string) (string, bool) {
		fits := func(suffix string) bool { return strings.HasSuffix(below, suffix) }
		return below, claimed.Match(below) && (len(w.Suffixes) == 0 || slices.ContainsFunc(w.Suffixes, fits))
	})
}

// firstBelow searches a tree. If time runs out, the call is watched instead.
func (t *turn) firstBelow(root string, bases []string, test func(string) (string, bool)) (name string, ok bool) {
	var found atomic.Pointer[string]
	complete := survey.Walk(root, bases, t.began.Add(searchTime), func(below string) bool {
		name, ok := test(below)
		if ok {
			found.Store(&name)
		}
		return !ok
	})
	if name := found.Load(); name != nil {
		return *name, true
	}
	t.does.Opaque = t.does.Opaque || !complete
	return "", false
}

// A link is a claimed name that is a symlink, or lies below one.
type link struct{ name, real string }

// aliases returns the names that a write's path has through the claim's symlinks.
func (t *turn) aliases(c *claim, w target) (names []string) {
	if !c.linked {
		c.links, c.linked = t.findLinks(w.project.Root(), c.scope.Bases()), true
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
func (t *turn) findLinks(root string, bases []string) (links []link) {
	root = t.links.Resolve(root)
	for _, base := range slices.Compact(bases) {
		place := filepath.Join(root, base)
		if resolved := t.links.Resolve(place); resolved != place {
			links = append(links, link{base, resolved})
		}
		entries, _ := os.ReadDir(place)
		for _, e := range entries {
			if e.Type()&fs.ModeSymlink != 0 {
				links = append(links, link{path.Join(base, e.Name()), t.links.Resolve(filepath.Join(place, e.Name()))})
			}
		}
	}
	return links
}
