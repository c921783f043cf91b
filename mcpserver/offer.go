package mcpserver

import (
	"context"
	"os"
	"time"

	"stet/internal/rulebook"
)

// startedByPlugin reports whether a Claude Code plugin started the server, as it does in
// every directory. A flag would not do: the client drops a plugin's server in
// favour of the project's only if their command lines are the same.
func startedByPlugin() bool { return os.Getenv("CLAUDE_PLUGIN_ROOT") != "" }

func inProject() bool {
	_, err := rulebook.StoreAt(startDir())
	return err == nil
}

func (s *service) offerProject() {
	s.mcp.AddTools(s.askTool(), s.awaitTool(), noteTool(), s.proposeTool(), s.rulesTool(), notesTool())
	s.addResources()
}

// offer brings the lists of tools and resources up to date.
func (s *service) offer() {
	s.offering.Lock()
	defer s.offering.Unlock()
	if s.dormant {
		if s.dormant = !inProject(); s.dormant {
			return
		}
		s.offerProject()
	}
	s.offerProfile()
}

// followOffer is for clients that list tools again only when told to. It
// polls, since the directories that it waits for need not exist.
func (s *service) followOffer(ctx context.Context) {
	for tick := time.Tick(profilePoll); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			s.offer()
		}
	}
}
