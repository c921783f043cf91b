package safefile

import (
	"path/filepath"
	"runtime"
)

// A Resolver is [Resolve] for many paths at one moment: it looks at each directory once.
type Resolver map[string]string

// Resolve returns where a write to an absolute path would land.
func (r Resolver) Resolve(path string) string {
	resolved, known := r[path]
	if known {
		return resolved
	}
	if dir := filepath.Dir(path); dir == path {
		resolved = path
	} else if runtime.GOOS == "windows" || filepath.Clean(path) != path || IsLink(path) {
		resolved = Resolve(path)
	} else {
		resolved = filepath.Join(r.Resolve(dir), filepath.Base(path))
	}
	r[path] = resolved
	return resolved
}
