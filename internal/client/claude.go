package client

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"stet/internal/edits"
	"stet/internal/jsonpick"
	"stet/internal/session"
	"stet/internal/shell"
)

// Claude is Claude Code. docs/reference/clients.md says what goes in which file.
var Claude = &Client{
	Name: "claude", Alias: "claude-code", MCPName: "claude-code", Title: "Claude Code", Programs: []string{"claude"}, Variable: "CLAUDECODE",
	Dialect: claude{}, Events: claudeEvents, Commands: claudeCommands,
	Tools:        "Write|Edit|MultiEdit|NotebookEdit|Read|NotebookRead|Bash|Monitor|PowerShell|mcp__.*",
	QuestionTool: "AskUserQuestion",
	Instructions: Instructions{File: "CLAUDE.md", Dir: ".claude/rules"},
	Dir:          ".claude", DirVariable: "CLAUDE_CONFIG_DIR", UserFile: "settings.json",
	HookFiles: []string{ClaudeLocal, ClaudeShared}, ServerFile: ".mcp.json", HomeServerFile: ".claude.json", OneSecond: 1,
	Switches: []Switch{
		{Key: "disableAllHooks", When: "true", Does: `turns every hook off with "disableAllHooks"`, Fix: `take out "disableAllHooks", or set it to false in ` + ClaudeLocal},
		{Key: "disabledMcpjsonServers", Lists: []string{"stet"}, ServerOnly: true, Does: `turns the MCP server off in "disabledMcpjsonServers"`, Fix: `take "stet" out of that list`},
		{Key: "permissions.deny", Lists: []string{"mcp__stet", "mcp__stet__*"}, ServerOnly: true, Does: `forbids stet's tools in "permissions.deny"`, Fix: `take "mcp__stet" out of that list`},
	},
	footprint: claudeFootprint,
}

// Claude Code's settings in a project: the person's own, and the team's.
const (
	ClaudeLocal  = ".claude/settings.local.json"
	ClaudeShared = ".claude/settings.json"
)

func claudeFootprint(s Settings, add func(string, ...string)) {
	if slices.Contains(s.list("enabledMcpjsonServers"), "stet") {
		add("+", "enabled")
	}
	plugins := s.top.Object("enabledPlugins")
	for _, name := range plugins.Keys() {
		if ours := strings.HasPrefix(name, "stet@"); ours && plugins.Bool(name) {
			add("+", name)
		} else if ours {
			add("-", name)
		}
	}
}

type claude struct{}

var claudeEvents = []string{
	SessionStart: "SessionStart", SubagentStart: "SubagentStart", UserPrompt: "UserPromptSubmit",
	PreTool: "PreToolUse", PostTool: "PostToolUse", BatchEnd: "PostToolBatch",
	PreCompact: "PreCompact", PostCompact: "PostCompact", Stop: "Stop",
	ToolFailed: "PostToolUseFailure", Expansion: "UserPromptExpansion", SessionEnd: "SessionEnd",
	ConfigChange: "ConfigChange", InstructionsLoaded: "InstructionsLoaded",
}

var (
	claudeReaders = []string{"Read", "NotebookRead"}
	claudeWriters = []string{"Write", "Edit", "MultiEdit", "NotebookEdit"}
)

// claudeHarmless lists the tools that write no file. Starting a subagent is one, since the hook sees the subagent's own calls.
const claudeHarmless = "Agent Task Glob LS LSP WebFetch WebSearch ToolSearch Skill TodoWrite TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop " +
	"BashOutput KillShell EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree CronList CronDelete SendMessage ListMcpResourcesTool ReadMcpResourceTool"

