package wiring

import (
	"cmp"
	"os"
	"path/filepath"

	"stet/internal/client"
)

func checkGemini(p *Plan, c *settings, s *Status) {
	user, err := readDocument(client.Gemini.UserSettings(), client.Gemini.Format)
	root, files := p.root, []*document{c.hooks, user}
	if p.user {
		root, files = p.project, files[:1]
	}
	trusted := true
	if err == nil && root != "" {
		trusted, err = geminiTrusts(root, user)
	}
	if err != nil {
		s.requireStep("correct that file", "cannot tell whether Gemini CLI trusts this folder: %v", err)
		return
	}
	if !trusted {
		s.requireStep("start gemini in "+root+" and trust the folder", "Gemini CLI skips the hooks and the MCP server until you trust this folder")
	}

	if !p.user {
		s.checkSwitches(true, settingsOf(files...)...)
	}
	for _, d := range files {
		if allowed := (jsonPath{"mcp", "allowed"}); len(items(d.find(allowed))) > 0 && !d.lists(allowed, serverName) {
			s.fail(`add "stet" to that list`, `%s leaves the MCP server out of "mcp.allowed"`, d.name)
		}
	}
	if _, listed := c.servers.server(); listed && !get[bool](c.hooks, serverKey.with("trust")) {
		s.warn(`to allow them, add "trust": true to `+serverKey.String()+" in "+c.serversFile.name,
			"Gemini CLI asks before it calls stet's tools, and hides them in a headless run")
	}
}

// geminiTrusts decides as the client does: by the environment, or else by the
// longest rule that covers the folder.
func geminiTrusts(root string, user *document) (bool, error) {
	feature := jsonPath{"security", "folderTrust", "enabled"}
	switch given := os.Getenv("GEMINI_CLI_TRUST_WORKSPACE"); {
	case given == "false", os.Getenv("GEMINI_RESTRICTED_MODE") == "true":
		return false, nil
	case given == "true", user.find(feature) != nil && !get[bool](user, feature):
		return true, nil
	}
	rules, err := readDocument(cmp.Or(os.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(client.Gemini.UserDir(), "trustedFolders.json")), client.Gemini.Format)
	if err != nil {
		return false, err
	}
	longest, trusted := -1, false
	for _, rule := range items(&rules.root) {
		path, _ := rule.step.(string)
		dir, level := path, get[string](rules, jsonPath{path})
		if level == "TRUST_PARENT" {
			dir = filepath.Dir(filepath.Clean(path))
		}
		if len(path) > longest && inside(dir, root) {
			longest, trusted = len(path), level == "TRUST_FOLDER" || level == "TRUST_PARENT"
		}
	}
	return trusted, nil
}
