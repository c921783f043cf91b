package hookcore

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/client"
	"stet/internal/hookspec"
)

func commandNamed(name string) (hookspec.SlashCommand, bool) {
	for _, c := range hookspec.ClaudeCommands {
		if name == c.Name || name == c.InPlugin() {
			return c, true
		}
	}
	return hookspec.SlashCommand{}, false
}

// precedesCommand reports a prompt that is one of stet's commands. The client
// sends that before the expansion, which then drops whatever was said to it.
func (t *turn) precedesCommand() bool {
	if t.ev.Kind != client.UserPrompt || !strings.HasPrefix(t.ev.Prompt, "/stet") {
		return false
	}
	name, _ := hookspec.NextWord(t.ev.Prompt[1:])
	c, ok := commandNamed(name)
	return ok && (name != c.Name || t.listed(c, t.work.home()))
}

// ownCommand returns the verb of the command that was typed, or "" if it is not stet's.
func (t *turn) ownCommand(home *project) string {
	c, ok := commandNamed(t.ev.Slash)
	if !ok {
		return ""
	}
	if t.ev.Slash != c.Name && t.ev.SlashFrom == "plugin" || t.ev.Slash == c.Name && t.ev.SlashFrom == "projectSettings" && t.listed(c, home) {
		return c.Verb
	}
	return ""
}

// listed reports whether the project's command is stet's file. The client does
// not say which file it took, so a rival in any place that it reads prevails.
func (t *turn) listed(c hookspec.SlashCommand, home *project) bool {
	var dirs []string
	for dir := cmp.Or(t.ev.LaunchDir, t.ev.Cwd); !slices.Contains(dirs, dir); dir = filepath.Dir(dir) {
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
