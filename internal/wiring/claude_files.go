package wiring

import (
	"os"
	"path/filepath"
	"slices"

	"stet/internal/client"
)

const serverTools = "mcp__" + serverName // as a permission, every tool of the server

var (
	enabledKey = jsonPath{"enabledMcpjsonServers"}
	allowKey   = jsonPath{"permissions", "allow"}
	envKey     = jsonPath{"env"}
)

// claudeFiles are the files that Claude Code reads for a project.
type claudeFiles struct {
	shared, servers *document
	// locals is the project's local settings and then, if that is another file,
	// the main checkout's: the only one that a launch in a subdirectory loads.
	locals []*document
	dirs   []string // that hold locals
}

func openClaude(p *Plan) (*claudeFiles, error) {
	c := &claudeFiles{dirs: []string{p.root}}
	if p.repo.main != "" && !sameFile(p.repo.main, p.root) {
		c.dirs = append(c.dirs, p.repo.main)
	}
	var err error
	if c.shared, err = openClaudeSettings(p, filepath.Join(p.root, client.ClaudeShared)); err != nil {
		return nil, err
	}
	for _, dir := range c.dirs {
		local, err := openClaudeSettings(p, filepath.Join(dir, client.ClaudeLocal))
		if err != nil {
			return nil, err
		}
		c.locals = append(c.locals, local)
	}
	if c.servers, err = p.openJSON(filepath.Join(p.root, client.Claude.ServerFile)); err != nil {
		return nil, err
	}
	return c, c.servers.expect('{', serverKey[:1], serverKey)
}

func openClaudeSettings(p *Plan, path string) (*document, error) {
	if err := p.checkOwn(path, inHome(client.Claude.Dir)); err != nil {
		return nil, err
	}
	d, err := p.openJSON(path)
	if err != nil {
		return nil, err
	}
	if err := d.expect('{', hooksKey, envKey, allowKey[:1]); err != nil {
		return nil, err
	}
	lists := []jsonPath{enabledKey, allowKey}
	for _, s := range client.Claude.Hooks() {
		lists = append(lists, hooksKey.with(s.Event))
	}
	return d, d.expect('[', lists...)
}

// settings returns the settings files, the one that wins a conflict first.
func (c *claudeFiles) settings() []*document { return append(slices.Clone(c.locals), c.shared) }

// env returns the environment that Claude Code gives to what it starts.
func (c *claudeFiles) env(root string) func(string) string {
	return func(name string) string {
		if name == "CLAUDE_PROJECT_DIR" {
			return root
		}
		for _, d := range c.settings() {
			if value := get[string](d, envKey.with(name)); value != "" {
				return value
			}
		}
		return os.Getenv(name)
	}
}
