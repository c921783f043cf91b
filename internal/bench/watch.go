package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"stet/canon"
)

// watchSuite times the two surveys around an opaque command, with every file claimed.
func watchSuite(b *bench) error {
	root, err := b.bigTree()
	if err != nil {
		return err
	}
	store, _, err := canon.Init(context.Background(), root)
	if err != nil {
		return err
	}
	if err := claim(store, "**"); err != nil {
		return err
	}
	const runs, changed = 7, "src/area500/part1/file1.go"
	var before, after, status []time.Duration
	noticed := 0
	for run := range runs {
		call, session := hookCall{event: "PreToolUse", tool: "Bash", path: "make"}, fmt.Sprint("watch-", run)
		took, early, err := b.timed(call.payload(root, session), b.binary("stet-hook"))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(root, changed), fmt.Append(nil, "// ", run), 0o600); err != nil {
			return err
		}
		before, call.event = append(before, took), "PostToolUse"
		took, out, err := b.timed(call.payload(root, session), b.binary("stet-hook"))
		if err != nil {
			return err
		}
		if after = append(after, took); strings.Contains(out, changed+" was changed") {
			noticed++
		} else if !strings.Contains(early+out, "did not finish") {
			return fmt.Errorf("the change was missed in silence: %q", early+out)
		}
		if took, _, err = b.timed("", "git", "-C", root, "status", "--short"); err != nil {
			return err
		}
		status = append(status, took)
	}
	fmt.Fprintln(b.table, "opaque command, ** claimed in 100,000 files\tms (deadline 2,000)\tgit status ms\tratio")
	for i, samples := range [][]time.Duration{before, after} {
		fmt.Fprintf(b.table, "%s\t%s\t%.0f\t%.1fx\n", []string{"before", fmt.Sprintf("after: noticed %d of %d", noticed, runs)}[i],
			b.against(median(samples), 2000, "%.0f"), median(status), median(samples)/median(status))
	}
	return nil
}
