package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"stet/canon"
)

// A watchCase is what a project minds while an opaque command runs.
type watchCase struct {
	name, expect string // the latter in the reply after the command
	files        int
	setUp        func(*canon.Store) error
}

const watchedFile = "src/area50/part1/file1.go"

// watchSuite times the hook before and after an opaque command that breaks a rule or a claim.
func watchSuite(b *bench) error {
	const violation = watchedFile + ", line 4: panic(2)"
	fmt.Fprintln(b.table, "opaque command\tfiles\thook\tms\tgit status ms\tratio\tCPU ms\tgit status CPU ms\tratio (limits 2x)")
	for _, c := range []watchCase{
		{"a check on **/*.go", violation, 20_000, withChecks(1)},
		{"a check on **/*.go", violation, treeFiles, withChecks(1)},
		{"5,000 checks", violation, treeFiles, withChecks(5000)},
		{"** claimed", watchedFile + " was changed", treeFiles, func(s *canon.Store) error { return claim(s, "**") }},
	} {
		if err := b.timeWatch(c); err != nil {
			return fmt.Errorf("%s, %d files: %w", c.name, c.files, err)
		}
	}
	return nil
}

// withChecks adds one check on every file, and the rest on a directory each.
func withChecks(count int) func(*canon.Store) error {
	rules := []canon.Entry{{Text: "Return errors", Globs: []string{"**/*.go"}, Check: canon.Check{Forbid: `panic\(`}}}
	for n := 1; n < count; n++ {
		rules = append(rules, canon.Entry{Text: fmt.Sprint("Leave out call ", n), Globs: []string{fmt.Sprintf("src/area%d/part%d/**", n/5, n%5)}, Check: canon.Check{Forbid: fmt.Sprintf(`call%d\(`, n)}})
	}
	return func(s *canon.Store) error {
		return s.Update(context.Background(), func(tx *canon.Tx) error { _, err := tx.AddAll(canon.Rule, rules); return err })
	}
}

type timings struct{ wall, cpu []time.Duration }

// timeWatch removes the hook's state for every other run, so that those are first times.
func (b *bench) timeWatch(c watchCase) error {
	root, err := b.treeOf(c.files)
	if err != nil {
		return err
	}
	store, _, err := canon.Init(context.Background(), root)
	if err != nil {
		return err
	}
	if err := errors.Join(c.setUp(store), git(root, "status")); err != nil {
		return err
	}
	const runs, old = 14, "package part\n\npanic(1)\n"
	rows := []string{"before, first time", "after, first time", "before, again", "after, again"}
	hook, status := make([]timings, len(rows)), new(timings)
	measure := func(into *timings, input string, argv ...string) (string, error) {
		took, out, err := b.timed(input, argv...)
		into.wall, into.cpu = append(into.wall, took), append(into.cpu, b.cpu)
		return out, err
	}
	for run := range runs {
		if run%2 == 0 {
			if err := os.RemoveAll(filepath.Join(store.StateDir(), "sessions")); err != nil {
				return err
			}
		}
		// The file starts with a violation that is not committed, and is not the command's.
		for step, text := range []string{old, old + "panic(2)\n"} {
			if err := os.WriteFile(filepath.Join(root, watchedFile), []byte(text), 0o600); err != nil {
				return err
			}
			call := hookCall{event: []string{"PreToolUse", "PostToolUse"}[step], tool: "Bash", path: "make"}
			out, err := measure(&hook[run%2*2+step], call.payload(root, fmt.Sprint("watch-", run)), b.binary("stet-hook"))
			if err != nil {
				return err
			}
			if step == 0 && out != "" || step == 1 && !strings.Contains(out, c.expect) || strings.Contains(out, "panic(1)") {
				return fmt.Errorf("%s: unexpected reply %q", call.event, out)
			}
			if _, err := measure(status, "", "git", "-C", root, "status", "--short"); err != nil {
				return err
			}
		}
	}
	compare := func(own, yardstick []time.Duration) string {
		return fmt.Sprintf("%.0f\t%.0f\t%s", median(own), median(yardstick), b.against(median(own)/median(yardstick), 2, "%.2fx"))
	}
	for i, row := range rows {
		fmt.Fprintf(b.table, "%s\t%d\t%s\t%s\t%s\n", c.name, c.files, row, compare(hook[i].wall, status.wall), compare(hook[i].cpu, status.cpu))
	}
	return git(root, "checkout", "--", watchedFile)
}
