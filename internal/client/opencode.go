package client

import (
	"os"
	"path/filepath"
	"strings"

	"stet/internal/jsonpick"
	"stet/internal/machinetext"
	"stet/internal/safefile"
	"stet/internal/shell"
)

// OpenCode has no hooks in its settings. Its events come from a plugin that wiring writes.
var OpenCode = &Client{
	Name: "opencode", MCPName: "opencode", Title: "OpenCode", Programs: []string{"opencode"}, Variable: "OPENCODE",
	Dialect: opencode{}, Events: opencodeEvents,
	Dir: ".opencode", ConfigDir: "opencode", UserFile: "opencode.json", PathVariables: []string{"OPENCODE_CONFIG_DIR", "OPENCODE_DB"},
	HookFiles: []string{".opencode/plugins/stet.js"}, ServerFile: "opencode.json", OtherServerFile: "opencode.jsonc",
	Format: Format{Comments: true, TrailingCommas: true},
	Switches: []Switch{
		{Key: "mcp.stet.enabled", When: "false", ServerOnly: true, Does: `turns the MCP server off with "enabled": false`, Fix: "take that setting out"},
	},
	footprint: opencodeFootprint,
	Limits: []string{
		noAsk,
		"notes arrive with a call's result, not before the call, and not with a call that fails",
		"after compaction the brief comes with the next result or prompt",
		`"opencode run" exits when the agent stops, so it gets no further turn to finish a step`,
		"started with --pure, OpenCode loads no plugin, and nothing is gated",
		noWake,
	},
}

func opencodeFootprint(s Settings, add func(string, ...string)) {
	if command := strings.Join(s.list("mcp.stet.command"), " "); command != "" {
		add("+", "server", command)
	}
}

type opencode struct{}

// A call that fails has no hook, only a change in the part of the message that holds it.
var opencodeEvents = []string{
	SessionStart: "session.created", UserPrompt: "chat.message", PreTool: "tool.execute.before", PostTool: "tool.execute.after",
	PreCompact: "session.compacted", Stop: "session.idle", ToolFailed: "message.part.updated", SessionEnd: "dispose",
}

const opencodeHarmless = "glob list lsp task todoread todowrite webfetch websearch codesearch skill invalid plan_enter plan_exit " +
	"list_mcp_resources list_mcp_resource_templates read_mcp_resource"

func (opencode) Decode(p jsonpick.Object, named Kind) (Event, error) {
	ev, err := baseEvent(p, "opencode", opencodeEvents, named)
	if err != nil {
		return ev, err
	}
	ev.LaunchDir, ev.PromptID, ev.LoadsAtStart = ev.Cwd, p.String("prompt_id"), opencodeLoads
	ev.Late, ev.Mute = true, ev.Kind != UserPrompt && ev.Kind != PostTool
	// The second of two plugins sees what the first has added, so their payloads differ.
	ev.Identity = strings.Join([]string{ev.Name, ev.Agent, ev.PromptID, ev.CallID}, "\n")
	ev.Typed = OpenCodeTyped(ev.Prompt)
	if ev.Agent != "" || p.Bool("expanded") { // from a parent, or a command's template
		ev.Typed = ""
	}
	if ev.Tool != "" {
		ev.Batch = p.String("reply_id")
		ev.Batches = ev.Batch != ""
		decodeOpenCodeCall(&ev, p.Object("tool_input"), p.Object("metadata"))
	}
	switch {
	case ev.Kind == SessionStart && ev.Agent != "":
		ev.Kind = SubagentStart
	case ev.Kind == Stop && ev.Agent != "", ev.Kind == ToolFailed && strings.HasPrefix(ev.Output(), "stet: "): // a denial comes back as a failure
		return Event{Client: ev.Client}, nil
	case ev.Kind == Stop: // a reply starts another turn, which is unwelcome after an error or an interruption
		ev.Mute = p.String("finish") != "stop" || p.Bool("exiting")
	}
	return ev, nil
}

func decodeOpenCodeCall(ev *Event, input, metadata jsonpick.Object) {
	path := opencodePath(input.String("filePath"), ev.Cwd)
	switch tool := ev.Tool; tool {
	case "bash":
		ev.Command, ev.Shell = input.String("command"), systemShell()
		if dir := input.String("workdir"); dir != "" {
			ev.Cwd = opencodePath(dir, ev.Cwd)
		}
		ev.Succeeded = string(metadata.Raw("exit")) == "0"
		if ev.Kind == PostTool && !ev.Succeeded {
			ev.Kind = ToolFailed
		}
	case "read":
		ev.reads(path)
	case "grep":
		ev.reads(opencodePath(input.String("path"), ev.Cwd))
	case "write":
		ev.writes(path, func() *shell.Text { return &shell.Text{Whole: input.String("content")} })
	case "edit":
		ev.writes(path, func() *shell.Text {
			edit := shell.Edit{Old: input.String("oldString"), New: input.String("newString"), All: input.Bool("replaceAll")}
			if edit.Old == "" {
				return &shell.Text{Whole: edit.New}
			}
			return &shell.Text{Edits: []shell.Edit{edit}}
		})
	case "apply_patch":
		ev.Does = shell.ReadPatch(input.String("patchText"), shell.Env{Dir: ev.Cwd, IsDir: safefile.IsDir})
	case "question":
		ev.Questions = OpenCodeQuestions(input, metadata)
	default: // an MCP tool is named SERVER_TOOL, with nothing to tell it from a plugin's
		if _, name, own := strings.Cut(tool, "stet_stet_"); own {
			ev.OwnTool = name
			return
		}
		if server, name, ok := strings.Cut(tool, "_"); ok && strings.Contains(server, "-") { // a tool has one kind of separator
			tool = name
		}
		ev.callsOther(opencodeHarmless)
		if ev.Does.Opaque {
			ev.Does = foreignCall(tool, input, ev.Cwd)
		}
	}
}

// opencodePath finds a file as the client's tools do, to which "~" is an ordinary name.
func opencodePath(path, dir string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func opencodeLoads(string) []string {
	if os.Getenv("OPENCODE_DISABLE_PROJECT_CONFIG") != "" {
		return nil
	}
	return []string{"AGENTS.md"}
}

// OpenCodeTyped returns what the person typed of a prompt, without the quotes that "opencode run" puts around an argument.
func OpenCodeTyped(prompt string) string {
	inner, opens := strings.CutPrefix(prompt, `"`)
	inner, closes := strings.CutSuffix(inner, `"`)
	if opens && closes && strings.Count(inner, `"`) == strings.Count(inner, `\"`) {
		prompt = strings.ReplaceAll(inner, `\"`, `"`)
	}
	return machinetext.Typed("opencode", prompt)
}

// OpenCodeQuestions reads a call to the question tool, and its metadata if it has ended.
func OpenCodeQuestions(input, metadata jsonpick.Object) (questions []Question) {
	answers := metadata.Items("answers")
	for i, q := range input.Objects("questions") {
		question := Question{Text: q.String("question")}
		if i < len(answers) {
			question.Answer = strings.Join(jsonpick.Strings(answers[i]), ", ")
		}
		questions = append(questions, question)
	}
	return questions
}

// Encode writes what the plugin reads.
func (opencode) Encode(_ Event, r Reply) []byte {
	var out jsonpick.Writer
	out.String("deny", r.Denial)
	out.String("context", r.Context)
	out.String("notice", r.Notice)
	return out.Line()
}
