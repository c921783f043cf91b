package mcpserver

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"stet/canon"
	"stet/internal/notify"
	"stet/internal/ops"
)

func (s *service) proposeTool() server.ServerTool {
	type args struct {
		Text, Forbid string
		Globs        []string
	}
	tool := mcp.NewTool("stet_propose", adds,
		mcp.WithDescription("Suggest a rule for the person to accept."),
		mcp.WithString("text", mcp.Required()),
		mcp.WithArray("globs", mcp.WithStringItems()),
		mcp.WithString("forbid", mcp.Description("Line regex")))
	return handle(tool, func(ctx context.Context, c *call, a args) (*mcp.CallToolResult, error) {
		if err := c.enterCheckout(a.Globs); err != nil {
			return nil, err
		}
		c.project.Mention = notify.Mention
		proposed, err := c.project.Propose(context.WithoutCancel(ctx), ops.Suggestion{Text: a.Text, Globs: a.Globs, Check: canon.Check{Forbid: a.Forbid}})
		if err != nil {
			return nil, err
		}
		return s.structuredResult(ctx, c, proposed.Outcome, proposed.Summary, proposed.Summary), nil
	})
}
