package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"stet/canon"
	"stet/capture"
	"stet/internal/ops"
	"stet/internal/question"
	"stet/internal/question/shots"
)

func (s *service) askTool() server.ServerTool {
	type args struct {
		Question, Notes             string
		Options, URLs, Images, Code []string
		Variants                    []canon.Variant
		Globs, Tags, Views          []string
		Wait                        bool
	}
	list := func(name, description string) mcp.ToolOption {
		return mcp.WithArray(name, mcp.WithStringItems(), mcp.Description(description))
	}
	text := map[string]any{"type": "string"}
	tool := mcp.NewTool("stet_ask", adds,
		mcp.WithDescription("Have the person judge blind, only if a wrong guess means real rework. Hint at no favourite. Give up to 8 options, urls, images, code or variants."),
		mcp.WithString("question", mcp.Required()),
		mcp.WithString("notes", mcp.Description("Background")),
		mcp.WithArray("options", mcp.WithStringItems()),
		list("urls", "Or HTML files"),
		list("views", "Screenshot urls: desktop, mobile, name:WxH"),
		list("images", "Paths"),
		list("code", "Paths"),
		mcp.WithArray("variants", mcp.Items(objectSchema(map[string]any{
			"label": map[string]any{"type": "string", "description": "Hidden until judged"},
			"blocks": map[string]any{"type": "array", "items": objectSchema(map[string]any{
				"kind": map[string]any{"type": "string", "enum": []string{"text", "code", "diff", "image", "audio", "url"}},
				"text": text, "src": text, "href": text, "lang": text, "title": text, "view": text, "path": text,
			})},
		}))),
		list("globs", "Repo paths awaiting the verdict"),
		mcp.WithArray("tags", mcp.WithStringItems()),
		mcp.WithBoolean("wait"))
	return withHandler(tool, func(ctx context.Context, c *call, a args) (*mcp.CallToolResult, error) {
		if err := c.enterCheckout(a.Globs); err != nil {
			return nil, err
		}
		start := time.Now()
		asked, err := s.ask(ctx, c, a.Views, question.Request{
			Question: a.Question, Notes: a.Notes, Options: a.Options, URLs: a.URLs, Images: a.Images, Code: a.Code,
			Variants: a.Variants, Globs: a.Globs, Tags: a.Tags, Dir: cmp.Or(c.dir, startDir()),
		})
		if err != nil {
			return nil, err
		}
		out := canon.Outcome{ID: asked.ID, Status: canon.Pending}
		if a.Wait {
			if out, err = s.wait(ctx, c, asked.ID, max(longestWait-time.Since(start), 0).Round(time.Second)); err != nil {
				return nil, err
			}
		}
		return s.outcomeResult(ctx, c, out, asked.Summary()), nil
	})
}

// ask queues a question, as screenshots if it has views.
func (s *service) ask(ctx context.Context, c *call, views []string, req question.Request) (asked ops.Asked, err error) {
	if len(views) == 0 {
		return c.project.Ask(context.WithoutCancel(ctx), req)
	}
	opts := capture.Options{Settle: capture.DefaultSettle, Warn: func(warning string) { c.warnings = append(c.warnings, warning) }}
	if opts.Views, err = capture.ParseViews(views...); err != nil {
		return asked, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, longestWait, errors.New("the screenshots are taking too long: give fewer urls or views"))
	defer cancel()
	select {
	case browserSlots <- struct{}{}:
		defer func() { <-browserSlots }()
	case <-ctx.Done():
		return asked, context.Cause(ctx)
	}
	return shots.Ask(ctx, c.project, req, opts)
}

// browserSlots keeps a burst of calls from starting a browser each.
var browserSlots = make(chan struct{}, 2)

func objectSchema(properties map[string]any) map[string]any {
	return map[string]any{"type": "object", "properties": properties}
}
