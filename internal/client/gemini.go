package client

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"stet/internal/jsonpick"
	"stet/internal/safefile"
	"stet/internal/shell"
)

// Gemini is Gemini CLI.
var Gemini = &Client{
	Name: "gemini", MCPName: "gemini-cli-mcp-client", Title: "Gemini CLI", Programs: []string{"gemini"}, Variable: "GEMINI_CLI",
	Dialect: gemini{}, Events: geminiEvents, QuestionTool: "ask_user",
	Tools: "write_file|replace|run_shell_command|mcp_.*|discovered_tool_.*", // a read is answered afterwards
	Dir:   ".gemini", HomeVariable: "GEMINI_CLI_HOME", UserFile: "settings.json",
	HookFiles: []string{".gemini/settings.json"}, ServerFile: ".gemini/settings.json",
	Format: Format{Comments: true}, OneSecond: 1000, BlocksOnFailure: true, ShowsNotices: true,
	Switches: []Switch{
		{Key: "hooksConfig.enabled", When: "false", Does: `turns every hook off with "hooksConfig.enabled"`, Fix: "set it to true"},
		{Key: "hooksConfig.disabled", ListsHooks: true, Does: `turns stet's hook off in "hooksConfig.disabled"`, Fix: "take it out of that list"},
		{Key: "mcp.excluded", Lists: []string{"stet"}, ServerOnly: true, Does: `turns the MCP server off in "mcp.excluded"`, Fix: `take "stet" out of that list`},
	},
	Limits: []string{
		RootOnly,
		noAsk,
		"notes arrive with a call's result, not before the call",
		"a subagent, or a context after compaction, gets the brief only with the first call that succeeds",
		"AGENTS.md is not read by default, so rules arrive only through the hooks",
		noWake,
	},
}

type gemini struct{}

// PreCompress is of no use: it comes before every request, a subagent's too.
var geminiEvents = []string{
	SessionStart: "SessionStart", UserPrompt: "BeforeAgent", PreTool: "BeforeTool", PostTool: "AfterTool",
	Stop: "AfterAgent", SessionEnd: "SessionEnd",
}

const geminiHarmless = "glob grep_search search_file_content list_directory web_fetch google_web_search write_todos activate_skill " +
	"invoke_agent complete_task enter_plan_mode exit_plan_mode get_internal_docs update_topic list_mcp_resources read_mcp_resource"

func (gemini) Decode(p jsonpick.Object, named Kind) (Event, error) {
	ev, err := baseEvent(p, "gemini", geminiEvents, named)
	if err != nil {
		return ev, err
	}
	ev.LaunchDir, ev.Late = ev.Cwd, true
	ev.LoadsAtStart = func(string) []string { return []string{"GEMINI.md"} }
	switch ev.Kind {
	case UserPrompt: // the reply reaches the agent
	case PostTool:
		decodeGeminiResult(&ev, p.Object("tool_response"))
	case Stop:
		ev.Mute = p.Bool("stop_hook_active")
	default: // context at a session's start would make the client drop the prompt on resuming
		ev.Mute = true
	}
	decodeGeminiCall(&ev, p.Object("tool_input"), p.Object("mcp_context"))
	if ev.Tool != "" || ev.Kind == UserPrompt {
		readGeminiChats(&ev, p.String("transcript_path"))
	}
	return ev, nil
}

func decodeGeminiResult(ev *Event, response jsonpick.Object) {
	ev.Result = response.Raw("llmContent")
	if strings.HasPrefix(ev.Tool, "mcp_") {
		ev.Result = response.Raw("returnDisplay") // the same text, with no tags around it
	}
	switch {
	case response.Object("error").Raw("message") != nil: // the model gets the error alone
		ev.Kind, ev.Mute = ToolFailed, true
	case ev.Tool == "complete_task": // a subagent's last word
		ev.Mute = true
	case ev.Tool == "run_shell_command":
		if output := ev.Output(); strings.Contains(output[max(0, len(output)-200):], "\nExit Code: ") {
			ev.Kind = ToolFailed
		} else { // a command that was cancelled or moved to the background has other words first
			ev.Succeeded = strings.HasPrefix(strings.TrimPrefix(output, "<untrusted_context>\n"), "Output: ") &&
				!strings.Contains(output[max(0, len(output)-200):], "\nSignal: ")
		}
	}
}

