package hookcore_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"stet/hookcore"
)

var seeds = flag.Uint64("sessions", 8, "how many random sessions to play")

// In a random session no rule that applies is missing or sent twice, and no
// write is held for nothing. What the model has is judged by its text alone.
func TestRandomSessions(t *testing.T) {
	for seed := range *seeds {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			w := newWorld(t, seed)
			main := &agent{world: w, session: "s"}
			main.start("startup")
			main.prompt()
			for step := range 30 {
				switch w.IntN(16) {
				case 0, 1:
					w.changeRules()
				case 2:
					w.giveVerdict()
				case 3:
					main.send("Stop", nil)
					main.prompt()
				case 4:
					main.send("PreCompact", nil)
					main.start("compact")
				case 5:
					main.start([]string{"resume", "clear"}[w.IntN(2)])
					main.prompt()
				case 6:
					sub := &agent{world: w, session: "s", id: "a" + strconv.Itoa(step), kind: []string{"Plan", "general-purpose"}[w.IntN(2)], files: main.files}
					sub.start("")
					sub.batch()
					sub.batch()
				default:
					main.batch()
				}
			}
			w.wantOneAnswer(dirs[w.IntN(len(dirs))])
		})
	}
}

// wantOneAnswer compares "stet why" with stet_rules, and with what the hook sends a new context.
func (w *world) wantOneAnswer(dir string) {
	w.rulesTool("") // takes any verdicts that nobody has heard
	w.wantSame("stet_rules sends", marksIn(w.rulesTool(dir+"old.txt")), w.first(dir))
	a := &agent{world: w, session: "new", id: "a", kind: "Plan"}
	a.start("")
	a.send("PreToolUse", a.fileCall("Edit", dir+"old.txt", "new"))
	w.wantSame("the hook sends", marksIn(a.read+a.unread), w.first(dir))
}

// An agent is one context of Claude Code, and what its model has been given.
type agent struct {
	*world
	session, id, kind string

	files        map[string]string // as the client loaded them at the start
	read, unread string            // unread is what the present batch has brought
	nested       bool              // api/AGENTS.md has been loaded
	calls        int
}

// send gives the hook an event, and reports whether it denied a call.
func (a *agent) send(event string, fields object) (denied bool) {
	payload := object{"hook_event_name": event, "session_id": a.session, "agent_id": a.id, "agent_type": a.kind, "cwd": a.root}
	maps.Copy(payload, fields)
	input, _ := json.Marshal(payload)
	var out bytes.Buffer
	hookcore.AnswerClaude(bytes.NewReader(input), &out)
	var reply struct {
		HookSpecificOutput struct{ PermissionDecisionReason, AdditionalContext string }
	}
	if out.Len() > 0 {
		a.decode(out.String(), &reply)
	}
	text := reply.HookSpecificOutput.PermissionDecisionReason + reply.HookSpecificOutput.AdditionalContext
	delete(fields, "tool_response")
	a.logf("%s %s %.160s\n\t%s", a.id, event, strings.ReplaceAll(toJSON(fields), a.root, ""), strings.ReplaceAll(text, "\n", "\n\t"))
	for line := range strings.Lines(text) {
		for _, mark := range marksIn(line) {
			// A withdrawal names a rule, and a verdict is news even if its rule is not.
			if _, stands := a.scopes[mark]; stands && strings.HasPrefix(line, "- rule ") && strings.Contains(a.read+a.unread, mark) {
				a.fail("%s was sent again", mark)
			}
		}
		a.unread += line + "\n"
	}
	return reply.HookSpecificOutput.PermissionDecisionReason != ""
}

func toJSON(v any) string {
	data, _ := json.Marshal(v)
	return string(data)
}

// ask stands for a request to the model, which reads all that it was sent.
func (a *agent) ask() { a.read, a.unread = a.read+a.unread, "" }

// lacks returns the rules for a file in dir that are due and not in text.
func (a *agent) lacks(text, dir string) []string {
	return slices.DeleteFunc(slices.Clone(a.first(dir)), func(mark string) bool { return strings.Contains(text, mark) })
}

func (a *agent) wantRead(dir, when string) {
	if missing := a.lacks(a.read, dir); len(missing) > 0 {
		a.fail("%s, the model lacks %v", when, missing)
	}
}

