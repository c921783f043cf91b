package importer

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A format says how a file states its scope.
type format int

const (
	always  format = iota // everywhere below its directory, unless it gives globs
	claude                // the same, and a pattern with no slash matches at any depth
	cursor                // only on request, unless it gives globs or alwaysApply
	copilot               // only on request, unless it gives applyTo
	windsurf
	oneMode
	hookify
)

// A tool is a coding agent that reads files of instructions.
type tool struct {
	title string
	signs []string // at the root, that a project uses it
	// readsAgents says that it loads AGENTS.md, besides the places that name it.
	readsAgents bool
}

var (
	claudeCode   = &tool{"Claude Code", []string{"CLAUDE.md", ".claude"}, false}
	codex        = &tool{"Codex", []string{"AGENTS.md", ".codex"}, true}
	gemini       = &tool{"Gemini CLI", []string{"GEMINI.md", ".gemini"}, false}
	cursorTool   = &tool{"Cursor", []string{".cursor", ".cursorrules"}, true}
	copilotTool  = &tool{"Copilot", []string{".github/copilot-instructions.md", ".github/instructions"}, true}
	windsurfTool = &tool{"Windsurf", []string{".windsurf", ".windsurfrules", ".devin"}, true}
	kiro         = &tool{"Kiro", []string{".kiro"}, true}
	cline        = &tool{"Cline", []string{".clinerules"}, true}
	roo          = &tool{"Roo Code", []string{".roo", ".roorules"}, true}
	openCode     = &tool{"OpenCode", []string{".opencode", "opencode.json"}, true}

	tools = []*tool{claudeCode, codex, gemini, cursorTool, copilotTool, windsurfTool, kiro, cline, roo, openCode}
)

// places are where tools look. One with no tool is for all that read AGENTS.md.
var places = []struct {
	pattern func() *regexp.Regexp // whose first group is the directory that the file governs
	format  format
	tool    *tool
}{
	{place(`\.claude/rules/.+\.md`), claude, claudeCode},
	{place(`\.claude/hookify\.[^/]+\.md`), hookify, claudeCode},
	{place(`\.cursor/rules/.+\.mdc`), cursor, cursorTool},
	{place(`\.github/instructions/.+\.instructions\.md`), copilot, copilotTool},
	{place(`\.(windsurf|devin)/rules/.+\.md`), windsurf, windsurfTool},
	{place(`\.kiro/steering/.+\.md`), always, kiro},
	{place(`\.clinerules/(workflows|hooks|skills)/.+`), oneMode, cline},
	{place(`\.clinerules(/.+\.(md|txt))?`), always, cline},
	{place(`\.roo/rules/.+\.(md|txt)|\.roorules`), always, roo},
	{place(`\.roo/rules-[^/]+/.+\.(md|txt)`), oneMode, roo},
	{place(`\.github/copilot-instructions\.md`), always, copilotTool},
	{place(`\.windsurf/rules|\.windsurfrules`), always, windsurfTool},
	{place(`\.cursorrules`), always, cursorTool},
	{place(`(\.claude/)?CLAUDE\.md|CLAUDE\.local\.md`), always, claudeCode},
	{place(`(\.gemini/)?GEMINI\.md`), always, gemini},
	{place(`AGENTS\.override\.md`), always, codex},
	{place(`AGENTS\.md`), always, nil},
}

// place compiles on first use, which keeps the cost from every other command.
func place(name string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.*?/)??(?:` + name + `)$`) })
}

// RootPlaces are the files and folders at a project's root that may hold instructions.
var RootPlaces = []string{"AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", ".cursorrules", ".windsurfrules", ".clinerules", ".roorules",
	".claude/CLAUDE.md", ".claude/rules", ".cursor/rules", ".windsurf/rules", ".devin/rules", ".kiro/steering", ".roo/rules",
	".github/copilot-instructions.md", ".github/instructions"}

// ToolsOf returns the titles of the tools that the project at root shows signs of.
func ToolsOf(root string) (titles []string) {
	for _, t := range tools {
		if slices.ContainsFunc(t.signs, func(name string) bool {
			_, err := os.Lstat(filepath.Join(root, name))
			return err == nil
		}) {
			titles = append(titles, t.title)
		}
	}
	return titles
}

// Readers returns the titles of the tools that load the file, by any of its names or through another of all.
func (f *File) Readers(all []*File) (titles []string) {
	own := append([]string{f.Name}, f.Aliases...)
	names := slices.Clone(own)
	for _, other := range all {
		if slices.ContainsFunc(own, other.mentions) {
			names = append(append(names, other.Name), other.Aliases...)
		}
	}
	for _, t := range tools {
		if slices.ContainsFunc(names, func(name string) bool {
			s, known := sourceAt(name)
			return known && (s.tool == t || s.tool == nil && t.readsAgents)
		}) {
			titles = append(titles, t.title)
		}
	}
	return titles
}

// mentions reports whether the file includes another with "@".
func (f *File) mentions(name string) bool {
	relative, _ := filepath.Rel(filepath.Dir(f.Name), name) // both are from the root
	relative = filepath.ToSlash(relative)
	return slices.ContainsFunc(f.lines, func(line string) bool {
		return strings.Contains(line, "@"+relative) || strings.Contains(line, "@./"+relative)
	})
}
