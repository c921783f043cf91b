package mcpserver

import (
	"context"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"stet/internal/plain"
	"stet/internal/rulebook"
)

// rulesTool tells a client with no hooks what the hook would say before a write.
func (s *service) rulesTool() server.ServerTool {
	type args struct{ Path, Tag string }
	tool := mcp.NewTool("stet_rules", reads,
		mcp.WithDescription(rulesDescription),
		mcp.WithString("path"),
		mcp.WithString("tag"))
	return withHandler(tool, func(ctx context.Context, c *call, a args) (*mcp.CallToolResult, error) {
		rules, rulesErr := c.project.Rules(a.Path, a.Tag)
		claims, claimsErr := c.project.Claims(a.Path)
		claimed := claimsSection(claims, a.Path, claimsBudget, c.project.Typing())
		if err := errors.Join(rulesErr, claimsErr); err != nil {
			return mcp.NewToolResultError(c.text(plain.Text(err.Error()), claimed)), nil // a claim holds regardless
		}
		var noted string
		if a.Path != "" {
			if notes, err := c.project.Notes(ctx, a.Path, ""); err != nil {
				noted = "warning: " + plain.Line(err.Error())
			} else if len(notes) > 0 {
				noted = plain.Count(len(notes), "note") + " on this path: call stet_notes."
			}
		}
		s.out.flush() // so that a verdict in an earlier reply counts as heard
		listed := rulesSection(rules, a.Path, rulebook.Budget)
		news, included := verdictsSection(c.project, rulebook.NewShown(listed))
		text := c.text(claimed, news, listed, quotesSection(c.project.Quotes(a.Path)), noted)
		s.heardOnceSent(ctx, c, text, included...)
		return mcp.NewToolResultText(text), nil
	})
}
