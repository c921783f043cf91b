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

func (s *service) addProjectTools() {
	s.mcp.AddTools(s.askTool(), s.awaitTool(), noteTool(), s.proposeTool(), s.rulesTool(), notesTool())
	s.addResources()
}

// updateLists brings the lists of tools and resources up to date.
func (s *service) updateLists() {
	s.listsMu.Lock()
	defer s.listsMu.Unlock()
	if s.noProject {
		s.noProject = !inProject()
		if s.noProject {
			return
		}
		s.addProjectTools()
	}
	s.updateProfileTool()
}

// pollLists updates the lists between requests, for clients that list tools again
// only when told to. It polls, since the directories may not exist yet.
func (s *service) pollLists(ctx context.Context) {
	for tick := time.Tick(profilePoll); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			s.updateLists()
		}
	}
}
