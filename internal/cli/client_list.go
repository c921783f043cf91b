package cli

import (
	"context"
	"slices"
	"strings"

	"stet/internal/client"
	"stet/internal/ops"
	"stet/internal/wiring"
)

// A clientState is one client's line in init and status.
type clientState struct {
	Client string `json:"client"`
	// Found is set if it is on PATH or has a folder.
	Found bool `json:"found"`
	Wired bool `json:"wired"`
	// Tested is set if stet is tested against the real client.
	Tested bool `json:"tested"`
	// Problems are those that show without running any program but stet's own.
	Problems []wiring.Problem `json:"problems"`

	title string
}

func clientStates(ctx context.Context, p *ops.Project) (states []clientState) {
	root := wiringRoot(p)
	for _, each := range wiring.Clients() {
		s := each.Inspect(ctx, wiring.Options{Root: root, Glance: true})
		state := clientState{Client: each.Name, Found: each.Found(root), Wired: s.Wired, Problems: []wiring.Problem{}, title: each.Title}
		state.Tested = !slices.Contains(s.Limits, client.Untested)
		if s.Wired || s.Damaged {
			state.Problems = s.Problems
		}
		states = append(states, state)
	}
	return states
}

func (c *console) printClients(states []clientState) {
	c.printf("\n%s\n", c.paint(bold, "clients"))
	for _, s := range states {
		state := "not found"
		switch {
		case len(s.Problems) > 0:
			state = s.Problems[0].Message + "; see: stet " + s.Client + " status"
		case s.Wired && !s.Tested:
			state = "wired, but " + client.Untested
		case s.Wired:
			state = "wired"
		case s.Found:
			state = "not wired; wire it with: stet " + s.Client
		}
		c.printf("    %-12s %s\n", s.title, state)
	}
}

// offerClients says how to wire each client that is here.
func (c *console) offerClients(states []clientState) {
	var commands []string
	none := true
	for _, s := range states {
		commands = append(commands, "stet "+s.Client)
		switch {
		case s.Wired:
			c.printf("%-9s %s, which is wired\n", "found", s.title)
		case s.Found:
			c.printf("%-9s %s; wire it with: stet %s\n", "found", s.title, s.Client)
		default:
			continue
		}
		none = false
	}
	if none {
		c.printf("found no agent client; wire one with: %s\n", strings.Join(commands, ", "))
	}
}
