package ops

import (
	"context"
	"path/filepath"
	"slices"

	"stet/internal/client"
	"stet/internal/importer"
	"stet/internal/wiring"
)

// A ClientState is how far one client is set up here.
type ClientState struct {
	Client string `json:"client"`
	// Found is set if it is on PATH or has a folder.
	Found bool `json:"found"`
	Wired bool `json:"wired"`
	// Tested is set if stet is tested against the real client.
	Tested bool `json:"tested"`
	// Problems are those that show without running any program but stet's own.
	Problems []wiring.Problem `json:"problems"`

	Title string `json:"-"`
}

// WiringRoot returns the directory that holds the project's settings for clients.
func (p *Project) WiringRoot() string {
	if store, err := p.Store(); err == nil {
		return filepath.Dir(store.Dir()) // a worktree may be using the main checkout's
	}
	return p.Root()
}

// Clients returns the state of each client that stet can wire.
func (p *Project) Clients(ctx context.Context) (states []ClientState) {
	root := p.WiringRoot()
	for _, each := range wiring.Clients() {
		s := each.Inspect(ctx, wiring.Options{Root: root, Glance: true})
		state := ClientState{Client: each.Name, Found: each.Found(root), Wired: s.Wired, Problems: []wiring.Problem{}, Title: each.Title}
		state.Tested = !slices.Contains(s.Limits, client.Untested)
		if s.Wired || s.Damaged {
			state.Problems = s.Problems
		}
		states = append(states, state)
	}
	return states
}

// InstructionFiles names the files that an import would read.
func (p *Project) InstructionFiles(ctx context.Context, cache *FileCache) []string {
	files, _ := cache.list(ctx, p.Root())
	names, _ := importer.Find(p.Root(), files)
	return orEmpty(names)
}
