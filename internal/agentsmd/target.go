package agentsmd

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"stet/internal/client"
	"stet/internal/markdown"
	"stet/internal/safefile"
)

// A target is one file to keep a block in.
type target struct {
	name, path string
	reader     reader
	hookless   bool // its tool gets scoped rules by no other route
	cursorRule bool
}

// A reader is who loads a file of rules, named by its main file.
type reader string

const unknown reader = ""

// instructions returns the files of each tool that has its own, wired or not.
func instructions() []client.Instructions {
	all := []client.Instructions{{File: "AGENTS.md"}}
	for _, c := range client.All {
		if c.Instructions.File != "" {
			all = append(all, c.Instructions)
		}
	}
	return append(all,
		client.Instructions{File: ".windsurfrules", Dir: ".windsurf/rules", Hookless: true},
		client.Instructions{File: ".github/copilot-instructions.md", Dir: ".github/instructions", Hookless: true})
}

// known returns every surface that root could have, and its Cursor rule files.
func known(root string) (all []target) {
	for _, in := range instructions() {
		all = append(all, target{name: in.File, hookless: in.Hookless})
	}
	if name := codexFallback(root); path.Ext(name) == ".md" && !safefile.Exists(filepath.Join(root, "AGENTS.md")) {
		all = append(all, target{name: name})
	}
	entries, _ := os.ReadDir(filepath.Join(root, client.Cursor.Instructions.Dir))
	for _, e := range entries {
		if strings.HasSuffix(e.Name(), ".mdc") {
			all = append(all, target{name: client.Cursor.Instructions.Dir + "/" + e.Name(), hookless: true, cursorRule: true})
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
	for _, in := range instructions() {
		if name == in.File || path.Base(name) == in.File || in.Dir != "" && strings.Contains("/"+name, "/"+in.Dir+"/") {
			return reader(in.File)
		}
	}
	return unknown
}

// inherits reports whether the reader of t, which holds d, gets the block of AGENTS.md through it.
func (t target) inherits(root string, d *document) bool {
	if t.reader != reader(client.Claude.Instructions.File) || !d.imports("AGENTS.md") {
		return false
	}
	first := targets(root)[0]
	return first.name == "AGENTS.md" && !first.leadsOut(root)
}

// imports reports whether Claude Code loads a file with d. It takes no "@" in code or in a comment for an import.
func (d *document) imports(name string) bool {
	if !strings.Contains(d.before, name) && !strings.Contains(d.after, name) {
		return false
	}
	fences := markdown.Fences{Lines: strings.Split(notImports().ReplaceAllString(d.before+"\n"+d.after, " "), "\n")}
	for i, line := range fences.Lines {
		words := strings.Fields(line)
		if !fences.Hide(i) && (slices.Contains(words, "@"+name) || slices.Contains(words, "@./"+name)) {
			return true
		}
	}
	return false
}

var notImports = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?s:<!--.*?-->)|`[^`\n]+`|(?m:^(    |\t).*)") })

// loads reports whether everyone who reads t, which holds d, also loads the file called source.
func (t target) loads(root, source string, d *document) bool {
	if t.reader != unknown && t.reader == readerOf(source) {
		return true
	}
	if t.reader == reader(client.Claude.Instructions.File) && d.imports(source) {
		return true
	}
	return safefile.Resolve(filepath.Join(root, source)) == t.path
}
