package mcpserver

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func notesTool() server.ServerTool {
	type args struct{ Path, Query string }
	tool := mcp.NewTool("stet_notes", reads,
		mcp.WithDescription("Search notes by path, words or error."),
		mcp.WithString("path"),
		mcp.WithString("query"))
	return withHandler(tool, func(ctx context.Context, c *call, a args) (*mcp.CallToolResult, error) {
		notes, err := c.project.Notes(ctx, a.Path, a.Query)
		if err != nil {
			return nil, err
		}
		return mcp.NewToolResultText(c.text(notesSection(notes, a.Path, notesBudget))), nil
	})
}
