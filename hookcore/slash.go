package hookcore

import (
	"cmp"
	"path/filepath"
	"strings"

	"stet/internal/client"
)

// precedesCommand reports a prompt that is one of stet's commands. The client
// sends that before the expansion, which then drops whatever was said to it.
func (h *handler) precedesCommand() bool {
	if h.ev.Kind != client.UserPrompt || !strings.HasPrefix(h.ev.Prompt, "/stet") {
		return false
	}
	name, _ := client.NextWord(h.ev.Prompt[1:])
	c, ok := client.Named(h.ev.Client).CommandNamed(name)
	return ok && (name != c.Name || client.Named(h.ev.Client).ListsForUser(c) || h.ownsCommandFile(c, h.work.home()))
}

// ownCommand returns the verb of the command that was typed, or "" if it is not stet's.
func (h *handler) ownCommand(home *project) string {
	c, ok := client.Named(h.ev.Client).CommandNamed(h.ev.Slash)
	if !ok {
		return ""
	}
	if h.ev.Slash != c.Name && h.ev.SlashFrom == "plugin" || h.ev.Slash == c.Name && h.ev.SlashFrom == "projectSettings" && h.ownsCommandFile(c, home) {
		return c.Verb
	}
	if h.ev.Slash == c.Name && h.ev.SlashFrom == "userSettings" && client.Named(h.ev.Client).ListsForUser(c) {
		return c.Verb
	}
	return ""
}

// ownsCommandFile reports whether the project's command is stet's file.
func (h *handler) ownsCommandFile(c client.SlashCommand, home *project) bool {
	var roots []string
	if home != nil {
		roots = []string{home.Root(), filepath.Dir(home.StateDir())} // a worktree falls back on the main checkout
	}
	return client.Named(h.ev.Client).Lists(c, cmp.Or(h.ev.LaunchDir, h.ev.Cwd), roots...)
}
