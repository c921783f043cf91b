package mcpserver

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"stet/internal/agenttext"
	"stet/internal/ops"
)

func noteTool() server.ServerTool {
	tool := mcp.NewTool("stet_note", adds,
		mcp.WithDescription("Record a hard-won fact the code does not show."),
		mcp.WithString("text", mcp.Required()),
		mcp.WithArray("globs", mcp.WithStringItems(), mcp.Description("Repo paths")),
		mcp.WithArray("on", mcp.WithStringItems(), mcp.Description("Commands")),
		mcp.WithString("error", mcp.Description("Output text")),
		mcp.WithString("anchor", mcp.Description("Exact code")),
		mcp.WithString("replaces", mcp.Description("Note id")))
	return withHandler(tool, func(ctx context.Context, c *call, a ops.NoteInput) (*mcp.CallToolResult, error) {
		if err := c.enterCheckout(a.Globs); err != nil {
			return nil, err
		}
		// The end of input cancels calls that were only just read, and a note is worth finishing.
		noted, err := c.project.RecordNote(context.WithoutCancel(ctx), a)
		if err != nil {
			return nil, err
		}
		return mcp.NewToolResultText(c.text(notedText(noted))), nil
	})
}

func notedText(n ops.Noted) string {
	where := n.Ref() + ", for " + agenttext.Triggers(n.Entry)
	switch {
	case n.Replaced != nil:
		return "Replaced note " + where
	case !n.Existed:
		return "Kept as note " + where
	}
	again := `To supersede it, call stet_note again with replaces: "` + n.ID + `"`
	return "Already kept as note " + where + ", so nothing was added (" + agenttext.NotesHeading + "):\n" +
		agenttext.AnchoredNote(n.Entry, n.Place) + "\n" + again
}
