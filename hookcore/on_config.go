package hookcore

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/client"
	"stet/internal/hookspec"
	"stet/internal/jsonpick"
	"stet/internal/safefile"
)

// Claude Code takes up changed settings within seconds, also when a script wrote
// them. It first asks the hooks that it has, but shows nothing that they answer.
// So a change that turns stet off is blocked, and the next event tells the person.

// onConfigChange keeps the session's hooks if the settings on disk would end them.
// It looks at every file, since the client reads them all again after any change.
func (t *turn) onConfigChange() {
	p := t.work.home()
	if p == nil || !t.ev.SettingsChanged {
		return
	}
	if off := t.whyOff(p); off != "" {
		t.out.block = off
		p.state.TurnedOff = true
	}
}

// tellTurnedOff tells the person of a change that was blocked, unless it has been undone.
func (t *turn) tellTurnedOff() {
	shown := t.ev.Kind == client.UserPrompt || t.ev.Kind == client.PreTool || t.ev.Kind == client.PostTool || t.ev.Kind == client.Stop
	if !shown || t.ev.Agent != "" {
		return
	}
	for _, p := range t.work.projects {
		if !p.state.TurnedOff {
			continue
		}
		p.state.TurnedOff = false
		if off := t.whyOff(p); off != "" {
			t.out.notices = append(t.out.notices, "stet: "+off+". Until then this session keeps its old settings, and the next has no rules and no gate")
		}
	}
}

// whyOff says why Claude Code, started now, would not run stet's hooks, or returns "".
func (t *turn) whyOff(p *project) string {
	root := filepath.Dir(p.Dir()) // a worktree may be using the main checkout's
	local, shared := filepath.Join(root, ".claude", "settings.local.json"), filepath.Join(root, ".claude", "settings.json")
	for _, path := range []string{local, shared, filepath.Join(hookspec.UserClaudeDir(), "settings.json")} {
		settings, _ := jsonpick.Parse(readSettings(path))
		if settings.Bool("disableAllHooks") {
			return path + ` now turns every hook off; to keep stet, take out "disableAllHooks"`
		} else if settings.Raw("disableAllHooks") != nil {
			break
		}
	}
	inSubdirectory := t.ev.LaunchDir != "" && safefile.Resolve(t.ev.LaunchDir) != safefile.Resolve(root)
	if inSubdirectory && safefile.Exists(hookspec.WiredMark(root, t.ev.Client)) {
		shared = local // such a launch loads no other hooks
	}
	if hookspec.WasWired(root, t.ev.Client) && !hasGate(local) && !hasGate(shared) {
		return "stet's hooks are gone from the settings in .claude; to put them back, run: stet claude"
	}
	return ""
}

func readSettings(path string) []byte {
	data, _ := safefile.Read(path, 8<<20)
	return bytes.TrimPrefix(data, []byte("\ufeff"))
}

// hasGate reports whether the settings at path run stet before a call.
func hasGate(path string) bool {
	parts, _ := wiringInJSON(readSettings(path))
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(part, "PreToolUse ") })
}
