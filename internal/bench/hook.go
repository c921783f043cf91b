package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"stet/canon"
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
}

func hookSuite(b *bench) error {
	fmt.Fprintln(b.table, "hook call\tentries\tformat\tms\tempty ms\tratio\tlimit\tMB (limit 15)")
	for _, size := range []struct {
		entries  int
		limit    float64
		original bool
	}{{80, 2, false}, {1000, 2.5, false}, {10000, 4, false}, {10000, 4, true}} {
		format := map[bool]string{false: "own", true: "original"}[size.original]
		root := filepath.Join(b.scratch, fmt.Sprint(format, size.entries))
		if err := makeCanon(root, size.entries, size.original); err != nil {
			return err
		}
		var empty []time.Duration
		samples := make([][]time.Duration, len(hookCalls))
		for run := range b.runs {
			for i, call := range hookCalls {
				payload := call.payload(root, fmt.Sprint("session-", run))
				yardstick, _, err := b.timed(payload, b.binary("empty"))
				if err != nil {
					return err
				}
				took, out, err := b.timed(payload, b.binary("stet-hook"))
				if err != nil {
					return err
				}
				if !strings.Contains(out, call.expect) || call.expect == "" && out != "" || strings.Contains(out, "systemMessage") {
					return fmt.Errorf("%s: unexpected reply %q", call.name, out)
				}
				empty, samples[i] = append(empty, yardstick), append(samples[i], took)
			}
		}
		for i, call := range hookCalls {
			peak, err := b.peak(call.payload(root, fmt.Sprint("peak-", i)), b.binary("stet-hook"))
			if err != nil {
				return err
			}
			fmt.Fprintf(b.table, "%s\t%d\t%s\t%.2f\t%.2f\t%s\t%.1fx\t%s\n", call.name, size.entries, format, median(samples[i]), median(empty),
				b.against(median(samples[i])/median(empty), size.limit, "%.2fx"), size.limit, b.against(peak, 15, "%.1f"))
		}
	}
	return nil
}

func (c hookCall) payload(root, session string) string {
	p := map[string]any{"session_id": session, "cwd": root, "hook_event_name": c.event, "prompt_id": "p1"}
	switch {
	case c.tool == "Bash":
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

// makeCanon writes a project whose entries are half rules and half notes, with
// five of each for an area, and ten unscoped rules. A fifth of the
// notes have anchors. One question is open.
func makeCanon(root string, entries int, original bool) error {
	store, _, err := canon.Init(context.Background(), root)
	if err != nil {
		return err
	}
	for _, kind := range []canon.Kind{canon.Rule, canon.Note} {
		var text strings.Builder
		for n := 1; n <= entries/2; n++ {
			area := n % (entries / 10)
			globs := [][]string{
				{fmt.Sprintf("src/area%d/**", area)},
				{fmt.Sprintf("src/area%d/file.go", area)},
				{fmt.Sprintf("src/area%d/**/*.go", area), fmt.Sprintf("test/area%d", area)},
				{fmt.Sprintf("src/area%d/*.{go,proto}", area)},
				{fmt.Sprintf("**/*.ext%d", area)},
			}[(n-1)/(entries/10)]
			source := "Learned 2026-03-14."
			if kind == canon.Rule {
				source = "Earned from a correction, 2026-03-14."
			}
			heading := fmt.Sprintf("## %d — Totals in area %d are cached for a minute, so clear the cache before test %d", n, area, n)
			if kind == canon.Rule && n > entries/2-10 {
				globs = nil
			}
			text.WriteString(entryText(heading, source, globs, n, original))
			if kind == canon.Note && !original && strings.HasSuffix(globs[0], "file.go") {
				fmt.Fprintf(&text, "\nAnchor: `func total%d(cart Cart)` <!-- id:b%05d -->\n", area, n)
			}
		}
		if err := appendFile(store.File(kind), text.String()); err != nil {
			return err
		}
	}
	for _, dir := range []string{".git", "src/area1", "src/area2", "src/area3", "docs", "claimed"} {
		if err := os.MkdirAll(filepath.Join(root, dir), 0o777); err != nil {
			return err
		}
	}
	for area, dir := range []string{"claimed", "src/area1", "src/area2", "src/area3"} {
		code := strings.Repeat("\tsum += line.Price * line.Count\n", 200) + fmt.Sprintf("func total%d(cart Cart) {}\n", area)
		if err := os.WriteFile(filepath.Join(root, dir, "file.go"), []byte(code), 0o600); err != nil {
			return err
		}
	}
	return claim(store, "claimed/**")
}

func claim(store *canon.Store, glob string) error {
	stage, err := store.Stage()
	if err != nil {
		return err
	}
	return store.Update(context.Background(), func(tx *canon.Tx) error {
		return tx.Enqueue(&canon.Item{ID: "open", Question: "Which?", Globs: []string{glob}, Variants: []canon.Variant{{Label: "A"}}}, stage)
	})
}

func entryText(heading, source string, globs []string, n int, original bool) string {
	quote, marker := "`", fmt.Sprintf(" <!-- id:b%05d -->", n)
	if original {
		quote, marker = "", ""
	}
	if len(globs) > 0 {
		source += " Globs: " + quote + strings.Join(globs, quote+", "+quote) + quote + "."
	}
	if original {
		source = "*" + source + "*"
	}
	return "\n" + heading + marker + "\n\n" + source + marker + "\n"
}

func appendFile(path, text string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(data, text...), 0o600)
}
