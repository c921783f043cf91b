package client

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"stet/internal/jsonpick"
	"stet/internal/safefile"
	"stet/internal/shell"
)

// Copilot is GitHub Copilot CLI. It also runs the hooks in Claude Code's settings and plugins.
var Copilot = &Client{
	Name: "copilot", MCPName: "copilot-cli", Title: "Copilot CLI", Programs: []string{"copilot"}, Variable: "COPILOT_AGENT_SESSION_ID",
	Dialect: copilot{}, Events: copilotEvents,
	Instructions: Instructions{File: ".github/copilot-instructions.md", Dir: ".github/instructions", Hookless: true},
	Dir:          ".copilot", DirVariable: "COPILOT_HOME", UserFile: "settings.json", UserFileCommas: true,
	HookFiles: []string{".github/hooks/stet.json"}, ServerFile: ".github/mcp.json", UserServerFile: "mcp-config.json",
	FirstServerFile: ".mcp.json",
	SwitchFiles:     []string{".github/copilot/settings.local.json", ".github/copilot/settings.json", ClaudeLocal, ClaudeShared},
	Trust:           Trust{File: "config.json", Key: "trustedFolders", Variable: "COPILOT_ALLOW_ALL"},
	Borrows:         Borrowing{From: "claude", Misses: "its calls to MCP servers, whose writes are then not gated"},
	Format:          Format{Flat: true}, Version: 1, HooksAtTopOnly: true, OneSecond: 1, BlocksOnFailure: true,
	Switches: []Switch{
		{Key: "disableAllHooks", When: "true", Does: `turns every hook off with "disableAllHooks"`, Fix: "take that setting out"},
		{Key: "disabledMcpServers", Lists: []string{"stet"}, ServerOnly: true, Does: `turns the MCP server off with "disabledMcpServers"`, Fix: "take stet out of that list"},
	},
	Limits: []string{
		"notes arrive with a call's result, not before the call",
		"stet's notices to you are not shown; see: stet status",
		noWake,
	},
}

type copilot struct{}

// Copilot has two names for each event, and a form of payload for each name. These
// are Claude Code's, so an event is the same whichever file's hook gets it.
// SubagentStart is of no use: a subagent's prompt follows, and can carry the brief.
var copilotEvents = []string{
	SessionStart: "SessionStart", UserPrompt: "UserPromptSubmit", PreTool: "PreToolUse", PostTool: "PostToolUse",
	PreCompact: "PreCompact", Stop: "Stop", ToolFailed: "PostToolUseFailure", SessionEnd: "SessionEnd",
}

// copilotHarmless is [claudeHarmless] for Copilot CLI.
const copilotHarmless = "Agent Glob Grep rg WebFetch WebSearch TodoWrite skill sql session_store_sql report_intent " +
	"list_bash stop_bash list_powershell stop_powershell read_agent list_agents write_agent fetch_copilot_cli_documentation"

// isFromCopilot reports a payload from Copilot. The variable alone would also be set in a Claude Code that it started.
func isFromCopilot(p jsonpick.Object) bool {
	return p.Raw("timestamp") != nil && os.Getenv("COPILOT_CLI") != ""
}

func (copilot) Decode(p jsonpick.Object, named Kind) (Event, error) {
	if p.Raw("agentName") != nil { // a subagent's start, which has no name
		return Event{Client: "copilot"}, nil
	}
	if p.Raw("sessionId") != nil {
		return Event{}, errors.New("its hook is listed under a name such as preToolUse, and not PreToolUse; run: stet copilot")
	}
	ev, err := baseEvent(p, "copilot", copilotEvents, named)
	if err != nil {
		return ev, err
	}
	ev.LaunchDir, ev.Late, ev.Batches = os.Getenv("COPILOT_PROJECT_DIR"), true, true
	ev.CanAsk = true // also when it allows every tool; with nobody there, it denies
	if stamp := p.String("timestamp"); stamp != "" {
		ev.Identity, ev.Stamped = strings.Join([]string{ev.Name, ev.Agent, stamp, ev.Prompt, ev.Tool, string(ev.Input)}, "\n"), true
	}
	if ev.Agent == "" {
		ev.LoadsAtStart = func(string) []string { return []string{"AGENTS.md"} }
	} else { // a subagent has a session of its own, and its parent wrote its prompt
		ev.Session, ev.Typed = cmp.Or(p.String("parent_agent_id"), ev.Session), ""
	}
	switch ev.Kind {
	case UserPrompt: // the reply reaches the agent
	case PreTool: // context from here would be lost on resuming
		ev.Mute = true
		ev.Batch = p.String("timestamp") // the calls of one reply share it
	case PostTool:
		ev.Result = p.Object("tool_result").Raw("text_result_for_llm")
	case ToolFailed:
		ev.Result = p.Raw("error")
	case Stop:
		if ev.Agent != "" { // a reply would not reach the subagent, and the turn goes on
			ev.Kind = UnknownEvent
		}
	default: // a session's start may run beside its first prompt, which brings the brief
		ev.Mute = true
	}
	decodeCopilotCall(&ev, p)
	if ev.Kind == PostTool && ev.Command != "" {
		status, ended := copilotStatus(ev.Output())
		ev.Succeeded = ended && status == "0"
		if ended && !ev.Succeeded {
			ev.Kind = ToolFailed
		}
	}
	return ev, nil
}

