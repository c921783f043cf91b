package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// structureSuite times five ast-grep patterns: against no patterns when their
// words are absent, and against ast-grep alone on the same code when they are there.
func structureSuite(b *bench) error {
	tools, _ := filepath.Abs(filepath.Join(".tools", "ast-grep", "node_modules", ".bin"))
	astGrep := filepath.Join(tools, "ast-grep")
	if _, err := os.Stat(astGrep); err != nil {
		return fmt.Errorf("%w; run: make clients", err)
	}
	defer func(env []string, dir string) { b.env, b.dir = env, dir }(b.env, b.dir)
	b.env = []string{"PATH=" + tools + string(os.PathListSeparator) + os.Getenv("PATH")}

	var patterns, regexes, code strings.Builder
	var own []string
	for n, name := range []string{"console.log", "alert", "eval", "fetch", "setTimeout"} {
		const rule = "## %d — Do not call %s\n\nGlobs: `src/**`\n\n%s\n\n"
		fmt.Fprintf(&patterns, rule, n+1, name, "Pattern: `"+name+"($$$)`")
		fmt.Fprintf(&regexes, rule, n+1, name, "Forbid: `"+name+`\(`+"`")
		own = append(own, fmt.Sprintf(`{"id":"%d","language":"typescript","rule":{"pattern":"%s($$$)"}}`, n, name))
	}
	for n := range 2000 {
		fmt.Fprintf(&code, "const total%d: number = price(cart, %[1]d);\n", n)
	}
	const words, files = "// console.log, alert, eval, fetch, setTimeout\n", 20
	root, plain := filepath.Join(b.scratch, "structure"), filepath.Join(b.scratch, "structure-plain")
	for dir, rules := range map[string]string{root: patterns.String(), plain: regexes.String()} {
		texts := map[string]string{".stet/RULES.md": rules, "src/absent.ts": code.String()}
		for n := range files {
			texts[fmt.Sprintf("src/present/%d.ts", n)] = words + code.String()
		}
		for name, text := range texts {
			name = filepath.Join(dir, name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o600)); err != nil {
				return err
			}
		}
		if err := errors.Join(git(dir, "init", "-q"), git(dir, "add", ".")); err != nil {
			return err
		}
	}
	b.dir = root

	type process struct {
		input, expect string // an empty expect is for no output
		argv          []string
	}
	hook := func(dir, name, tool, with, expect string) process {
		input := map[string]string{"file_path": filepath.Join(dir, "src", name), "old_string": "price(cart, 1000)", "new_string": with}
		data, _ := json.Marshal(map[string]any{"session_id": "SESSION", "cwd": dir, "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input})
		return process{string(data), expect, []string{b.binary("stet-hook")}}
	}
	alone := func(input, argument string) process {
		return process{input, "", []string{astGrep, "scan", "--json=stream", "--inline-rules", strings.Join(own, "\n---\n"), argument}}
	}
	parse := alone(words+code.String(), "--stdin")
	fmt.Fprintln(b.table, "2,000 lines, 5 ast-grep patterns\tms\tagainst ms\tratio\tlimit")
	for _, row := range []struct {
		name          string
		stet, against process
		runs          int
		limit         float64
	}{
		{"edit without their words, against 5 regexes", hook(root, "absent.ts", "Edit", "cost(cart)", ""), hook(plain, "absent.ts", "Edit", "cost(cart)", ""), b.runs, 1.1},
		{"edit with their words, against ast-grep", hook(root, "present/0.ts", "Edit", "cost(cart)", ""), parse, min(b.runs, 40), 1.3},
		{"denial, which parses twice, against one parse", hook(root, "present/0.ts", "Edit", "alert(cart)", "line 1002"), parse, min(b.runs, 40), 2 * 1.3},
		{"stet check of 20 such files, against ast-grep", process{"", "0 violations in 20 files", []string{b.binary("stet"), "check", "src/present"}}, alone("", "src/present"), min(b.runs, 7), 1.3},
	} {
		var samples [2][]time.Duration
		for run := range row.runs {
			session := strings.NewReplacer("SESSION", fmt.Sprint("s", len(row.name), "-", run))
			for _, dir := range []string{root, plain} { // so that the edit is not held for the rules
				if _, _, err := b.timed(session.Replace(hook(dir, "absent.ts", "Read", "", "").input), b.binary("stet-hook")); err != nil {
					return err
				}
			}
			for i, p := range []process{row.stet, row.against} {
				took, out, err := b.timed(session.Replace(p.input), p.argv...)
				if err != nil || !strings.Contains(out, p.expect) || p.expect == "" && out != "" {
					return fmt.Errorf("%s: unexpected output %q: %w", row.name, out, err)
				}
				samples[i] = append(samples[i], took)
			}
		}
		ours, theirs := median(samples[0]), median(samples[1])
		fmt.Fprintf(b.table, "%s\t%.2f\t%.2f\t%s\t%.1fx\n", row.name, ours, theirs, b.against(ours/theirs, row.limit, "%.2fx"), row.limit)
	}
	return nil
}
