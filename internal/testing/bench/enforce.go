package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"stet/canon"
)

// enforceSuite times changes to a 2,000-line file under 50 checks, of which 5 apply.
func enforceSuite(b *bench) error {
	root := filepath.Join(b.scratch, "enforce")
	store, _, err := canon.Init(context.Background(), root)
	if err != nil {
		return err
	}
	checks := []canon.Check{
		{Forbid: `console\.(log|debug)\(`}, {Forbid: `:\s*any\b`}, {Forbid: `(?i)\btodo\b`}, {Forbid: `#[0-9a-fA-F]{6}\b`}, {Require: `^// Copyright \d{4}`},
	}
	var rules []canon.Entry
	for n := range 50 {
		c := checks[n%len(checks)]
		c.Good = "log.info(total)"
		rules = append(rules, canon.Entry{Text: fmt.Sprint("Keep to the house style, part ", n), Globs: []string{fmt.Sprintf("area%d/**", n/len(checks))}, Check: c})
	}
	for _, c := range checks[:4] {
		rules = append(rules, canon.Entry{Text: "Keep out of code: " + c.Forbid, Globs: []string{"placed/**"}, Check: c, Options: canon.Options{In: "code"}})
	}
	if err := store.Update(context.Background(), func(tx *canon.Tx) error { _, err := tx.AddAll(canon.Rule, rules); return err }); err != nil {
		return err
	}
	var code strings.Builder
	code.WriteString("// Copyright 2026\n")
	for n := 2; n <= 2000; n++ {
		fmt.Fprintf(&code, "  const total%d: number = price(cart, %[1]d);\n", n)
	}
	file := filepath.Join(root, "area0", "cart.ts")
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(file, []byte(code.String()), 0o600); err != nil {
		return err
	}
	// One line in ten, or else every line, has a string and a comment that a pattern matches.
	placed, dense := filepath.Join(root, "placed", "cart.ts"), filepath.Join(root, "placed", "dense.ts")
	commented := func(end string) []byte {
		return []byte(strings.ReplaceAll(code.String(), end+";\n", end+" + 'px'; // console.log(cart)\n"))
	}
	if err := errors.Join(os.Mkdir(filepath.Dir(placed), 0o777), os.WriteFile(placed, commented("0)"), 0o600), os.WriteFile(dense, commented(")"), 0o600)); err != nil {
		return err
	}
	if err := errors.Join(git(root, "init", "-q"), git(root, "add", ".")); err != nil {
		return err
	}
	payload := func(session, tool string, input map[string]string) string {
		input["file_path"] = cmp.Or(input["file_path"], file)
		data, _ := json.Marshal(map[string]any{"session_id": session, "cwd": root, "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input})
		return string(data)
	}

	const old, limit = "price(cart, 1000)", 3
	fmt.Fprintln(b.table, "2,000 lines, 5 of 50 checks\tms\tempty ms\tratio\tlimit")
	for _, row := range []struct {
		name, tool, expect string
		input              map[string]string
	}{
		{"edit that passes", "Edit", "", map[string]string{"old_string": old, "new_string": "cost(cart)"}},
		{"edit that is denied", "Edit", "line 1000", map[string]string{"old_string": old, "new_string": "console.log(cart)"}},
		{"the whole file written", "Write", "line 1000", map[string]string{"content": strings.Replace(code.String(), old, "console.log(cart)", 1)}},
		{"--in code: edit that passes", "Edit", "", map[string]string{"file_path": placed, "old_string": old, "new_string": "cost(cart)"}},
		{"--in code: edit that is denied", "Edit", "line 1000", map[string]string{"file_path": placed, "old_string": old, "new_string": "console.log(cart)"}},
		{"--in code: a comment on every line", "Edit", "line 1000", map[string]string{"file_path": dense, "old_string": old, "new_string": "console.log(cart)"}},
		{"a new file, denied", "Write", "line 2", map[string]string{"file_path": file + "x", "content": "// Copyright 2026\nconsole.log(cart)\n"}},
	} {
		var samples, empty []time.Duration
		for run := range b.runs {
			session := strings.ToLower(fmt.Sprint(row.tool, len(row.name), len(row.expect), "-", run))
			if _, _, err := b.timed(payload(session, "Read", map[string]string{"file_path": strings.TrimSuffix(row.input["file_path"], "x")}), b.binary("stet-hook")); err != nil {
				return err
			}
			input := payload(session, row.tool, row.input)
			yardstick, _, err := b.timed(input, b.binary("empty"))
			if err != nil {
				return err
			}
			took, out, err := b.timed(input, b.binary("stet-hook"))
			if err != nil || !strings.Contains(out, row.expect) || row.expect == "" && out != "" {
				return fmt.Errorf("%s: unexpected reply %q: %w", row.name, out, err)
			}
			samples, empty = append(samples, took), append(empty, yardstick)
		}
		ratio := median(samples) / median(empty)
		judged := fmt.Sprintf("%.2fx\tnone: it starts git", ratio)
		if row.input["file_path"] == dense {
			judged = fmt.Sprintf("%.2fx\tnone: the worst case", ratio)
		} else if row.input["file_path"] != file+"x" {
			judged = fmt.Sprintf("%s\t%dx", b.against(ratio, limit, "%.2fx"), limit)
		}
		fmt.Fprintf(b.table, "%s\t%.2f\t%.2f\t%s\n", row.name, median(samples), median(empty), judged)
	}
	return nil
}
