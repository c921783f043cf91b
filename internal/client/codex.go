package client

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"stet/internal/jsonpick"
	"stet/internal/safefile"
	"stet/internal/shell"
)

// Codex is OpenAI's Codex CLI. Wiring sets no approval mode, since the hints on stet's tools already let it run them.
var Codex = &Client{
	Name: "codex", MCPName: "codex-mcp-client", Title: "Codex", Programs: []string{"codex"}, Variable: "CODEX_THREAD_ID",
	Dialect: codex{}, Events: codexEvents, Tools: "apply_patch|Bash|mcp__.*", QuestionTool: "request_user_input",
	Dir: ".codex", DirVariable: "CODEX_HOME", UserFile: "config.toml",
	HookFiles: []string{".codex/hooks.json"}, ServerFile: ".codex/config.toml",
	OneSecond: 1, EndTimeout: 3, TrustsByPosition: true, UsesMainCheckout: true, ShowsNotices: true,
	Switches: []Switch{
		{Key: "features.hooks", OldKey: "features.codex_hooks", When: "false", Does: "turns every hook off in [features]", Fix: "take that setting out"},
		{Key: "mcp_servers.stet.enabled", When: "false", ServerOnly: true, Does: `turns the MCP server off with "enabled = false"`, Fix: "take that setting out"},
	},
	footprint: codexFootprint,
	Limits: []string{
		noAsk,
		"files are read through the shell, so notes come only for a command that names the file",
		"when the model calls tools from a script, notes arrive after the whole script",
		noWake,
	},
}

// codexFootprint has the server, and the trust that the person has given to hooks.
func codexFootprint(s Settings, add func(string, ...string)) {
	for key, value := range s.toml {
		switch state := strings.HasPrefix(key, "hooks.state"); {
		case key == "mcp_servers.stet.command", state && strings.HasSuffix(key, ".trusted_hash"):
			add("+", key, value)
		case value == "false" && (state || strings.HasSuffix(key, "hooks")): // in a profile too
			add("-", key)
		}
	}
}

type codex struct{}

var codexEvents = []string{
	SessionStart: "SessionStart", SubagentStart: "SubagentStart", UserPrompt: "UserPromptSubmit",
	PreTool: "PreToolUse", PostTool: "PostToolUse", PreCompact: "PreCompact", Stop: "Stop", SessionEnd: "SessionEnd",
}

const codexHarmless = "update_plan view_image web_search tool_search spawn_agent send_input wait_agent close_agent resume_agent " +
	"list_mcp_resources list_mcp_resource_templates read_mcp_resource"

func (codex) Decode(p jsonpick.Object, named Kind) (Event, error) {
	ev, err := baseEvent(p, "codex", codexEvents, named)
	if err != nil {
		return ev, err
	}
	ev.LaunchDir, ev.PromptID = native(p.String("workspace_cwd")), p.String("turn_id")
	if ev.Agent != "" { // its parent wrote the prompt
		ev.Typed = ""
	}
	ev.NoStatus, ev.Batches, ev.LoadsAtStart = true, true, codexLoads
	ev.StatusOf = func(call string) (bool, bool) { return codexStatus(p.String("transcript_path"), call) }
	if ev.Tool == "" {
		return ev, nil
	}

	var calls []byte
	ev.Batch, calls = codexBatch(p.String("transcript_path"))
	// In the model's script a denial is an exception. The script may catch it, and of several at once it sees only the first.
	ev.mayHideDenial = bytes.Contains(calls, []byte("catch")) || bytes.Contains(calls, []byte("Promise."))

	// A patch in a heredoc comes as a shell call and then as a patch, and only the patch has a result.
	if shellCall := p.String("parent_tool_use_id"); shellCall != "" && ev.Tool == "apply_patch" {
		ev.CallID, ev.Batches = shellCall, ev.Batch != ""
	}
	switch input := p.Object("tool_input"); {
	case ev.Tool == "Bash":
		ev.Command, ev.Shell = input.String("command"), systemShell()
	case ev.Tool == "request_user_input":
		// Outside plan mode Codex asks with request_user_input_async, whose answers stet does not keep.
		ev.Questions = CodexQuestions(input, ev.Output())
	case ev.Tool == "apply_patch":
		ev.Does = shell.ReadPatch(input.String("command"), shell.Env{Dir: ev.Cwd, IsDir: safefile.IsDir})
	case strings.HasPrefix(ev.Tool, "mcp__"):
		ev.callsServer(ev.Tool[strings.LastIndex(ev.Tool, "__")+2:], strings.Contains(ev.Tool, "stet__stet_"), input)
	default:
		ev.callsOther(codexHarmless)
	}
	return ev, nil
}

// CodexQuestions reads a call to request_user_input, and its output if it has ended.
func CodexQuestions(input jsonpick.Object, output string) (questions []Question) {
	result, _ := jsonpick.Parse([]byte(output))
	for _, q := range input.Objects("questions") {
		answers := jsonpick.Strings(result.Object("answers").Object(q.String("id")).Raw("answers"))
		for i, answer := range answers {
			answers[i] = strings.TrimPrefix(answer, "user_note: ")
		}
		if q.Bool("isSecret") {
			answers = nil
		}
		questions = append(questions, Question{q.String("question"), strings.Join(answers, ", ")})
	}
	return questions
}

// codexBatch names the model's current reply, and returns the transcript of it so
// far. Codex counts tokens once all the calls of a reply have their results, so
// the place of the last count is the name. It is empty if there is no transcript.
func codexBatch(transcript string) (name string, since []byte) {
	const count, furthest = `"type":"token_count"`, 32 << 20
	for window := int64(8 << 10); window <= furthest; window *= 8 {
		tail, start := tailOf(transcript, 0, window)
		if len(tail) == 0 {
			break
		}
		if i := bytes.LastIndex(tail, []byte(count)); i >= 0 || start == 0 {
			return strconv.FormatInt(start+int64(i), 10), tail[i+1:]
		}
	}
	return "", nil
}

// codexStatus looks a command's status up in the transcript, since no event has it.
func codexStatus(transcript, call string) (succeeded, known bool) {
	tail, _ := tailOf(transcript, 0, 8<<20)
	for line := range bytes.Lines(tail) {
		if call == "" || !bytes.Contains(line, []byte(call)) {
			continue
		}
		record, _ := jsonpick.Parse(line)
		payload := record.Object("payload")
		if item := payload.Object("item"); payload.String("type") == "item_completed" && item.String("type") == "CommandExecution" && item.String("id") == call {
			return string(item.Raw("exit_code")) == "0" && item.String("status") == "completed", true
		}
	}
	return false, false
}

// codexLoads returns the one file that Codex reads whole, wherever in the project it starts.
func codexLoads(root string) []string {
	info, err := os.Stat(filepath.Join(root, "AGENTS.md"))
	if err != nil || info.Size() > 32<<10 || safefile.Exists(filepath.Join(root, "AGENTS.override.md")) {
		return nil
	}
	return []string{"AGENTS.md"}
}

// Encode keeps to each event's fields: given any other, Codex drops the whole reply and runs the call.
func (codex) Encode(ev Event, r Reply) []byte {
	accepted := Reply{Denial: r.Denial, Notice: r.Notice}
	switch ev.Kind {
	case SessionStart, SubagentStart, UserPrompt, PreTool, PostTool:
		accepted.Context = r.Context
		if r.Denial != "" && ev.mayHideDenial {
			accepted.Context = r.Denial
		}
	case Stop:
		accepted.Block = r.Context
	}
	return claude{}.Encode(ev, accepted)
}
