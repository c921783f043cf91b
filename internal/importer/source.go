package importer

import (
	"cmp"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/files"
	"stet/internal/safefile"
)

// A source is a file to read.
type source struct {
	name    string
	aliases []string
	dir     string // the directory that it governs, with a final slash; "" is the root
	format  format
	tool    *tool
}

// sourceAt describes the file of that name, and reports whether some tool reads it.
func sourceAt(name string) (source, bool) {
	for _, p := range locations {
		if m := p.pattern().FindStringSubmatch(name); m != nil {
			return source{name: name, dir: m[1], format: p.format, tool: p.tool}, true
		}
	}
	switch {
	case path.Ext(name) == ".mdc":
		return source{name: name, format: cursor}, false
	case strings.HasPrefix(path.Base(name), "hookify."):
		return source{name: name, format: hookify}, false
	}
	return source{name: name}, false
}

var (
	toolDirs     = []string{".claude", ".cursor", ".github", ".windsurf", ".devin", ".kiro", ".clinerules", ".roo"}
	vendoredDirs = []string{"node_modules", "vendor", "vendored", "third_party", "third-party", "bower_components", "site-packages", ".venv", "Pods"}
	sampleDirs   = []string{"testdata", "fixtures", "__fixtures__"}
)

// Find picks the rule files out of a project's files.
func Find(root string, files []string) (names []string, skipped []Skip) {
	for _, file := range files {
		if !strings.Contains(file, "CLAUDE") && !strings.Contains(file, "AGENTS") && !strings.Contains(file, "GEMINI") && !strings.Contains("/"+file, "/.") {
			continue
		}
		for _, name := range throughLink(root, file) {
			s, known := sourceAt(name)
			if _, err := os.Lstat(filepath.Join(root, name)); !known || err != nil {
				continue
			}
			if why := s.leftOut(root); why != "" {
				skipped = append(skipped, Skip{Source: name, Why: why})
			} else {
				names = append(names, name)
			}
		}
	}
	return names, skipped
}

// throughLink returns the files below a tool's directory that is a link, which git lists as one file.
func throughLink(root, file string) (names []string) {
	if !slices.ContainsFunc(strings.Split(file, "/"), func(dir string) bool { return slices.Contains(toolDirs, dir) }) {
		return []string{file}
	}
	if !safefile.IsDir(filepath.Join(root, file)) {
		return []string{file}
	}
	names, _, _ = files.Below(root, file, math.MaxInt)
	return names
}

// leftOut says why a file that was not named should not be imported, or returns "".
func (s source) leftOut(root string) (why string) {
	if strings.HasSuffix(s.name, ".local.md") && s.format != hookify { // that plugin reads no other name
		return "private, and the canon is shared"
	}
	for dir := path.Dir(s.dir); dir != "."; dir = path.Dir(dir) {
		_, err := os.Stat(filepath.Join(root, dir, ".stet"))
		switch {
		case slices.Contains(vendoredDirs, path.Base(dir)):
			return "vendored"
		case slices.Contains(sampleDirs, path.Base(dir)):
			return "test data"
		case err == nil:
			return "belongs to the stet project in " + dir
		}
	}
	return ""
}

// resolve orders the files, widest scope first, and drops second names and links that lead away.
func resolve(root string, names []string) (sources []source, skipped []Skip) {
	realRoot := safefile.Resolve(root)
	targets := map[string]string{}
	var all []source
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if IsOtherCanon(name) {
			all = append(all, source{name: name})
			targets[name] = name
			continue
		}
		rel, err := filepath.Rel(realRoot, safefile.Resolve(filepath.Join(root, name)))
		if top, _, _ := strings.Cut(filepath.ToSlash(rel), "/"); err != nil || !filepath.IsLocal(rel) || top == ".git" || top == ".stet" {
			skipped = append(skipped, Skip{Source: name, Why: "it leads out of the project's files"})
			continue
		}
		s, _ := sourceAt(name)
		all = append(all, s)
		targets[name] = filepath.ToSlash(rel)
	}
	isLink := func(s source) int {
		if targets[s.name] == s.name {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(all, func(a, b source) int {
		return cmp.Or(strings.Count(a.dir, "/")-strings.Count(b.dir, "/"), isLink(a)-isLink(b))
	})
	for _, s := range all {
		same := slices.IndexFunc(sources, func(t source) bool {
			return targets[t.name] == targets[s.name] && t.format == s.format && strings.HasPrefix(s.dir, t.dir)
		})
		if same >= 0 {
			sources[same].aliases = append(sources[same].aliases, s.name)
			skipped = append(skipped, Skip{Source: s.name, Why: "the same file as " + sources[same].name})
		} else {
			sources = append(sources, s)
		}
	}
	return sources, skipped
}
