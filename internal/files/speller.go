package files

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// Speller returns a function that, given a glob which matches nothing, returns
// one like it that does, or "". It also tries the glob below dir, if that is given.
func (x *Index) Speller(dir string) func(g string) string {
	folded := sync.OnceValue(func() *Index { return NewIndex(x.root, slices.Clone(x.paths), true) })
	return func(g string) string {
		var candidates []string
		if dir != "" {
			candidates = append(candidates, dir+"/"+g)
		}
		if file := folded().First(g); file != "" {
			candidates = append(candidates, recase(g, file))
		}
		if dir, name := path.Split(g); dir != "" && strings.Contains(name, "*") {
			candidates = append(candidates, dir+"**/"+name)
		}
		if name := strings.TrimSuffix(g, "/"); !strings.ContainsAny(g, "*?{") { // a path that lacks its first directories
			file := x.First("**/"+name, "**/"+name+"/**")
			if i := strings.Index(file+"/", "/"+name+"/"); i >= 0 {
				candidates = append(candidates, file[:i+1]+g)
			}
		}
		for _, candidate := range append(candidates, "**/"+g) {
			if x.First(candidate) != "" {
				return candidate
			}
		}
		return ""
	}
}

// recase spells each fixed part of g as it is in file, which g matches if case is ignored.
func recase(g, file string) string {
	var b strings.Builder
	for i, part := range strings.Split(g, "*") {
		if i > 0 {
			b.WriteByte('*')
		}
		for at := 0; at+len(part) <= len(file); at++ {
			if spelling := file[at : at+len(part)]; strings.EqualFold(spelling, part) {
				part, file = spelling, file[at+len(part):]
				break
			}
		}
		b.WriteString(part)
	}
	return b.String()
}
