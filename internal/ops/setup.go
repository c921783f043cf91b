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

// InstructionFiles names the files in which an import would find something. One that holds only stet's own block is not among them.
func (p *Project) InstructionFiles(ctx context.Context) []string {
	listed := quickList(ctx, p.Root(), false)
	names, _ := importer.Find(p.Root(), listed.Paths())
	found, _ := importer.Read(p.Root(), names, listed.Index) // the import itself says what it cannot read
	worded := []string{}
	for _, file := range found {
		if len(file.Units) > 0 {
			worded = append(worded, file.Name)
		}
	}
	return worded
}
