package mcpserver

import (
	"context"
	"errors"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func (s *service) awaitTool() server.ServerTool {
	type args struct {
		ID            string `json:"id"`
		Choice, Quote string
		Seconds       *float64 `json:"timeout_seconds"`
	}
	tool := mcp.NewTool("stet_await", reads,
		mcp.WithDescription("Wait up to 100s for a verdict, or relay one given in chat."),
		mcp.WithString("id", mcp.Required()),
		mcp.WithString("choice", mcp.Description("Variant name or text")),
		mcp.WithString("quote"),
		mcp.WithNumber("timeout_seconds"))
	return withHandler(tool, func(ctx context.Context, c *call, a args) (*mcp.CallToolResult, error) {
		if c.resumed.RequestState != "" {
			return s.resumeForm(ctx, c)
		} else if a.Choice+a.Quote != "" {
			relayed, err := c.project.Relay(a.ID, a.Choice, a.Quote)
			if err != nil {
				return nil, err
			}
			return s.offerForm(ctx, c, &form{ID: relayed.ID, Unsettled: relayed.Summary, Relay: &relayed.Relay}, relayed.Quote)
		}
		limit := longestWait
		if a.Seconds != nil {
			if *a.Seconds < 0 {
				return nil, errors.New("timeout_seconds must be 0 or more")
			}
			limit = time.Duration(min(*a.Seconds, longestWait.Seconds()) * float64(time.Second))
		}
		out, err := s.wait(ctx, c, a.ID, limit)
		if err != nil {
			return nil, err
		}
		return s.outcomeResult(ctx, c, out, ""), nil
	})
}
