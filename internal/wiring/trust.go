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
	of := s.of
	var files []client.Settings
	for _, name := range of.SwitchFiles {
		file := client.ReadSettings(filepath.Join(p.root, name))
		file.Name = name
		files = append(files, file)
	}
	s.checkSwitches(true, slices.Concat(files, settingsOf(c.hooks), []client.Settings{client.ReadSettings(of.UserSettings())})...)

	if os.Getenv(of.Trust.Variable) == "true" {
		return
	}
	record, err := consult(filepath.Join(of.UserDir(), of.Trust.File), client.Format{Comments: true})
	if err != nil {
		s.await("correct that file", "cannot tell whether %s trusts this folder: %v", of.Title, err)
		return
	}
	covers := func(dir string) bool { return filepath.IsAbs(dir) && inside(dir, p.root) }
	if !slices.ContainsFunc(get[[]string](record, place{of.Trust.Key}), covers) {
		s.await("start "+of.Programs[0]+" in "+p.root+" and trust the folder", "%s skips the hooks and the MCP server until you trust this folder", of.Title)
	}
}

// checkBorrowers warns of another client on this machine that runs these hooks, and has none of its own.
func (s *Status) checkBorrowers(root string) {
	for _, other := range Clients() {
		if other.Borrows.From == s.Client && other.Found(root) && !other.HasHooksIn(root) && !other.HasUserHooks() {
			s.warn("run: stet "+other.Name, "%s runs these hooks too, but they miss %s", other.Title, other.Borrows.Misses)
		}
		if other.FirstServerFile == s.of.ServerFile {
			s.checkUnreadServers(root, other.Client)
		}
	}
}
