package hookcore

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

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
	p := t.home()
	if p == nil || !t.settingsChanged {
		return
	}
	if off := t.whyOff(p); off != "" {
		t.block = off
		p.told.KeepForSession(keyTurnedOff, "1")
	}
}

// tellTurnedOff tells the person of a change that was blocked, unless it has been undone.
func (t *turn) tellTurnedOff() {
	shown := t.kind == userPrompt || t.kind == preTool || t.kind == postTool || t.kind == stop
	if !shown || t.agent != "" {
		return
	}
	for _, p := range t.projects {
		if p.told.Kept(keyTurnedOff) == "" {
			continue
		}
		p.told.KeepForSession(keyTurnedOff, "")
		if off := t.whyOff(p); off != "" {
			t.notices = append(t.notices, "stet: "+off+". Until then this session keeps its old settings, and the next has no rules and no gate")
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
	inSubdirectory := t.launchDir != "" && safefile.Resolve(t.launchDir) != safefile.Resolve(root)
	if inSubdirectory && safefile.Exists(hookspec.WiredMark(root, t.client)) {
		shared = local // such a launch loads no other hooks
	}
	if hookspec.WasWired(root, t.client) && !hasGate(local) && !hasGate(shared) {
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
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(part, claudeEvents[preTool]+" ") })
}