func decodeGeminiCall(ev *Event, input, server jsonpick.Object) {
	path := geminiPath(input.String("file_path"), ev.Cwd)
	switch tool := ev.Tool; {
	case strings.HasPrefix(tool, "mcp_"):
		name, own := strings.CutPrefix(tool, "mcp_stet_")
		ev.callsServer(cmp.Or(server.String("tool_name"), name), own || strings.HasSuffix(server.String("server_name"), "stet"), input)
	case tool == "run_shell_command":
		ev.Command, ev.Shell, ev.Does.Background = input.String("command"), systemShell(), input.Bool("is_background")
		ev.Cwd = geminiResolve(input.String("dir_path"), ev.Cwd)
	case tool == "ask_user":
		ev.Questions = GeminiQuestions(input, ev.Output())
	case tool == "read_file":
		ev.reads(path)
	case tool == "read_many_files":
		for _, pattern := range jsonpick.Strings(input.Raw("include")) {
			ev.Does.ReadGlobs = append(ev.Does.ReadGlobs, geminiResolve(pattern, ev.Cwd))
		}
	case tool == "write_file":
		ev.writes(path, func() *shell.Text { return &shell.Text{Whole: input.String("content")} })
	case tool == "replace":
		edit := shell.Edit{Old: input.String("old_string"), All: input.Bool("allow_multiple")}
		ev.writes(path, func() *shell.Text {
			edit.New = input.String("new_string")
			return &shell.Text{Edits: []shell.Edit{edit}}
		})
		// The client would look through the tree for a file whose path ends so.
		ev.Guessed = edit.Old != "" && path != "" && !filepath.IsAbs(input.String("file_path")) && !safefile.Exists(path)
	default:
		ev.callsOther(geminiHarmless)
	}
}

// GeminiQuestions reads a call to ask_user, and its output if it has ended.
func GeminiQuestions(input jsonpick.Object, output string) (questions []Question) {
	result, _ := jsonpick.Parse([]byte(output))
	for i, q := range input.Objects("questions") {
		questions = append(questions, Question{q.String("question"), result.Object("answers").String(strconv.Itoa(i))})
	}
	return questions
}

// geminiPath finds a file as the client's tools do: they forgive a leading @, and undo %-escapes.
func geminiPath(path, dir string) string {
	path = strings.ReplaceAll(path, "\x00", "")
	if path == "" {
		return ""
	}
	if rest, marked := strings.CutPrefix(path, "@"); marked && !safefile.Exists(geminiResolve(path, dir)) {
		if first, _, _ := strings.Cut(filepath.ToSlash(rest), "/"); first == "" || !safefile.Exists(geminiResolve("@"+first, dir)) {
			path = cmp.Or(strings.TrimLeft(rest, `/\`), path)
		}
	}
	path = geminiResolve(path, dir)
	pieces := strings.Split(path, "%")
	for i, piece := range pieces[1:] {
		b, err := strconv.ParseUint(piece[:min(len(piece), 2)], 16, 8)
		if err != nil || len(piece) < 2 {
			return path
		}
		pieces[i+1] = string([]byte{byte(b)}) + piece[2:]
	}
	return filepath.Clean(strings.Join(pieces, ""))
}

// geminiResolve is [Absolute] by the client's rules: ".." cancels the name before it, even a link, and "~" is an ordinary name.
func geminiResolve(path, dir string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func (gemini) Encode(ev Event, r Reply) []byte {
	var out jsonpick.Writer
	switch {
	case r.Denial != "", r.Context != "" && ev.Kind == Stop: // there the reason is the next prompt
		out.String("decision", "deny")
		out.String("reason", r.Denial+r.Context)
	case r.Context != "":
		var specific jsonpick.Writer
		specific.String("hookEventName", ev.Name)
		specific.String("additionalContext", r.Context)
		out.Object("hookSpecificOutput", specific)
	}
	out.String("systemMessage", r.Notice)
	return out.Line()
}
