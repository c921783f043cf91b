package mcpserver

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"stet/internal/agenttext"
)

func noteTool() server.ServerTool {
	type args struct {
		Text  string
		Globs []string
	}
	tool := mcp.NewTool("stet_note", adds,
		mcp.WithDescription("Record a fact that cost you time and the code does not show, for later agents."),
		mcp.WithString("text", mcp.Required()),
		mcp.WithArray("globs", mcp.Required(), mcp.WithStringItems(), mcp.Description("From the repo root")))
	return handle(tool, func(ctx context.Context, c *call, a args) (*mcp.CallToolResult, error) {
		if err := c.enterCheckout(a.Globs); err != nil {
			return nil, err
		}
		// The end of input cancels calls that were only just read, and a note is worth finishing.
		note, existed, err := c.project.AddNote(context.WithoutCancel(ctx), a.Text, a.Globs)
		if err != nil {
			return nil, err
		}
		done := "Kept as note "
		if existed {
			done = "Already kept as note "
		}
		return mcp.NewToolResultText(c.text(done + note.Ref() + ", for " + agenttext.Globs(note.Globs))), nil
	})
}
