package mcpserver

import (
	"cmp"
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"stet/canon"
	"stet/internal/intake"
)

func (s *service) askTool() server.ServerTool {
	type args struct {
		Question                    string
		Options, URLs, Images, Code []string
		Variants                    []canon.Variant
		Globs, Tags                 []string
		Wait                        bool
	}
	list := func(name, description string) mcp.ToolOption {
		return mcp.WithArray(name, mcp.WithStringItems(), mcp.Description(description))
	}
	text := map[string]any{"type": "string"}
	tool := mcp.NewTool("stet_ask", adds,
		mcp.WithDescription("Put a choice of taste to the person, who judges blind: hint at no favourite. "+
			"Give up to 8 real variants in one of options, urls, images, code or variants."),
		mcp.WithString("question", mcp.Required()),
		list("options", "Texts"),
		list("urls", "http(s), or HTML files"),
		list("images", "File paths"),
		list("code", "File paths"),
		mcp.WithArray("variants", mcp.Items(objectSchema(map[string]any{
			"label": map[string]any{"type": "string", "description": "What it is; hidden until the verdict"},
			"blocks": map[string]any{"type": "array", "items": objectSchema(map[string]any{
				"kind": map[string]any{"type": "string", "enum": []string{"text", "code", "diff", "image", "audio", "url"}},
				"text": text, "src": text, "href": text, "lang": text, "title": text, "view": text, "path": text,
			})},
		}))),
		list("globs", "Paths that must wait for the verdict, from the repo root"),
		mcp.WithArray("tags", mcp.WithStringItems()),
		mcp.WithBoolean("wait", mcp.Description("Go on as stet_await")))
	return handle(tool, func(ctx context.Context, c *call, a args) (*mcp.CallToolResult, error) {
		if err := c.enterCheckout(a.Globs); err != nil {
			return nil, err
		}
		asked, err := c.project.Ask(context.WithoutCancel(ctx), intake.Request{
			Question: a.Question, Options: a.Options, URLs: a.URLs, Images: a.Images, Code: a.Code,
			Variants: a.Variants, Globs: a.Globs, Tags: a.Tags, Dir: cmp.Or(c.dir, startDir()),
		})
		if err != nil {
			return nil, err
		}
		out := canon.Outcome{ID: asked.ID, Status: canon.Pending}
		if a.Wait {
			if out, err = s.wait(ctx, c, asked.ID, longestWait); err != nil {
				return nil, err
			}
		}
		return s.outcomeResult(ctx, c, out, asked.Summary()), nil
	})
}

func objectSchema(properties map[string]any) map[string]any {
	return map[string]any{"type": "object", "properties": properties}
}
