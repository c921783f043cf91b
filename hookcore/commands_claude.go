package hookcore

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/safefile"
)

// A SlashCommand is one that the hook answers. Its file only lists it in the client.
type SlashCommand struct {
	Name      string // without the slash
	Verb      string // stet's command, and the name after "stet:" in a plugin
	Arguments string
	Summary   string
}

// ClaudeCommands are the slash commands that stet adds to Claude Code.
var ClaudeCommands = []SlashCommand{
	{"stet", "status", "", "Show what waits for your verdict"},
	{"stet-undo", "undo", "[ID]", "Take back a verdict, or discard an open question"},
	{"stet-rule", "rule", "TEXT [--globs GLOB]", "Make a rule"},
}

// Signature starts a line in each command file that stet wrote, in any version.
const Signature = "<!-- written by stet "

// Signed reports whether the text of a command file is stet's.
func Signed(text string) bool { return strings.Contains(text, "\n"+Signature) }

// InPlugin returns the name that the plugin gives the command.
func (c SlashCommand) InPlugin() string { return "stet:" + c.Verb }

// File returns where the command goes in a .claude directory.
func (c SlashCommand) File(claudeDir string) string {
	return filepath.Join(claudeDir, "commands", c.Name+".md")
}

// Rival returns the path of the person's own command or skill of the same name
// in a .claude directory, or "".
func (c SlashCommand) Rival(claudeDir string) string {
	if _, err := os.Lstat(c.File(claudeDir)); err == nil {
		if text, _ := safefile.Read(c.File(claudeDir), 1<<20); !Signed(string(text)) {
			return c.File(claudeDir)
		}
	}
	skills, _ := os.ReadDir(filepath.Join(claudeDir, "skills"))
	for _, skill := range skills {
		path := filepath.Join(claudeDir, "skills", skill.Name(), "SKILL.md")
		if text, err := safefile.Read(path, 8<<20); err == nil && (skill.Name() == c.Name || skillName(string(text)) == c.Name) {
			return path
		}
	}
	return ""
}

func skillName(text string) string {
	front, _, _ := strings.Cut(text, "\n---")
	_, name, _ := strings.Cut(front, "\nname:")
	name, _, _ = strings.Cut(name, "\n")
	return strings.Trim(name, " \t\r\"'")
}

func commandNamed(name string) (SlashCommand, bool) {
	for _, c := range ClaudeCommands {
		if name == c.Name || name == c.InPlugin() {
			return c, true
		}
	}
	return SlashCommand{}, false
}

// precedesCommand reports a prompt that is one of stet's commands. The client
// sends that before the expansion, which then drops whatever was said to it.
func (t *turn) precedesCommand() bool {
	if t.kind != userPrompt || !strings.HasPrefix(t.prompt, "/stet") {
		return false
	}
	name, _ := nextWord(t.prompt[1:])
	c, ok := commandNamed(name)
	return ok && (name != c.Name || t.listed(c, t.home()))
}

// ownCommand returns the verb of the command that was typed, or "" if it is not stet's.
func (t *turn) ownCommand(home *project) string {
	c, ok := commandNamed(t.slash)
	if !ok {
		return ""
	}
	if t.slash != c.Name && t.slashFrom == "plugin" || t.slash == c.Name && t.slashFrom == "projectSettings" && t.listed(c, home) {
		return c.Verb
	}
	return ""
}

// listed reports whether the project's command is stet's file. The client does
// not say which file it took, so a rival in any place that it reads prevails.
func (t *turn) listed(c SlashCommand, home *project) bool {
	var dirs []string
	for dir := cmp.Or(t.launchDir, t.cwd); !slices.Contains(dirs, dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			break
		}
	}
	if home != nil {
		dirs = append(dirs, home.Root(), filepath.Dir(home.StateDir())) // a worktree falls back on the main checkout
	}
	found := false
	for _, dir := range dirs {
		dir = filepath.Join(dir, ".claude")
		if c.Rival(dir) != "" {
			return false
		}
		_, err := os.Stat(c.File(dir))
		found = found || err == nil
	}
	return found
}
