package hookcore

import (
	"path/filepath"
	"slices"

	"stet/canon"
	"stet/internal/plain"
	"stet/internal/safefile"
)

// A file is a path as one project knows it.
type file struct {
	project *project
	names   []string
	nearest bool // no other project lies between this one and the file
}

// locate finds the projects around a path, by its given name and by its real one.
func (t *turn) locate(path string) []file {
	routes := []string{filepath.Clean(path)}
	if resolved := safefile.Resolve(path); resolved != routes[0] {
		routes = append(routes, resolved)
	}
	var files []file
	for _, route := range routes {
		for i, s := range canon.Enclosing(filepath.Dir(route)) {
			name, _ := s.Rel(route)
			known := slices.IndexFunc(files, func(f file) bool {
				return len(routes) > 1 && safefile.Resolve(f.project.Root()) == safefile.Resolve(s.Root())
			})
			if known < 0 {
				files = append(files, file{t.open(s), []string{name}, i == 0})
			} else if f := &files[known]; !slices.Contains(f.names, name) {
				f.names, f.nearest = append(f.names, name), f.nearest || i == 0
			}
		}
	}
	return files
}

func (f file) shown() string { return plain.Clip(plain.Line(f.names[0]), 200) }

// command returns the command that lists a file's rules or notes.
func (f file) command(list string) string {
	return "stet " + list + " --path " + plain.ShellWord(f.shown())
}
