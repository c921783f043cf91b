package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

// A hookCall is a row of the table. Each run has a session of its own, so
// every call that can deliver something does.
type hookCall struct {
	name, event, tool, path string // or command
	expect                  string // in the reply; empty for silence
}

var hookCalls = []hookCall{
	{"session start", "SessionStart", "", "", "rules to follow"},
	{"prompt", "UserPromptSubmit", "", "", ""},
	{"read, notes and rules sent", "PreToolUse", "Read", "src/area1/file.go", "- note"},
	{"read, nothing applies", "PreToolUse", "Read", "docs/guide.txt", ""},
	{"write, held for rules", "PreToolUse", "Write", "src/area2/file.go", "repeat the call"},
	{"write, claimed", "PreToolUse", "Write", "claimed/file.go", "verdict"},
	{"shell read, notes and rules sent", "PreToolUse", "Bash", "cd src && sed -n 1,40p area3/file.go 2>&1 | head -20", "- note"},
	{"shell write, claimed", "PreToolUse", "Bash", "mkdir -p docs && cat > claimed/file.go <<'EOF'\npackage claimed\nEOF", "verdict"},
	{"shell, opaque, claim surveyed", "PreToolUse", "Bash", "make test 2>&1 | tail -20", ""},
	{"after that command", "PostToolUse", "Bash", "make test 2>&1 | tail -20", ""},
	{"after a write", "PostToolUse", "Write", "src/area2/file.go", ""},
	{"PowerShell write, claimed", "PreToolUse", "PowerShell", "ni -Type Directory -Force docs | Out-Null; @'\npackage claimed\n'@ | Set-Content claimed\\file.go", "verdict"},
}

// commandCalls start a program that ten of the command rules name.
var commandCalls = []hookCall{
	{"shell, no command rule matches", "PreToolUse", "Bash", "git status --short", ""},
	{"shell, command forbidden", "PreToolUse", "Bash", "cd src && git task10 -f", "breaks a rule"},
	{"shell, held for a rule", "PreToolUse", "Bash", "git task5 --force", "repeat the call"},
}

// A canonSize is a number of entries, and how many empty programs a call may take with it.
type canonSize struct {
	entries int
	limit   float64
	form    shape
}

var canonSizes = []canonSize{{80, 2, ownFormat}, {1000, 2.5, ownFormat}, {10000, 4, ownFormat}}

const hookHeading = "hook call\tentries\tcanon\tms\tempty ms\tratio\tlimit\tMB (limit 15)"

func hookSuite(b *bench) error {
	b.env = []string{"AI_AGENT=claude-code_harness"} // as the client sets it
	defer func() { b.env = nil }()
	fmt.Fprintln(b.table, hookHeading)
	for _, size := range canonSizes {
		for _, size.form = range []shape{ownFormat, originalFormat, withFence, anyDepth, allChecks, withCommands} {
			calls := hookCalls
			if size.form != ownFormat { // those that read the canon
				calls = []hookCall{calls[0], calls[2], calls[4], calls[8], calls[9]}
			}
			if size.form == withCommands {
				calls = append(calls, commandCalls...)
			}
			if err := b.timeCalls(size, calls, hookCall.payload, "claude"); err != nil {
				return err
			}
		}
	}
	return b.timeOutside()
}

// timeOutside times a hook that is wired for every repository, in one with no project, for a person with no rules.
func (b *bench) timeOutside() error {
	b.env = append(b.env, "HOME="+filepath.Join(b.scratch, "empty-home"))
	calls := []hookCall{hookCalls[0], hookCalls[2], hookCalls[4], hookCalls[8], hookCalls[9]}
	for i := range calls {
		calls[i].name, calls[i].expect = strings.TrimSpace(calls[i].event+" "+calls[i].tool), ""
	}
	return b.timeCalls(canonSize{0, 1.5, noProject}, calls, hookCall.payload, "claude")
}

func (b *bench) timeCalls(size canonSize, calls []hookCall, payloadOf func(c hookCall, root, session string) string, client string) error {
	root := filepath.Join(b.scratch, fmt.Sprintf("%s-%x-%d", client, size.form, size.entries))
	if err := makeCanon(root, size.entries, size.form); err != nil {
		return err
	}
	hook := []string{b.binary("stet-hook"), "--client", client}
	var empty []time.Duration
	samples := make([][]time.Duration, len(calls))
	for run := range b.runs {
		for i, call := range calls {
			payload := payloadOf(call, root, fmt.Sprint("session-", run))
			yardstick, _, err := b.timed(payload, b.binary("empty"))
			if err != nil {
				return err
			}
			took, out, err := b.timed(payload, hook...)
			if err != nil {
				return err
			}
			if !strings.Contains(out, call.expect) || call.expect == "" && out != "" || strings.Contains(out, "systemMessage") {
				return fmt.Errorf("%s: unexpected reply %q", call.name, out)
			}
			empty, samples[i] = append(empty, yardstick), append(samples[i], took)
		}
	}
	for i, call := range calls {
		peak, err := b.peak(payloadOf(call, root, fmt.Sprint("peak-", i)), hook...)
		if err != nil {
			return err
		}
		fmt.Fprintf(b.table, "%s\t%d\t%s\t%.2f\t%.2f\t%s\t%.1fx\t%s\n", call.name, size.entries, size.form, median(samples[i]), median(empty),
			b.against(median(samples[i])/median(empty), size.limit, "%.2fx"), size.limit, b.against(peak, 15, "%.1f"))
	}
	return nil
}

func (c hookCall) payload(root, session string) string {
	p := map[string]any{"session_id": session, "cwd": root, "hook_event_name": c.event, "prompt_id": "p1"}
	if c.tool != "" {
		p["tool_use_id"] = fmt.Sprint("call-", len(c.path))
	}
	switch {
	case c.tool == "Bash" || c.tool == "PowerShell":
		p["tool_name"], p["tool_input"] = c.tool, map[string]string{"command": c.path}
	case c.tool != "":
		p["tool_name"] = c.tool
		p["tool_input"] = map[string]string{"file_path": filepath.Join(root, c.path), "content": strings.Repeat("a line of the file\n", 100)}
	case c.event == "SessionStart":
		p["source"] = "startup"
	default:
		p["prompt"] = "Make the totals add up"
	}
	data, _ := json.Marshal(p)
	return string(data)
}
