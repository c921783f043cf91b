package hookcore

import (
	"cmp"
	"path/filepath"
	"strings"

	"stet/internal/client"
)

// precedesCommand reports a prompt that is one of stet's commands. The client
// sends that before the expansion, which then drops whatever was said to it.
func (t *turn) precedesCommand() bool {
	if t.ev.Kind != client.UserPrompt || !strings.HasPrefix(t.ev.Prompt, "/stet") {
		return false
	}
	name, _ := client.NextWord(t.ev.Prompt[1:])
	c, ok := client.Named(t.ev.Client).CommandNamed(name)
	return ok && (name != c.Name || client.Named(t.ev.Client).ListsForUser(c) || t.listed(c, t.work.home()))
}

// ownCommand returns the verb of the command that was typed, or "" if it is not stet's.
func (t *turn) ownCommand(home *project) string {
	c, ok := client.Named(t.ev.Client).CommandNamed(t.ev.Slash)
	if !ok {
		return ""
	}
	if t.ev.Slash != c.Name && t.ev.SlashFrom == "plugin" || t.ev.Slash == c.Name && t.ev.SlashFrom == "projectSettings" && t.listed(c, home) {
		return c.Verb
	}
	if t.ev.Slash == c.Name && t.ev.SlashFrom == "userSettings" && client.Named(t.ev.Client).ListsForUser(c) {
		return c.Verb
	}
	return ""
}

// listed reports whether the project's command is stet's file.
func (t *turn) listed(c client.SlashCommand, home *project) bool {
	var roots []string
	if home != nil {
		roots = []string{home.Root(), filepath.Dir(home.StateDir())} // a worktree falls back on the main checkout
	}
	return client.Named(t.ev.Client).Lists(c, cmp.Or(t.ev.LaunchDir, t.ev.Cwd), roots...)
}