// decodeCopilotCall reads Copilot's arguments, which come under Claude Code's names for the tools.
func decodeCopilotCall(ev *Event, p jsonpick.Object) {
	input := p.Object("tool_input")
	path := input.String("path")
	switch tool := ev.Tool; {
	case tool == "Bash" || strings.EqualFold(tool, "PowerShell"):
		ev.Command, ev.Shell = input.String("command"), shell.PowerShell
		ev.Does.Background = input.String("mode") == "async" || input.Bool("detach")
		if tool == "Bash" {
			ev.Shell = systemShell()
		}
	case tool == "AskUserQuestion":
		ev.Questions = CopilotQuestions(input, ev.Output())
	case tool == "Read":
		ev.reads(path)
	case tool == "Edit" && path == "": // apply_patch, whose input is the patch itself
		ev.Does = shell.ReadPatch(cmp.Or(p.String("tool_input"), input.String("input")), shell.Env{Dir: ev.Cwd, IsDir: safefile.IsDir})
	case tool == "Edit":
		ev.writes(path, func() *shell.Text {
			return &shell.Text{Edits: []shell.Edit{{Old: input.String("old_str"), New: input.String("new_str")}}}
		})
	case tool == "Write" && path != "":
		ev.writes(path, func() *shell.Text { return &shell.Text{Whole: input.String("file_text")} })
	case strings.Contains(tool, "stet-stet_"):
		ev.callsServer(tool[strings.LastIndex(tool, "-")+1:], true, input)
	case strings.Contains(tool, "-"):
		ev.callsServer(copilotServerTool(tool), false, input)
	default:
		ev.callsOther(copilotHarmless)
	}
}

// copilotServerTool takes the server off SERVER-TOOL. Either may have hyphens, but a tool with underscores has none.
func copilotServerTool(name string) string {
	if last := name[strings.LastIndex(name, "-")+1:]; strings.Contains(last, "_") {
		return last
	}
	return name[strings.Index(name, "-")+1:]
}

// CopilotQuestions reads a call to ask_user, which is a form, and its output if it has ended.
func CopilotQuestions(input jsonpick.Object, output string) (questions []Question) {
	answers, answered := strings.CutPrefix(output, "User responded: ")
	if !answered {
		answers = ""
	}
	fields := input.Object("requestedSchema").Object("properties")
	keys := fields.Keys()
	for _, key := range keys {
		q, field := Question{input.String("message"), answers}, fields.Object(key)
		if len(keys) > 1 { // they come as "key=answer, key=answer"
			q.Text += " " + cmp.Or(field.String("title"), key)
			_, q.Answer, _ = strings.Cut(", "+answers, ", "+key+"=")
			for _, other := range keys {
				q.Answer, _, _ = strings.Cut(q.Answer, ", "+other+"=")
			}
		}
		for _, option := range field.Objects("oneOf") { // the person saw its title
			if q.Answer != "" && option.String("const") == q.Answer {
				q.Answer = option.String("title")
				break
			}
		}
		questions = append(questions, q)
	}
	return questions
}

// copilotStatus reads the line that the client puts after a command's output. One that still runs has another.
func copilotStatus(output string) (status string, ended bool) {
	last := output[strings.LastIndexByte(output, '\n')+1:]
	_, status, ended = strings.Cut(last, " completed with exit code ")
	return strings.TrimSuffix(status, ">"), ended && strings.HasPrefix(last, "<shellId: ")
}

// Encode has no place for a notice.
func (copilot) Encode(ev Event, r Reply) []byte {
	var out jsonpick.Writer
	switch {
	case r.Denial != "":
		out.String("permissionDecision", "deny")
		out.String("permissionDecisionReason", r.Denial)
	case r.Ask != "":
		out.String("permissionDecision", "ask")
		out.String("permissionDecisionReason", r.Ask)
	case r.Context != "" && ev.Kind == Stop: // the reason is the next prompt
		out.String("decision", "block")
		out.String("reason", r.Context)
	default:
		out.String("additionalContext", r.Context)
	}
	return out.Line()
}
