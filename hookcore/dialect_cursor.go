package hookcore

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"stet/internal/edits"
	"stet/internal/jsonpick"
	"stet/internal/safefile"
	"stet/internal/shell"
)

// cursor follows Cursor's documentation, and is not tested against the real
// client. Where that leaves a key open, each likely name is tried.
type cursor struct{}

var cursorEvents = []string{
	sessionStart: "sessionStart", userPrompt: "beforeSubmitPrompt", preTool: "preToolUse", postTool: "postToolUse",
	preCompact: "preCompact", stop: "stop", toolFailed: "postToolUseFailure",
}

func (cursor) hooks() []Subscription { return subscribe(cursorEvents, "") }

func (cursor) decode(p jsonpick.Object, named eventKind) (event, error) {
	ev, err := baseEvent(p, "cursor", cursorEvents, named)
	if err != nil {
		return ev, err
	}
	if kind := eventNamed(ev.name); ev.kind == unknownEvent && int(kind) < len(cursorEvents) { // by Claude Code's name
		ev.kind = kind
	}
	ev.session, ev.promptID = cmp.Or(p.String("conversation_id"), ev.session), p.String("generation_id")
	ev.launchDir = cursorWorkspace(p)
	if p.String("cwd") == "" && ev.launchDir != "" {
		ev.cwd = ev.launchDir
	}
	ev.late, ev.mute = true, ev.kind != sessionStart && ev.kind != postTool
	ev.noStatus, ev.interrupted = true, p.Bool("is_interrupt")
	ev.took, _ = time.ParseDuration(string(p.Raw("duration")) + "ms")
	if ev.result = p.Raw("tool_output"); ev.kind == toolFailed {
		ev.result = p.Raw("error_message")
	}
	if text := p.String("tool_input"); text != "" { // an MCP call's arguments come as JSON in a string
		ev.input = []byte(text)
	}
	input, _ := jsonpick.Parse(ev.input)
	decodeCursorCall(&ev, input)
	return ev, nil
}

func cursorWorkspace(p jsonpick.Object) string {
	return cmp.Or(append(jsonpick.Strings(p.Raw("workspace_roots")), os.Getenv("CURSOR_PROJECT_DIR"))...)
}

func decodeCursorCall(ev *event, input jsonpick.Object) {
	path := cmp.Or(input.String("file_path"), input.String("path"), input.String("target_file"), input.String("filePath"), input.String("target_notebook"))
	name, isMCP := strings.CutPrefix(ev.tool, "MCP:")
	switch {
	case isMCP: // the server is not named
		ev.callsServer(name, true, input)
	case name == "Shell" || name == "Bash":
		ev.command = input.String("command")
		if dir := cmp.Or(input.String("working_directory"), input.String("cwd")); dir != "" {
			ev.cwd = absolute(dir, ev.cwd)
		}
	case name == "Read":
		ev.reads(path)
	case !slices.Contains([]string{"Write", "Edit", "StrReplace", "MultiEdit", "EditNotebook", "Delete"}, name):
	case path == "":
		ev.does.Opaque = true
	case name == "Delete":
		ev.does.Writes = []shell.Write{{Path: absolute(path, ev.cwd), Kind: shell.Remove}}
	case name == "EditNotebook":
		cell := edits.Cell{ID: "cell-" + string(input.Raw("cell_idx")), Old: input.String("old_string"), New: input.String("new_string")}
		if input.Bool("is_new_cell") {
			cell.Mode = "insert"
		}
		ev.writes(path, func() *shell.Text { return &shell.Text{Apply: cell.Apply} })
	default:
		ev.writes(path, func() *shell.Text {
			if whole := cmp.Or(input.String("content"), input.String("contents")); whole != "" && input.Raw("old_string") == nil {
				return &shell.Text{Whole: whole}
			}
			return editsIn(input)
		})
	}
}

// encode has no place for a notice, except beside a denial.
func (cursor) encode(_ event, r reply) []byte {
	var out jsonpick.Writer
	if r.denial != "" {
		heading, _, _ := strings.Cut(r.denial, "\n")
		out.String("permission", "deny")
		out.String("agent_message", r.denial)
		out.String("user_message", strings.TrimSpace(heading+"\n"+r.notice))
	}
	out.String("additional_context", r.context)
	return out.Line()
}

// isCursors reports a payload from Cursor, which runs Claude Code's hooks as well as its own.
func isCursors(p jsonpick.Object) bool { return p.Raw("cursor_version") != nil }

// viaClaudeHooks decodes such a payload, as nothing if Cursor's own hook gets it too.
func viaClaudeHooks(p jsonpick.Object, named eventKind) (event, error) {
	ev, err := cursor{}.decode(p, named)
	if int(ev.kind) >= len(cursorEvents) {
		return ev, err
	}
	text, _ := safefile.Read(filepath.Join(cmp.Or(ev.launchDir, ev.cwd), ".cursor", "hooks.json"), 8<<20)
	own, _ := jsonpick.Parse(text)
	for _, hook := range own.Object("hooks").Objects(cursorEvents[ev.kind]) {
		if strings.Contains(strings.ReplaceAll(hook.String("command"), "=", " "), "--client cursor") {
			return event{client: ev.client}, nil
		}
	}
	return ev, err
}
