package hookcore

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/plain"
	"stet/internal/safefile"
)

// A file is a path as one project knows it.
type file struct {
	project *project
	names   []string
	nearest bool             // no other project lies between this one and the file
	ahead   <-chan selection // its notes, if they are being read already
	others  int              // how many more files names stands for
}

// locate finds the projects around a path, by its given name and by its real one.
func (t *turn) locate(path string) []file { return t.locateAs(path, t.links.Resolve(path)) }

// resolveParent is where a call lands that acts on a symlink itself, not on its target.
func (t *turn) resolveParent(path string) string {
	dir, name := filepath.Split(path)
	return filepath.Join(t.links.Resolve(dir), name)
}

func (t *turn) locateAs(path, resolved string) []file {
	routes := []string{filepath.Clean(path)}
	if resolved != routes[0] {
		routes = append(routes, resolved)
	}
	var files []file
	for _, route := range routes {
		for i, s := range t.enclosing(filepath.Dir(route)) {
			name, _ := s.Rel(route)
			known := slices.IndexFunc(files, func(f file) bool {
				return len(routes) > 1 && t.links.Resolve(f.project.Root()) == t.links.Resolve(s.Root())
			})
			if known < 0 {
				files = append(files, file{project: t.open(s), names: []string{name}, nearest: i == 0})
			} else if f := &files[known]; !slices.Contains(f.names, name) {
				f.names, f.nearest = append(f.names, name), f.nearest || i == 0
			}
		}
	}
	return files
}

// enclosing is [canon.Enclosing], looked up once for each directory.
func (t *turn) enclosing(dir string) []*canon.Store {
	stores, known := t.around[dir]
	if !known {
		var err error
		if stores, err = canon.Enclosing(dir, t.stores...); err != nil {
			// With no journal to remember it in, this is said on every call.
			if notice := "stet: " + plain.Line(err.Error()); !slices.Contains(t.notices, notice) {
				t.notices = append(t.notices, notice)
			}
		}
		t.around[dir] = stores
		for _, s := range stores {
			if !slices.Contains(t.stores, s) {
				t.stores = append(t.stores, s)
			}
		}
	}
	return stores
}

// storeAt is [canon.Open], or nil.
func (t *turn) storeAt(dir string) *canon.Store {
	stores := t.enclosing(dir)
	if len(stores) == 0 {
		stores = t.enclosing(t.links.Resolve(dir))
	}
	if len(stores) == 0 {
		return nil
	}
	return stores[0]
}

// nearest returns the files at paths in the projects that give their rules and
// notes. A directory is named with a closing slash, so that "dir/**" covers it.
func (t *turn) nearest(paths []string) []file {
	var files []file
	seen := map[string]bool{}
	for _, path := range paths {
		if seen[path] {
			continue
		}
		seen[path] = true
		for _, f := range t.locate(path) {
			if !f.nearest {
				continue
			}
			if safefile.IsDir(path) {
				for i := range f.names {
					f.names[i] += "/"
				}
			}
			files = append(files, f)
		}
	}
	return files
}

// merged returns one file for each project, which stands for all of its files.
func merged(files []file) (byProject []file) {
	for _, f := range files {
		if i := slices.IndexFunc(byProject, func(m file) bool { return m.project == f.project }); i >= 0 {
			byProject[i].names = append(byProject[i].names, f.names...)
			byProject[i].others++
		} else {
			f.names = slices.Clone(f.names)
			byProject = append(byProject, f)
		}
	}
	return byProject
}

func (f file) shown() string {
	name := plain.Clip(plain.Line(f.names[0]), 200)
	if f.others > 0 {
		name += " (with " + plain.Count(f.others, "other file") + ")"
	}
	return name
}

// command returns the command that lists a file's rules or notes.
func (f file) command(list string) string {
	if f.others > 0 {
		return "stet " + list
	}
	return "stet " + list + " --path " + plain.ShellWord(f.shown())
}

// absolute does not clean the path, since ".." after a symlink is not its parent.
func absolute(path, dir string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		dir, _ = os.UserHomeDir()
		path = rest
	}
	if filepath.IsAbs(path) {
		return path
	}
	return dir + string(filepath.Separator) + path
}
