package hookcore

import (
	"path/filepath"
	"slices"

	"stet/internal/plain"
	"stet/internal/safefile"
)

// A file is a path as one project knows it.
type file struct {
	project *project
	names   []string
	nearest bool // no other project lies between this one and the file
	others  int  // how many more files names stands for
}

// locate finds the projects around a path, by its given name and by its real one.
func (w *workspace) locate(path string) []file { return w.locateAs(path, w.links.Resolve(path)) }

// resolveParent is where a call lands that acts on a symlink itself, not on its target.
func (w *workspace) resolveParent(path string) string {
	dir, name := filepath.Split(path)
	return filepath.Join(w.links.Resolve(dir), name)
}

func (w *workspace) locateAs(path, resolved string) []file {
	routes := []string{filepath.Clean(path)}
	if resolved != routes[0] {
		routes = append(routes, resolved)
	}
	var files []file
	for _, route := range routes {
		for i, s := range w.enclosing(filepath.Dir(route)) {
			name, _ := s.Rel(route)
			known := slices.IndexFunc(files, func(f file) bool {
				return len(routes) > 1 && w.links.Resolve(f.project.Root()) == w.links.Resolve(s.Root())
			})
			if known < 0 {
				files = append(files, file{project: w.open(s), names: []string{name}, nearest: i == 0})
			} else if f := &files[known]; !slices.Contains(f.names, name) {
				f.names = append(f.names, name)
				f.nearest = f.nearest || i == 0
			}
		}
	}
	return files
}

// nearest returns the files at paths in the projects that give their rules and
// notes. A directory is named with a closing slash, so that "dir/**" covers it.
func (w *workspace) nearest(paths []string) []file {
	var files []file
	seen := map[string]bool{}
	for _, path := range paths {
		if seen[path] {
			continue
		}
		seen[path] = true
		for _, f := range w.locate(path) {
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