func (a *agent) start(source string) {
	had := a.files
	if source != "resume" {
		a.read, a.unread, a.nested, had = "", "", false, nil
	}
	if local := a.load("CLAUDE.local.md"); a.id == "" && local != "" {
		a.files = map[string]string{"CLAUDE.local.md": local}
	} else if a.id == "" {
		a.files = map[string]string{"CLAUDE.md": a.load("CLAUDE.md"), "AGENTS.md": a.load("AGENTS.md")}
	}
	for name, text := range a.files {
		if a.kind != "Plan" && text != had[name] {
			a.read += text
		}
	}
	if a.id != "" {
		a.send("SubagentStart", nil)
	} else {
		a.send("SessionStart", object{"source": source})
	}
	for _, name := range slices.Sorted(maps.Keys(a.files)) {
		if a.id == "" && a.files[name] != "" {
			a.send("InstructionsLoaded", object{"file_path": filepath.Join(a.root, name)})
		}
	}
	a.ask()
	a.wantRead("", "at the start")
}

func (a *agent) prompt() {
	a.send("UserPromptSubmit", object{"prompt": "Go on."})
	a.ask()
	a.wantRead("", "after a prompt")
}

func (a *agent) call(tool string, input object) object {
	a.calls++
	return object{"tool_name": tool, "tool_use_id": a.id + "call" + strconv.Itoa(a.calls), "tool_input": input}
}

func (a *agent) fileCall(tool, name, text string) object {
	return a.call(tool, object{"file_path": filepath.Join(a.root, name), "content": text})
}

// run sends the events around a call, and reports whether it ran.
func (a *agent) run(call object, output func() string) bool {
	if a.send("PreToolUse", call) {
		return false
	}
	if output != nil {
		text := output()
		call["tool_response"], a.unread = object{"stdout": text}, a.unread+text
	}
	a.send("PostToolUse", call)
	return true
}

// batch plays the calls of one reply.
func (a *agent) batch() {
	var touched []string
	opensNested, onlyReads := false, true
	for range 1 + a.IntN(3) {
		dir, choice := dirs[a.IntN(len(dirs))], a.IntN(9)
		name, text := dir+"old.txt", strconv.Itoa(a.calls) // the very same call twice is taken for a retry
		touched, onlyReads = append(touched, dir), onlyReads && choice < 3
		switch choice {
		case 0, 1, 2:
			a.run(a.fileCall("Read", name, ""), nil)
			opensNested = opensNested || dir == "api/" && a.load("CLAUDE.md")+a.load("CLAUDE.local.md") == ""
		case 3:
			a.write(dir, a.fileCall("Write", name, text))
		case 4:
			a.write(dir, a.call("Bash", object{"command": "echo " + text + " > " + name}))
		case 5:
			if !a.run(a.fileCall("Write", dir+"large.txt", strings.Repeat("line\n", 900)), nil) {
				a.fail("a large new file was held")
			}
		case 6:
			if !a.run(a.call("Bash", object{"command": "rm " + name}), nil) {
				a.fail("a removal was held")
			}
		case 7:
			a.run(a.call("mcp__stet__stet_rules", object{"path": name}), func() string { return a.rulesTool(name) })
		case 8:
			a.run(a.call("Bash", object{"command": "stet rules --path " + name}), func() string { return a.stet("rules", "--path", name) })
		}
	}
	a.send("PostToolBatch", nil)
	if text := a.load("api/AGENTS.md"); opensNested && !a.nested {
		if mark := marksIn(text)[0]; onlyReads && a.scopes[mark] != "" && strings.Contains(a.unread, mark) {
			a.fail("%s was sent as the client loaded it", mark)
		}
		a.nested, a.unread = true, a.unread+text
		a.send("InstructionsLoaded", object{"file_path": filepath.Join(a.root, "api/AGENTS.md"), "trigger_file_path": filepath.Join(a.root, "api/old.txt")})
	}
	a.ask()
	for _, dir := range touched {
		a.wantRead(dir, "after a call in "+dir)
	}
}

func (a *agent) write(dir string, call object) {
	missing := a.lacks(a.read, dir)
	if ran := a.run(call, nil); ran && len(missing) > 0 {
		a.fail("a write ran before the model had read %v", missing)
	} else if !ran && len(missing) == 0 {
		a.fail("a write was held, and the model had read its rules")
	}
}