func (claude) Decode(p jsonpick.Object, named Kind) (Event, error) {
	if isFromCursor(p) {
		return viaClaudeHooks(p, named)
	}
	if isFromCopilot(p) {
		return copilot{}.Decode(p, named)
	}
	ev, err := baseEvent(p, "claude", claudeEvents, named)
	if err != nil {
		return ev, err
	}
	ev.LaunchDir, ev.PromptID = os.Getenv("CLAUDE_PROJECT_DIR"), p.String("prompt_id")
	ev.Slash, ev.SlashArgs, ev.SlashFrom = p.String("command_name"), p.String("command_args"), p.String("command_source")
	ev.SettingsChanged = ev.Kind == ConfigChange && strings.HasSuffix(p.String("source"), "_settings")
	ev.Attended = os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "1"
	byClient := startedByClaude()
	// The Node tool's wiring names the event, and has no PostToolBatch.
	ev.Batches = byClient && named == UnknownEvent
	ev.ClientPID, _ = strconv.Atoi(os.Getenv("CLAUDE_PID"))
	mode := p.String("permission_mode")
	ev.CanAsk = mode != "bypassPermissions" && mode != "dontAsk"
	for _, cron := range p.Objects("session_crons") {
		ev.Scheduled = append(ev.Scheduled, cron.String("prompt"))
	}
	if ev.Kind == ToolFailed {
		ev.Result, ev.Interrupted = p.Raw("error"), p.Bool("is_interrupt")
	}
	ev.Took, _ = time.ParseDuration(string(p.Raw("duration_ms")) + "ms")
	decodeClaudeCall(&ev, p.Object("tool_input"))
	if ev.Kind == PostTool && ev.Command != "" {
		// This event also comes for a command that moved to the background, and for a status 1 that the client takes for grep's "no match".
		result := p.Object("tool_response")
		ev.Succeeded = !result.Bool("interrupted") && result.String("backgroundTaskId")+result.String("returnCodeInterpretation") == ""
	}
	ev.ResultLimit = 30_000
	describeClaudeLoads(&ev, p, byClient)
	if byClient {
		// Two events may share an identity, provided that every hook gets both of them.
		ev.Identity = strings.Join([]string{
			ev.Name, ev.Agent, ev.PromptID, ev.CallID, p.String("source"), ev.LoadedFile, session.Digest(p.Raw("tool_calls")),
		}, "\n")
	}
	return ev, nil
}

func decodeClaudeCall(ev *Event, input jsonpick.Object) {
	path := cmp.Or(input.String("file_path"), input.String("notebook_path"), input.String("path"))
	switch tool := ev.Tool; {
	case tool == "Bash" || tool == "Monitor":
		ev.Command, ev.Does.Background = input.String("command"), tool == "Monitor" || input.Bool("run_in_background")
	case tool == "PowerShell":
		ev.Command, ev.Shell, ev.Does.Background = input.String("command"), shell.PowerShell, input.Bool("run_in_background")
	case tool == "CronCreate" || tool == "ScheduleWakeup":
		ev.Scheduled = []string{input.String("prompt")}
	case strings.HasPrefix(tool, "mcp__"):
		ev.callsServer(tool[strings.LastIndex(tool, "__")+2:], strings.Contains(tool, "stet__stet_"), input)
	case tool == "AskUserQuestion":
		result, _ := jsonpick.Parse(ev.Result) // the input may hold answers that the model made up
		for _, q := range input.Objects("questions") {
			text := q.String("question")
			ev.Questions = append(ev.Questions, Question{text, strings.Join(jsonpick.Strings(result.Object("answers").Raw(text)), ", ")})
		}
	case tool == "Grep": // a search of the whole project is too common to start the hook twice for
		ev.Unannounced = true
		ev.reads(path)
	case slices.Contains(claudeReaders, tool):
		ev.reads(path)
	case slices.Contains(claudeWriters, tool):
		ev.writes(path, func() *shell.Text { return claudeText(tool, input) })
	default:
		ev.callsOther(claudeHarmless)
	}
}

func claudeText(tool string, input jsonpick.Object) *shell.Text {
	switch tool {
	case "Write":
		return &shell.Text{Whole: input.String("content")}
	case "NotebookEdit":
		return &shell.Text{Apply: edits.Cell{ID: input.String("cell_id"), Mode: input.String("edit_mode"), New: input.String("new_source")}.Apply}
	}
	text := editsIn(input)
	if text != nil {
		text.Apply = func(before string) (string, bool) { return edits.Claude(before, text.Edits) }
	}
	return text
}

// editsIn reads a tool's one edit or its list of them, and returns nil if there is none.
func editsIn(input jsonpick.Object) *shell.Text {
	list := input.Objects("edits")
	if input.Raw("new_string") != nil || input.Raw("old_string") != nil {
		list = []jsonpick.Object{input}
	}
	if len(list) == 0 {
		return nil
	}
	var text shell.Text
	for _, e := range list {
		text.Edits = append(text.Edits, shell.Edit{Old: e.String("old_string"), New: e.String("new_string"), All: e.Bool("replace_all")})
	}
	return &text
}

func (claude) Encode(ev Event, r Reply) []byte {
	var out jsonpick.Writer
	if r.Denial != "" || r.Ask != "" || r.Context != "" {
		var specific jsonpick.Writer
		specific.String("hookEventName", ev.Name)
		if r.Denial != "" {
			specific.String("permissionDecision", "deny")
			specific.String("permissionDecisionReason", r.Denial)
		} else if r.Ask != "" {
			specific.String("permissionDecision", "ask")
			specific.String("permissionDecisionReason", r.Ask)
		}
		specific.String("additionalContext", r.Context)
		out.Object("hookSpecificOutput", specific)
	}
	if r.Block != "" {
		out.String("decision", "block")
		out.String("reason", r.Block)
	}
	out.String("systemMessage", r.Notice)
	out.String("terminalSequence", r.Terminal)
	return out.Line()
}
