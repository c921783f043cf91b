package wiring

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
)

var gemini = layout{
	name: "gemini", title: "Gemini CLI",
	hooksFile: geminiSettings, serversFile: geminiSettings,
	format: geminiFormat, second: 1000, fragile: true, notices: true,
	check: checkGemini,
	limits: []string{
		"started in a subdirectory, Gemini CLI ignores these settings, and nothing is gated",
		noAsk,
		"notes arrive with a call's result, not before the call",
		"a subagent, or a context after compaction, gets the brief only with the first call that succeeds",
		"AGENTS.md is not read by default, so rules arrive only through the hooks",
		noWake,
	},
}

const geminiSettings = ".gemini/settings.json"

var geminiFormat = format{comments: true}

// geminiHome returns the path of one of the person's own files.
func geminiHome(name string) string {
	if home := os.Getenv("GEMINI_CLI_HOME"); home != "" {
		return filepath.Join(home, name)
	}
	return inHome(name)
}

func checkGemini(p *Plan, c *settings, s *Status) {
	user, err := consult(geminiHome(geminiSettings), geminiFormat)
	var trusted bool
	if err == nil {
		trusted, err = geminiTrusts(p, user)
	}
	if err != nil {
		s.await("correct that file", "cannot tell whether Gemini CLI trusts this folder: %v", err)
		return
	}
	if !trusted {
		s.await("start gemini in "+p.root+" and trust the folder", "Gemini CLI skips the hooks and the MCP server until you trust this folder")
	}

	enabled, decided := place{"hooksConfig", "enabled"}, false
	for _, d := range []*document{c.hooks, user} {
		if set := d.find(enabled) != nil; set && !decided {
			if decided = true; !get[bool](d, enabled) {
				s.fail("set it to true", "%s turns every hook off with %q", d.name, enabled.String())
			}
		}
		if slices.ContainsFunc(c.hooks.hooks(), func(h hook) bool {
			return d.lists(place{"hooksConfig", "disabled"}, cmp.Or(get[string](h.doc, h.at.with("name")), h.Command))
		}) {
			s.fail("take it out of that list", `%s turns stet's hook off in "hooksConfig.disabled"`, d.name)
		}
		if d.lists(place{"mcp", "excluded"}, serverName) {
			s.fail(`take "stet" out of that list`, `%s turns the MCP server off in "mcp.excluded"`, d.name)
		}
		if allowed := (place{"mcp", "allowed"}); len(items(d.find(allowed))) > 0 && !d.lists(allowed, serverName) {
			s.fail(`add "stet" to that list`, `%s leaves the MCP server out of "mcp.allowed"`, d.name)
		}
	}
	if _, listed := c.servers.server(); listed && !get[bool](c.hooks, serverPlace.with("trust")) {
		s.warn(`to allow them, add "trust": true to `+serverPlace.String()+" in "+geminiSettings,
			"Gemini CLI asks before it calls stet's tools, and hides them in a headless run")
	}
}

// geminiTrusts decides as the client does: by the environment, or else by the
// longest rule that covers the folder.
func geminiTrusts(p *Plan, user *document) (bool, error) {
	feature := place{"security", "folderTrust", "enabled"}
	switch given := os.Getenv("GEMINI_CLI_TRUST_WORKSPACE"); {
	case given == "false", os.Getenv("GEMINI_RESTRICTED_MODE") == "true":
		return false, nil
	case given == "true", user.find(feature) != nil && !get[bool](user, feature):
		return true, nil
	}
	rules, err := consult(cmp.Or(os.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), geminiHome(".gemini/trustedFolders.json")), geminiFormat)
	if err != nil {
		return false, err
	}
	longest, trusted := -1, false
	for _, rule := range items(&rules.root) {
		path, _ := rule.step.(string)
		dir, level := path, get[string](rules, place{path})
		if level == "TRUST_PARENT" {
			dir = filepath.Dir(filepath.Clean(path))
		}
		if len(path) > longest && inside(dir, p.root) {
			longest, trusted = len(path), level == "TRUST_FOLDER" || level == "TRUST_PARENT"
		}
	}
	return trusted, nil
}
