package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"stet/internal/client"
	"stet/internal/plain"
	"stet/internal/question"
)

// Hints, for a tool that only reads and for one that only adds. Even stet_ask, which
// may load a page, is closed-world: headless Codex would otherwise refuse every question.
var (
	reads = mcp.WithToolAnnotation(mcp.ToolAnnotation{ReadOnlyHint: new(true), DestructiveHint: new(false), OpenWorldHint: new(false)})
	adds  = mcp.WithToolAnnotation(mcp.ToolAnnotation{ReadOnlyHint: new(false), DestructiveHint: new(false), OpenWorldHint: new(false)})
)

// withHandler joins a tool to what runs it. Failures are results, so that the model can act on them.
func withHandler[Args any](tool mcp.Tool, run func(context.Context, *call, Args) (*mcp.CallToolResult, error)) server.ServerTool {
	// Otherwise Claude Code hides the tool until the model searches for it.
	tool.Meta = &mcp.Meta{AdditionalFields: map[string]any{"anthropic/alwaysLoad": true}}
	return server.ServerTool{Tool: tool, Handler: func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var args Args
		var result *mcp.CallToolResult
		c := &call{resumed: req.Params.MultiRoundTripParams}
		if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
			c.client = client.TitleOf(session.GetClientInfo().Name)
		}
		if req.Params.Meta != nil {
			c.progressToken = req.Params.Meta.ProgressToken
			if who := req.Params.Meta.ClientInfo(); who != nil { // the newer protocol has no session
				c.client = client.TitleOf(who.Name)
			}
		}
		err := bind(tool, req.Params.Arguments, &args)
		if err == nil {
			err = c.open(startDir())
		}
		if err == nil && req.Params.Meta != nil {
			err = c.followCaller(req.Params.Meta.AdditionalFields["claudecode/toolUseId"])
		}
		if err == nil {
			result, err = run(ctx, c, args)
		}
		if err != nil {
			return mcp.NewToolResultError(plain.Text(err.Error())), nil
		}
		return result, nil
	}}
}

// bind decodes a call's arguments. The library's validation cannot make an
// exception for wait_for_previous, which Gemini CLI adds to every call.
func bind(tool mcp.Tool, arguments, into any) error {
	given, ok := arguments.(map[string]any)
	if !ok && arguments != nil {
		return errors.New("the arguments must be an object")
	}
	given = maps.Clone(given)
	delete(given, "wait_for_previous")
	known := slices.Sorted(maps.Keys(tool.InputSchema.Properties))
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(known, name) {
			return fmt.Errorf("unknown argument %q; %s takes %s", plain.Clip(name, 60), tool.Name, cmp.Or(strings.Join(known, ", "), "none"))
		}
	}
	for _, name := range tool.InputSchema.Required {
		if given[name] == nil {
			return fmt.Errorf("%s needs the argument %q", tool.Name, name)
		}
	}
	data, err := json.Marshal(given)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			mismatch.Field = strings.ToLower(mismatch.Field) // the argument's name, not the Go field's
			return plain.JSONMismatch(mismatch)
		}
		return err
	}
	if key, found := question.UnknownKey(data, into); found {
		return fmt.Errorf("unknown key %s inside an argument of %s", plain.Clip(key, 60), tool.Name)
	}
	return nil
}
