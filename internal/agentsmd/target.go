package agentsmd

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/safefile"
)

// A target is one file to keep a block in.
type target struct {
	name, path string
	reader     reader
	hookless   bool // its tool gets scoped rules by no other route
	cursorRule bool
}

// A reader is who loads a file of rules.
type reader int

const (
	unknown reader = iota
	anyAgent
	claudeCode
	cursor
	windsurf
	copilot
)

// known returns every surface that root could have, and its Cursor rule files.
func known(root string) []target {
	all := []target{
		{name: "AGENTS.md"},
		{name: "CLAUDE.md"},
		{name: ".cursorrules", hookless: true},
		{name: ".windsurfrules", hookless: true},
		{name: ".github/copilot-instructions.md", hookless: true},
	}
	if name := codexFallback(root); path.Ext(name) == ".md" && !safefile.Exists(filepath.Join(root, "AGENTS.md")) {
		all = append(all, target{name: name})
	}
	entries, _ := os.ReadDir(filepath.Join(root, ".cursor", "rules"))
	for _, e := range entries {
		if strings.HasSuffix(e.Name(), ".mdc") {
			all = append(all, target{name: ".cursor/rules/" + e.Name(), hookless: true, cursorRule: true})
		}
	}
	for i, t := range all {
		all[i].path, all[i].reader = safefile.Resolve(filepath.Join(root, t.name)), readerOf(t.name)
	}
	return all
}

// targets returns the surfaces that exist, each real file once, and AGENTS.md
// unless a new one would hide other instructions from Codex.
func targets(root string) []target {
	var found []target
	for i, t := range known(root) {
		if same := slices.IndexFunc(found, func(f target) bool { return f.path == t.path }); same >= 0 {
			found[same].hookless = found[same].hookless || t.hookless
			if found[same].reader != t.reader {
				found[same].reader = unknown
			}
		} else if info, err := os.Stat(t.path); i == 0 && codexFallback(root) == "" || err == nil && !info.IsDir() {
			found = append(found, t)
		}
	}
	return found
}

// leadsOut reports whether a link takes t out of root, or into git's or stet's own files.
func (t target) leadsOut(root string) bool {
	rel, _ := filepath.Rel(safefile.Resolve(root), t.path)
	top, _, _ := strings.Cut(filepath.ToSlash(rel), "/")
	return !safefile.Within(root, t.path) || safefile.Resolve(t.path) != t.path || strings.EqualFold(top, ".stet")
}

func readerOf(name string) reader {
	base := path.Base(name)
	under := func(dir string) bool { return strings.Contains("/"+name, "/"+dir+"/") }
	switch {
	case base == "AGENTS.md":
		return anyAgent
	case base == "CLAUDE.md", under(".claude/rules"):
		return claudeCode
	case base == ".cursorrules", under(".cursor/rules"):
		return cursor
	case base == ".windsurfrules", under(".windsurf/rules"):
		return windsurf
	case name == ".github/copilot-instructions.md", under(".github/instructions"):
		return copilot
	}
	return unknown
}

// loads reports whether everyone who reads t, which holds d, also loads the file called source.
func (t target) loads(root, source string, d *document) bool {
	if t.reader != unknown && t.reader == readerOf(source) {
		return true
	}
	if t.reader == claudeCode && slices.Contains(strings.Fields(d.before+"\n"+d.after), "@"+source) {
		return true
	}
	return safefile.Resolve(filepath.Join(root, source)) == t.path
}
