package wiring

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"stet/internal/agentsmd"
	"stet/internal/client"
)

var (
	// serverEnv is what stet-mcp and the judge read. Codex passes a server little else.
	serverEnv = slices.Concat(oldServerEnv, []string{"XDG_CONFIG_HOME", "CODEX_HOME", "STET_UNATTENDED"})
	// oldServerEnv is the list that the previous release wrote.
	oldServerEnv = []string{
		"STET_NO_OPEN", "STET_HOME", "STET_JUDGE_IDLE", "CHROME_PATH", "BROWSER", "XDG_DATA_HOME", "XDG_RUNTIME_DIR",
		"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "SSH_CONNECTION", "SSH_TTY",
	}
)

func checkCodex(p *Plan, c *settings, s *Status) {
	if c.hooks.bom != "" {
		s.fail("save it as UTF-8 without one", "Codex ignores %s, which starts with a byte order mark", c.hooks.name)
	}
	if fault := codexHooksFile(c.hooks, nil); fault != nil {
		s.fail("correct that line", "%s, so Codex skips every hook in the file", fault.Message)
	}
	if config, ok := c.servers.(*tomlFile); ok && config.hasOldEnv() {
		s.warnOutdated(s.rewire(), "%s passes the MCP server too few variables, so it may miss your personal rules", config.name)
	}
	if name := agentsmd.HiddenFromCodex(cmp.Or(p.project, p.root)); name != "" && (!p.user || p.project != "") {
		s.requireStep("delete AGENTS.md; stet will not make it again", "Codex does not load %s, because the AGENTS.md that stet made comes first", name)
	}
	path := client.Codex.UserSettings()
	f, err := readFile(path, path)
	var user *tomlFile
	if err == nil {
		user, err = openTOML(f)
	}
	if err != nil {
		s.requireStep("correct that file", "cannot tell whether Codex trusts the hooks: %v", err)
		return
	}

	var untrusted, disabled []string
	for _, h := range c.hooks.hooks() {
		switch key := codexKey(h); {
		case user.get("hooks", "state", key, "enabled") == false:
			disabled = append(disabled, h.Event)
		case user.get("hooks", "state", key, "trusted_hash") != codexHash(h):
			untrusted = append(untrusted, h.Event)
		}
	}
	const review = "trust stet's hooks with /hooks"
	switch level := cmp.Or(user.get("projects", p.root, "trust_level"), user.get("projects", p.repo.main, "trust_level")); {
	case p.user && len(untrusted) > 0:
		s.requireStep("start codex and "+review, "Codex skips the hooks for %s until you trust them", strings.Join(untrusted, ", "))
	case p.user: // the person's own hooks need no trusted project
	case level != "trusted":
		s.requireStep("start codex in "+p.root+", trust the project, then "+review, "Codex skips the hooks and the MCP server until you trust this project")
	case len(untrusted) > 0:
		s.requireStep("start codex in "+p.root+" and "+review, "Codex skips the hooks for %s until you trust them", strings.Join(untrusted, ", "))
	}
	if len(disabled) > 0 {
		s.requireStep("in Codex, turn them on with /hooks", "Codex skips the hooks for %s, which are turned off", strings.Join(disabled, ", "))
	}

	if project, _ := c.servers.(*tomlFile); !p.user {
		s.checkSwitches(true, project.settings(), user.settings())
	}
}

func (t *tomlFile) settings() client.Settings {
	text, _ := json.Marshal(t.values)
	return client.ParseJSON(t.name, text)
}

var wordStart = regexp.MustCompile(`\B[A-Z]`)

func snakeCase(name string) string { return strings.ToLower(wordStart.ReplaceAllString(name, "_$0")) }

// codexKey is the name under which Codex keeps its trust in a hook.
func codexKey(h hook) string {
	return fmt.Sprintf("%s:%s:%d:%d", h.doc.path, snakeCase(h.Event), h.at[2], h.at[4])
}

// codexHash is what Codex keeps there: a digest of the hook with its defaults
// filled in, as compact JSON with sorted keys.
func codexHash(h hook) string {
	handler := map[string]any{"type": h.Type, "command": h.Command, "timeout": cmp.Or(h.Timeout, 600), "async": get[bool](h.doc, h.at.with("async"))}
	if h.Event == "SessionEnd" {
		handler["timeout"] = min(max(h.Timeout, 1), 3)
	}
	for _, key := range []string{"statusMessage", "additionalContextLimit"} {
		if value := get[any](h.doc, h.at.with(key)); value != nil {
			handler[key] = value
		}
	}
	identity := map[string]any{"event_name": snakeCase(h.Event), "hooks": []any{handler}}
	if matcher := get[any](h.doc, h.group().with("matcher")); matcher != nil && h.Event != "UserPromptSubmit" && h.Event != "Stop" {
		identity["matcher"] = matcher
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(h.doc.encode(identity, "", false))))
}
