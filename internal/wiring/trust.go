package wiring

import (
	"os"
	"path/filepath"
	"slices"

	"stet/internal/client"
)

// checkTrustList is for a client that keeps a list of trusted folders, as its [client.Trust] says.
func checkTrustList(p *Plan, c *settings, s *Status) {
	if p.user { // the person's own hooks need no trust
		return
	}
	cl := s.client
	var files []client.Settings
	for _, name := range cl.SwitchFiles {
		file := client.ReadSettings(filepath.Join(p.root, name))
		file.Name = name
		files = append(files, file)
	}
	s.checkSwitches(true, slices.Concat(files, settingsOf(c.hooks), []client.Settings{client.ReadSettings(cl.UserSettings())})...)

	if os.Getenv(cl.Trust.Variable) == "true" {
		return
	}
	record, err := readDocument(filepath.Join(cl.UserDir(), cl.Trust.File), client.Format{Comments: true})
	if err != nil {
		s.requireStep("correct that file", "cannot tell whether %s trusts this folder: %v", cl.Title, err)
		return
	}
	covers := func(dir string) bool { return filepath.IsAbs(dir) && inside(dir, p.root) }
	if !slices.ContainsFunc(get[[]string](record, jsonPath{cl.Trust.Key}), covers) {
		s.requireStep("start "+cl.Programs[0]+" in "+p.root+" and trust the folder", "%s skips the hooks and the MCP server until you trust this folder", cl.Title)
	}
}

// checkBorrowers warns of another client on this machine that runs these hooks, and has none of its own.
func (s *Status) checkBorrowers(root string) {
	for _, other := range Clients() {
		if other.Borrows.From == s.Client && other.Found(root) && !other.HasHooksIn(root) && !other.HasUserHooks() {
			s.warn("run: stet "+other.Name, "%s runs these hooks too, but they miss %s", other.Title, other.Borrows.Misses)
		}
		if other.FirstServerFile == s.client.ServerFile {
			s.checkUnreadServers(root, other.Client)
		}
	}
}
