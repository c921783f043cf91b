package mcpserver

import (
	"context"
	"maps"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"stet/internal/field"
	"stet/internal/notify"
	"stet/internal/ops"
)

func (s *service) proposeTool() server.ServerTool {
	type args struct {
		Text, Quote string
		Globs       []string
		field.Set
	}
	tool := mcp.NewTool("stet_propose", adds,
		mcp.WithDescription("Offer a rule when the person corrects you or states a standing wish."),
		mcp.WithString("text", mcp.Required()),
		mcp.WithString("quote", mcp.Description("The person's exact words")),
		mcp.WithArray("globs", mcp.WithStringItems()))
	var unlisted []string // taken, but not worth their tokens in each session
	for _, f := range field.All {
		if f.Role != field.Term || f.Key == "unless_file" {
			unlisted = append(unlisted, f.Key)
		}
		var about []mcp.PropertyOption
		if f.Hint != "" {
			about = append(about, mcp.Description(f.Hint))
		}
		switch f.Kind() {
		case field.Text:
			mcp.WithString(f.Key, about...)(&tool)
		case field.Choice:
			mcp.WithString(f.Key, append(about, mcp.Enum(f.Choices...))...)(&tool)
		case field.List:
			mcp.WithArray(f.Key, append(about, mcp.WithStringItems())...)(&tool)
		case field.Switch:
			mcp.WithBoolean(f.Key, about...)(&tool)
		}
	}
	served := withHandler(tool, func(ctx context.Context, c *call, a args) (*mcp.CallToolResult, error) {
		if c.resumed.RequestState != "" {
			return s.resumeForm(ctx, c)
		}
		if err := c.enterCheckout(a.Globs); err != nil {
			return nil, err
		}
		c.project.NotifyProposal = notify.Mention
		proposed, err := c.project.Propose(context.WithoutCancel(ctx), ops.Suggestion{Text: a.Text, Globs: a.Globs, Fields: a.Set, Quote: a.Quote})
		if err != nil {
			return nil, err
		}
		if proposed.Quote != nil {
			return s.offerForm(ctx, c, &form{ID: proposed.Outcome.ID, Unsettled: proposed.Summary}, *proposed.Quote)
		}
		return s.structuredResult(ctx, c, c.project.Verdict(proposed.Outcome), proposed.Summary, proposed.Summary), nil
	})
	served.Tool.InputSchema.Properties = maps.Clone(tool.InputSchema.Properties)
	for _, key := range unlisted {
		delete(served.Tool.InputSchema.Properties, key)
	}
	return served
}
