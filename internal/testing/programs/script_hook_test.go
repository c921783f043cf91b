package programs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	commands["hook"] = cmdHook
	commands["entries"] = cmdEntries
	commands["setenv-from-stdout"] = func(ts *testscript.TestScript, _ bool, args []string) { ts.Setenv(args[0], ts.ReadFile("stdout")) }
}

// hook SESSION[/AGENT] WHAT [ARG] sends stet-hook an event as Claude Code does:
//
//	hook s1 Read PATH      PreToolUse; likewise Write, Edit or any other tool
//	hook s1 wrote PATH     PostToolUse
//	hook s1 Bash COMMAND   PreToolUse; "ran" and "failed" end it, with $OUTPUT
//	hook s1 call TOOL JSON PreToolUse of any tool; "called" ends it
//	hook s1 start [SOURCE] SessionStart, or SubagentStart for a new agent
//	hook s1 prompt TEXT    UserPromptSubmit
//	hook s1 slash LINE     UserPromptExpansion, whose answer is printed after "block:"
//	hook s1 loaded FILE [WITH] InstructionsLoaded, at the start or with an opened file
//	hook s1 batch | compact | stop
//
// It prints the reply's parts after "deny:", "ask:", "context:" and "notice:". Whatever
// the event, the hook must exit 0 with a well-formed reply that the client can take whole.
func cmdHook(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: hook SESSION[/AGENT] WHAT [ARG]")
	}
	payload := hookPayload(ts, args[0], args[1], strings.Join(args[2:], " "))
	input, err := json.Marshal(payload)
	ts.Check(err)
	out := runHook(ts, input)

	var reply struct {
		Decision, Reason                string
		SystemMessage, TerminalSequence string
		HookSpecificOutput              struct{ HookEventName, PermissionDecision, PermissionDecisionReason, AdditionalContext string }
	}
	stdout, specific := ts.Stdout(), &reply.HookSpecificOutput
	if len(out) == 0 {
		return
	}
	dec := json.NewDecoder(bytes.NewReader(out))
	dec.DisallowUnknownFields()
	ts.Check(dec.Decode(&reply))
	switch {
	case len(utf16.Encode([]rune(string(out)))) >= 10000:
		ts.Fatalf("the reply has 10,000 characters or more")
	case specific.PermissionDecision == "allow":
		ts.Fatalf("the hook skipped the person's permission prompt")
	case specific.PermissionDecision+specific.AdditionalContext != "" && specific.HookEventName != payload["hook_event_name"]:
		ts.Fatalf("the client would ignore %s", out)
	}
	for _, part := range [][2]string{
		{specific.PermissionDecision, specific.PermissionDecisionReason}, {"context", specific.AdditionalContext}, {"notice", reply.SystemMessage},
		{reply.Decision, reply.Reason},
		{"terminal", reply.TerminalSequence},
	} {
		if part[1] != "" {
			fmt.Fprintf(stdout, "%s: %s\n", part[0], part[1])
		}
	}
}

func hookPayload(ts *testscript.TestScript, who, what, arg string) map[string]any {
	session, agent, _ := strings.Cut(who, "/")
	p := map[string]any{"session_id": session, "cwd": ts.MkAbs("."), "prompt_id": ts.Getenv("PROMPT_ID")}
	p["permission_mode"] = cmp.Or(ts.Getenv("MODE"), "default")
	if agent != "" {
		p["agent_id"], p["agent_type"] = agent, ts.Getenv("AGENT_TYPE")
	}
	event, simple := map[string]string{"batch": "PostToolBatch", "compact": "PreCompact", "stop": "Stop"}[what]
	switch {
	case simple:
	case what == "start" && agent != "" && arg == "":
		event = "SubagentStart"
	case what == "start":
		event, p["source"] = "SessionStart", map[bool]string{true: "startup", false: arg}[arg == ""]
	case what == "loaded":
		file, opened, _ := strings.Cut(arg, " ")
		event, p["file_path"], p["trigger_file_path"] = "InstructionsLoaded", ts.MkAbs(file), opened
	case what == "slash":
		name, line, _ := strings.Cut(arg[1:], " ")
		event, p["command_name"], p["command_args"] = "UserPromptExpansion", name, line
		p["command_source"] = map[bool]string{true: "plugin", false: cmp.Or(ts.Getenv("COMMAND_SOURCE"), "projectSettings")}[strings.Contains(name, ":")]
	case what == "prompt":
		event, p["prompt"] = "UserPromptSubmit", arg
	case what == "Bash", what == "ran", what == "failed":
		event = map[string]string{"Bash": "PreToolUse", "ran": "PostToolUse", "failed": "PostToolUseFailure"}[what]
		p["tool_name"], p["tool_use_id"] = "Bash", "call "+arg
		p["tool_input"] = map[string]any{"command": arg, "run_in_background": ts.Getenv("BACKGROUND") != ""}
		p["tool_response"] = map[string]string{"stdout": ts.Getenv("OUTPUT")}
	case what == "call", what == "called":
		tool, input, _ := strings.Cut(arg, " ")
		event = map[string]string{"call": "PreToolUse", "called": "PostToolUse"}[what]
		p["tool_name"], p["tool_input"] = tool, json.RawMessage(input)
		p["tool_response"] = []map[string]string{{"type": "text", "text": ts.Getenv("OUTPUT")}}
		if result := ts.Getenv("RESULT"); result != "" {
			p["tool_response"] = json.RawMessage(result)
		}
	default:
		key := map[bool]string{true: "notebook_path", false: "file_path"}[what == "NotebookEdit"]
		event, p["tool_name"] = "PreToolUse", what
		p["tool_input"] = map[string]string{key: ts.MkAbs(arg), "content": ts.Getenv("CONTENT")}
		if what == "wrote" {
			event, p["tool_name"] = "PostToolUse", "Write"
		}
	}
	p["hook_event_name"] = event
	return p
}

// entries FILE COUNT LENGTH [GLOBS] writes a canon file of entries "entry 1 xxx…" of that length.
func cmdEntries(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 3 {
		ts.Fatalf("usage: entries FILE COUNT LENGTH [GLOBS]")
	}
	count, _ := strconv.Atoi(args[1])
	length, _ := strconv.Atoi(args[2])
	var b strings.Builder
	for n := 1; n <= count; n++ {
		text := fmt.Sprintf("entry %d %s", n, strings.Repeat("word ", length))[:length-4] + " end"
		fmt.Fprintf(&b, "## %d — %s\n\n", n, text)
		if len(args) > 3 {
			fmt.Fprintf(&b, "Globs: `%s`\n\n", args[3])
		}
	}
	cmdUnescape(ts, false, []string{args[0], strings.Trim(strconv.Quote(b.String()), `"`)})
}

func runHook(ts *testscript.TestScript, input []byte, args ...string) []byte {
	cmd := exec.Command("stet-hook", args...)
	cmd.Dir, cmd.Stdin = ts.MkAbs("."), bytes.NewReader(input)
	for _, name := range []string{"PATH", "CLAUDE_PROJECT_DIR", "AI_AGENT", "GEMINI_SESSION_ID", "COPILOT_CLI", "GOCOVERDIR", "GORACE", "HOME", "XDG_CONFIG_HOME", "STET_HOME", "CLAUDE_CODE_SESSION_ATTENDED", "STET_NO_OPEN"} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	out, err := cmd.Output()
	ts.Check(err)
	return out
}
