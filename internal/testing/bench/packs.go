package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// packSuite times the hook with five packs and a personal file of 20 rules each,
// beside the same project with neither.
func packSuite(b *bench) error {
	config := filepath.Join(b.scratch, "packs-config")
	defer func() { b.env = nil }()
	b.env = []string{"AI_AGENT=claude-code_harness", "HOME=" + config, "XDG_CONFIG_HOME=" + config}
	calls := []hookCall{hookCalls[0], hookCalls[1], hookCalls[2], hookCalls[3], hookCalls[4], hookCalls[8], hookCalls[9]}
	fmt.Fprintln(b.table, hookHeading)
	if err := b.timeCalls(canonSize{80, 2, noPacks}, calls, hookCall.payload, "claude"); err != nil {
		return err
	}
	if err := writeSource(filepath.Join(config, "stet"), "me"); err != nil {
		return err
	}
	calls[0].expect, calls[2].expect = "rule me:", "rule pack4:"
	return b.timeCalls(canonSize{80, 2, withPacks}, calls, hookCall.payload, "claude")
}

// writeSource writes 20 rules: two for every file, and the rest for an area each.
func writeSource(dir, name string) error {
	var text strings.Builder
	for n := 1; n <= 20; n++ {
		fmt.Fprintf(&text, "## %d — Ask %s before a change to limit %[1]d <!-- id:%[2]sn%[1]d -->\n\n", n, name)
		if n <= 18 {
			fmt.Fprintf(&text, "Globs: `src/area%d/**`\n\n", n)
		}
	}
	return errors.Join(os.MkdirAll(dir, 0o777), os.WriteFile(filepath.Join(dir, "RULES.md"), []byte(text.String()), 0o600))
}
