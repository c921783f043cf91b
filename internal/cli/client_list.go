package cli

import (
	"strings"

	"stet/internal/client"
	"stet/internal/ops"
)

func (c *console) printClients(states []ops.ClientState) {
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
		c.printf("    %-12s %s\n", s.Title, state)
	}
}

// printFoundClients says how to wire each client that is here.
func (c *console) printFoundClients(states []ops.ClientState) {
	var commands []string
	none := true
	for _, s := range states {
		commands = append(commands, "stet "+s.Client)
		switch {
		case s.Wired:
			c.printf("%-9s %s, which is wired\n", "found", s.Title)
		case s.Found:
			c.printf("%-9s %s; wire it with: stet %s\n", "found", s.Title, s.Client)
		default:
			continue
		}
		none = false
	}
	if none {
		c.printf("found no agent client; wire one with: %s\n", strings.Join(commands, ", "))
	}
}
