package hookcore

import (
	"os"
	"path/filepath"

	"stet/canon"
	"stet/internal/shell"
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

func (c *call) findTargets() {
	for _, w := range c.Writes {
		c.targets = append(c.targets, c.targetsOf(w)...)
	}
}

// targetsOf finds every project that a write touches.
func (c *call) targetsOf(w shell.Write) (targets []target) {
	all := target{Write: w, real: c.work.links.Resolve(w.Path)}
	if w.Kind == shell.Remove {
		all.real = c.work.resolveParent(w.Path)
	}
	for _, f := range c.work.locateAs(w.Path, all.real) {
		all.file = f
		targets = append(targets, all)
	}
	if all.isTree() {
		for _, s := range projectsBelow(all.real) {
			targets = append(targets, target{file{project: c.work.open(s), names: []string{""}}, w, all.real, true})
		}
	}
	// A claim may name a link that leads out of the session's project.
	if len(targets) == 0 {
		if home := c.work.home(); home != nil {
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
