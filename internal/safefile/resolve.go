package safefile

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Resolve returns where a write to path would land: every symlink is followed,
// also when the file, its directory or a link's target does not exist yet.
func Resolve(path string) string {
	const maxLinks = 40
	rest := ""
	for links := 0; links < maxLinks; {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return filepath.Join(resolved, rest)
		}
		// Split, unlike Dir, leaves "link/.." for the system to interpret.
		dir, name := filepath.Split(trimSeparators(path))
		if target, err := os.Readlink(path); err == nil {
			if !filepath.IsAbs(target) {
				target = dir + target
			}
			path = target
			links++
			continue
		}
		if dir == "" || dir == path {
			break
		}
		path = dir
		rest = filepath.Join(name, rest)
		if trimmed := trimSeparators(dir); len(trimmed) > len(filepath.VolumeName(dir)) {
			path = trimmed
		}
	}
	return filepath.Join(path, rest)
}

func trimSeparators(path string) string {
	return strings.TrimRightFunc(path, func(r rune) bool { return r == '/' || r == filepath.Separator })
}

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
