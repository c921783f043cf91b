package client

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

// Cursor follows Cursor's documentation, and is not tested against the real
// client. Where that leaves a key open, each likely name is tried.
var Cursor = &Client{
	Name: "cursor", Title: "Cursor", Programs: []string{"cursor", "cursor-agent"}, Variable: "CURSOR_AGENT",
	Dialect: cursor{}, Events: cursorEvents,
	Instructions: Instructions{File: ".cursorrules", Dir: ".cursor/rules", Hookless: true},
	Dir:          ".cursor", UserFile: "hooks.json",
	HookFiles: []string{".cursor/hooks.json"}, ServerFile: ".cursor/mcp.json",
	Format: Format{Flat: true}, Version: 1, OneSecond: 1,
	Limits: []string{
		Untested,
		noAsk,
		"notes and verdicts arrive with a call's result, not before the call",
		"notices reach you only beside a denial",
		"a subagent gets no brief",
		noWake,
	},
}

type cursor struct{}

var cursorEvents = []string{
	SessionStart: "sessionStart", UserPrompt: "beforeSubmitPrompt", PreTool: "preToolUse", PostTool: "postToolUse",
	PreCompact: "preCompact", Stop: "stop", ToolFailed: "postToolUseFailure",
}

const cursorHarmless = "Grep Glob LS List SemanticSearch ReadLints WebSearch WebFetch Task TodoWrite AskQuestion"

func (cursor) Decode(p jsonpick.Object, named Kind) (Event, error) {
	ev, err := baseEvent(p, "cursor", cursorEvents, named)
	if err != nil {
		return ev, err
	}
	if kind := KindNamed(ev.Name); ev.Kind == UnknownEvent && int(kind) < len(cursorEvents) { // by Claude Code's name
		ev.Kind = kind
	}
	ev.Session, ev.PromptID = cmp.Or(p.String("conversation_id"), ev.Session), p.String("generation_id")
	ev.Roots = cursorRoots(p)
	if len(ev.Roots) > 0 {
		ev.LaunchDir = ev.Roots[0]
	}
	if p.String("cwd") == "" && ev.LaunchDir != "" {
		ev.Cwd = ev.LaunchDir
	}
	ev.Late, ev.Mute = true, ev.Kind != SessionStart && ev.Kind != PostTool
	ev.NoStatus, ev.Interrupted = true, p.Bool("is_interrupt")
	ev.Took, _ = time.ParseDuration(string(p.Raw("duration")) + "ms")
	ev.Result = p.Raw("tool_output")
	if ev.Kind == ToolFailed {
		ev.Result = p.Raw("error_message")
	}
	result, _ := jsonpick.Parse([]byte(p.String("tool_output")))
	ev.Succeeded = ev.Kind == PostTool && string(result.Raw("exitCode")) == "0"
	if ev.Kind == Stop { // a reply starts another turn, which is unwelcome after an error or an interruption
		ev.Mute = p.String("status") != "completed"
	}
	if text := p.String("tool_input"); text != "" { // an MCP call's arguments come as JSON in a string
		ev.Input = []byte(text)
	}
	input, _ := jsonpick.Parse(ev.Input)
	if path := native(cursorPath(input)); p.String("cwd") == "" && len(ev.Roots) > 1 && filepath.IsLocal(path) {
		ev.Cwd = likeliestRoot(ev.Roots, path)
	}
	decodeCursorCall(&ev, input)
	return ev, nil
}

func cursorRoots(p jsonpick.Object) (roots []string) {
	for _, root := range append(jsonpick.Strings(p.Raw("workspace_roots")), os.Getenv("CURSOR_PROJECT_DIR")) {
		root = native(root)
		if root != "" && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

// likeliestRoot returns the root that a relative path is meant from: the one in which most of it exists.
func likeliestRoot(roots []string, path string) string {
	for part := filepath.Clean(path); part != filepath.Dir(part); part = filepath.Dir(part) {
		for _, root := range roots {
			if safefile.Exists(filepath.Join(root, part)) {
				return root
			}
		}
	}
	return roots[0]
}

func cursorPath(input jsonpick.Object) string {
	return cmp.Or(input.String("file_path"), input.String("path"), input.String("target_file"), input.String("filePath"), input.String("target_notebook"))
}

func decodeCursorCall(ev *Event, input jsonpick.Object) {
	path := cursorPath(input)
	name, isMCP := strings.CutPrefix(ev.Tool, "MCP:")
	switch {
	case isMCP: // the server is not named
		ev.callsServer(name, true, input)
	case name == "Shell" || name == "Bash":
		ev.Command, ev.Shell = input.String("command"), systemShell()
		if dir := cmp.Or(input.String("working_directory"), input.String("cwd")); dir != "" {
			ev.Cwd = Absolute(dir, ev.Cwd)
		}
	case name == "Read":
		ev.reads(path)
	case !slices.Contains([]string{"Write", "Edit", "StrReplace", "MultiEdit", "EditNotebook", "Delete"}, name):
		ev.callsOther(cursorHarmless)
	case path == "":
		ev.Does.Opaque = true
	case name == "Delete":
		ev.Does.Writes = []shell.Write{{Path: Absolute(path, ev.Cwd), Kind: shell.Remove}}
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

// Encode has no place for a notice, except beside a denial.
func (cursor) Encode(ev Event, r Reply) []byte {
	var out jsonpick.Writer
	if r.Denial != "" {
		heading, _, _ := strings.Cut(r.Denial, "\n")
		out.String("permission", "deny")
		out.String("agent_message", r.Denial)
		out.String("user_message", strings.TrimSpace(heading+"\n"+r.Notice))
	}
	if ev.Kind == Stop {
		out.String("followup_message", r.Context)
	} else {
		out.String("additional_context", r.Context)
	}
	return out.Line()
}

// isFromCursor reports a payload from Cursor, which runs Claude Code's hooks as well as its own.
func isFromCursor(p jsonpick.Object) bool { return p.Raw("cursor_version") != nil }

// viaClaudeHooks decodes a payload that Cursor sent to one of Claude Code's hooks.
// The event is empty if Cursor's own hook gets it too.
func viaClaudeHooks(p jsonpick.Object, named Kind) (Event, error) {
	ev, err := cursor{}.Decode(p, named)
	if int(ev.Kind) >= len(cursorEvents) {
		return ev, err
	}
	roots := ev.Roots
	if len(roots) == 0 {
		roots = []string{ev.Cwd}
	}
	hooks := ReadSettings(Cursor.UserHooks()).hooks()
	for _, root := range roots {
		hooks = append(hooks, ReadSettings(filepath.Join(root, Cursor.HookFiles[0])).hooks()...)
	}
	for _, h := range hooks {
		if h.Event == cursorEvents[ev.Kind] && strings.Contains(strings.ReplaceAll(commandLine(h.handler), "=", " "), "--client cursor") {
			return Event{Client: ev.Client}, nil
		}
	}
	return ev, err
}
