package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"stet/internal/session"
)

// An input is one thing that grows, with the calls that must keep up with it.
type input struct {
	name  string
	usual int
	grow  func(root string, n int) error // on top of a small project
	calls []scaleCall
}

// A scaleCall is a stet command, or else a hook event made for a size.
type scaleCall struct {
	name    string // with no payload, the arguments: _ is a space within one, and {run} a fresh word
	payload func(root, session string, n int) string
	expect  string
}

func stetCall(args, expect string) scaleCall { return scaleCall{name: args, expect: expect} }

func fixedEvent(c hookCall) scaleCall {
	return scaleCall{"hook: " + c.name, func(root, session string, _ int) string { return c.payload(root, session) }, c.expect}
}

// grownEvent is a write into the claim, whose tool input has a text of n pieces.
func grownEvent(name, tool, key, before, piece, after string) scaleCall {
	return scaleCall{"hook: " + name, func(root, session string, n int) string {
		data, _ := json.Marshal(map[string]any{"session_id": session, "cwd": root, "hook_event_name": "PreToolUse", "tool_name": tool,
			"tool_input": map[string]string{"file_path": "claimed/file.go", key: before + numbered(piece, n) + after}})
		return string(data)
	}, "verdict"}
}

func numbered(piece string, n int) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(piece, "{n}", fmt.Sprint(i)))
	}
	return text.String()
}

// writeEach returns a grow that writes n files.
func writeEach(name, text string) func(string, int) error {
	return func(root string, n int) error {
		for i := range n {
			numbers := strings.NewReplacer("{n}", fmt.Sprint(i), "{dir}", fmt.Sprint(i/20))
			if err := writeBelow(root, numbers.Replace(name), numbers.Replace(text)); err != nil {
				return err
			}
		}
		return nil
	}
}

func writeBelow(root, name, text string) error {
	path := filepath.Join(root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o600)
}

func scaleInputs() []input {
	start, read, claimed, opaque := fixedEvent(hookCalls[0]), fixedEvent(hookCalls[2]), fixedEvent(hookCalls[5]), fixedEvent(hookCalls[8])
	const item = `{"question":"Which {n}?","globs":["part{n}/**"],"map":{"A":"a","B":"b"},"variants":[{"label":"A"},{"label":"B"}]}`
	return []input{
		{"entries", 1000, nil, []scaleCall{
			stetCall("rules", "area 1 "), stetCall("notes cache", "cached"), stetCall("status", "open"), stetCall("why src/area1/file.go", "area 1 "),
			stetCall("doctor --json", "problems"), stetCall("sync --all", ""), stetCall("rule Log_{run}_by_id --globs docs", ""),
			stetCall("note a{run}_calls_b{run}_before_c{run} --globs src/area3", ""), start, read,
		}},
		{"questions", 50, writeEach(".stet/pending/q{n}/item.json", item), []scaleCall{
			stetCall("status", "q49"), stetCall("doctor --json", "problems"), stetCall("ask Which_{run}? one two --globs docs", "which"), start, claimed,
		}},
		{"files", 1000, writeEach("lib/d{dir}/f{n}.go", "package lib // {n}\n"), []scaleCall{
			stetCall("doctor --json", "problems"), stetCall("check --json", "violations"), stetCall("rule Log_{run}_by_id --globs lib --forbid TODO{run}", ""), opaque,
		}},
		{"payload lines", 10_000, nil, []scaleCall{grownEvent("write", "Write", "content", "", "line {n} of the \"file\"\n", "")}},
		{"shell commands", 200, nil, []scaleCall{grownEvent("shell", "Bash", "command", "touch claimed/a\n", "cat docs/in{n} > docs/out{n}\n", "")}},
		{"patched files", 200, nil, []scaleCall{grownEvent("patch", "Bash", "command", "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: claimed/a\n+a\n",
			"*** Add File: docs/f{n}\n"+strings.Repeat("+a line of the file\n", 10), "*** End Patch\nEOF")}},
		{"journalled writes", 1000, growJournal, []scaleCall{
			stetCall("churn", "docs/f"),
			{"hook: stop", func(root, _ string, _ int) string { return hookCall{event: "Stop"}.payload(root, longSession) }, ""},
			{"hook: write, claimed", func(root, _ string, _ int) string { return hookCalls[5].payload(root, longSession) }, "verdict"},
		}},
		{"imported rules", 200, func(root string, n int) error {
			return writeBelow(root, "CLAUDE.md", "# Rules\n\n"+numbered("- Always call helper{n} before you write to table{n}\n", n))
		}, []scaleCall{stetCall("import --dry-run", "helper199")}},
	}
}

