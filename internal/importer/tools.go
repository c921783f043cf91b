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
	always   format = iota // everywhere below its directory, unless it gives globs
	claude                 // the same, and a pattern with no slash matches at any depth
	cursor                 // only on request, unless it gives globs or alwaysApply
	copilot                // only on request, unless it gives applyTo
	windsurf               // only on request, unless it gives globs or the trigger always_on
	oneMode                // only in one mode or workflow, so it is never imported
	hookify                // a rule of Claude Code's hookify plugin
)

// A tool is a coding agent that reads files of instructions.
type tool struct {
	title   string
	markers []string // files at the root that show that a project uses it
	// readsAgents says that it loads AGENTS.md, besides its own locations.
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

// locations are where tools look. One with no tool is for all that read AGENTS.md.
var locations = []struct {
	pattern func() *regexp.Regexp // whose first group is the directory that the file governs
	format  format
	tool    *tool
}{
	{locationPattern(`\.claude/rules/.+\.md`), claude, claudeCode},
	{locationPattern(`\.claude/hookify\.[^/]+\.md`), hookify, claudeCode},
	{locationPattern(`\.cursor/rules/.+\.mdc`), cursor, cursorTool},
	{locationPattern(`\.github/instructions/.+\.instructions\.md`), copilot, copilotTool},
	{locationPattern(`\.(windsurf|devin)/rules/.+\.md`), windsurf, windsurfTool},
	{locationPattern(`\.kiro/steering/.+\.md`), always, kiro},
	{locationPattern(`\.clinerules/(workflows|hooks|skills)/.+`), oneMode, cline},
	{locationPattern(`\.clinerules(/.+\.(md|txt))?`), always, cline},
	{locationPattern(`\.roo/rules/.+\.(md|txt)|\.roorules`), always, roo},
	{locationPattern(`\.roo/rules-[^/]+/.+\.(md|txt)`), oneMode, roo},
	{locationPattern(`\.github/copilot-instructions\.md`), always, copilotTool},
	{locationPattern(`\.windsurf/rules|\.windsurfrules`), always, windsurfTool},
	{locationPattern(`\.cursorrules`), always, cursorTool},
	{locationPattern(`(\.claude/)?CLAUDE\.md|CLAUDE\.local\.md`), always, claudeCode},
	{locationPattern(`(\.gemini/)?GEMINI\.md`), always, gemini},
	{locationPattern(`AGENTS\.override\.md`), always, codex},
	{locationPattern(`AGENTS\.md`), always, nil},
}

// locationPattern compiles on first use, so that other commands do not pay for it.
func locationPattern(name string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.*?/)??(?:` + name + `)$`) })
}

// RootPlaces are the files and folders at a project's root that may hold instructions.
var RootPlaces = []string{"AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", ".cursorrules", ".windsurfrules", ".clinerules", ".roorules",
	".claude/CLAUDE.md", ".claude/rules", ".cursor/rules", ".windsurf/rules", ".devin/rules", ".kiro/steering", ".roo/rules",
	".github/copilot-instructions.md", ".github/instructions"}

// ToolsOf returns the titles of the tools that the project at root shows signs of.
func ToolsOf(root string) (titles []string) {
	for _, t := range tools {
		if slices.ContainsFunc(t.markers, func(name string) bool {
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