const longSession = "long"

func growJournal(root string, n int) error {
	state := filepath.Join(root, ".stet")
	for i := range n {
		prompt := fmt.Sprint("p", i)
		if err := errors.Join(session.LogPrompt(state, longSession, prompt, "No, make it shorter"),
			session.LogWrite(state, longSession, prompt, fmt.Sprint("docs/f", i/5))); err != nil {
			return err
		}
	}
	return nil
}

// scaleSuite compares each call at the usual size and at ten times that.
func scaleSuite(b *bench) error {
	const times = 10
	defer func() { b.dir = "" }()
	fmt.Fprintln(b.table, "input\tusual\tcall\tms\tms at 10x\tratio (limit 10)\tMB\tMB at 10x\tratio (limit 10)")
	for i, in := range scaleInputs() {
		sizes, roots := [2]int{in.usual, times * in.usual}, [2]string{}
		for j, n := range sizes {
			roots[j] = filepath.Join(b.scratch, fmt.Sprint("scale-", i, "-", n))
			if err := in.make(roots[j], n); err != nil {
				return err
			}
		}
		for _, call := range in.calls {
			ms, mb, err := b.measure(call, roots, sizes)
			if err != nil {
				return fmt.Errorf("%s, %s: %w", in.name, call.name, err)
			}
			name := regexp.MustCompile(`( \S*\{run\}| --).*`).ReplaceAllString(call.name, "")
			fmt.Fprintf(b.table, "%s\t%d\t%s\t%.1f\t%.1f\t%s\t%.1f\t%.1f\t%s\n", in.name, in.usual, name,
				ms[0], ms[1], b.against(ms[1]/ms[0], times, "%.1fx"), mb[0], mb[1], b.against(mb[1]/mb[0], times, "%.1fx"))
		}
	}
	return nil
}

func (in input) make(root string, n int) error {
	entries := 80
	if in.name == "entries" {
		entries = n
	}
	if err := makeCanon(root, entries, ownFormat); err != nil || in.grow == nil {
		return err
	}
	return in.grow(root, n)
}

// measure runs a call at both sizes in turn, so that they meet the same load.
func (b *bench) measure(call scaleCall, roots [2]string, sizes [2]int) (ms, mb [2]float64, err error) {
	var samples [2][]time.Duration
	runs := min(b.runs, 11)
	for run := range runs + 1 {
		for j, root := range roots {
			b.dir = root
			payload, argv := "", append([]string{b.binary("stet")}, strings.Fields(strings.ReplaceAll(call.name, "{run}", session.Digest(fmt.Sprint(run))[:8]))...)
			for k := range argv[1:] {
				argv[k+1] = strings.ReplaceAll(argv[k+1], "_", " ")
			}
			if call.payload != nil {
				payload, argv = call.payload(root, fmt.Sprint(call.name, run), sizes[j]), []string{b.binary("stet-hook")}
			}
			if run == runs {
				ms[j] = median(samples[j])
				if mb[j], err = b.peak(payload, argv...); err != nil {
					return ms, mb, err
				}
				continue
			}
			took, out, err := b.timed(payload, argv...)
			if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1 || out == "") { // 1 is "found something"
				return ms, mb, err
			} else if !strings.Contains(out, call.expect) || strings.Contains(out, "not checked") {
				return ms, mb, fmt.Errorf("unexpected reply %.300q", out)
			}
			samples[j] = append(samples[j], took)
		}
	}
	return ms, mb, nil
}
