package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// mirrorSuite times stet mirror over 1 GB of history against grep -c.
func mirrorSuite(b *bench) error {
	const turns = 12000
	dir := filepath.Join(b.scratch, "mirror")
	defer os.RemoveAll(dir)
	if err := writeHistory(dir, turns, 1<<30); err != nil {
		return err
	}
	argv := []string{b.binary("stet"), "mirror", "--json", "--from", dir}
	var mirrors, greps []time.Duration
	for range min(b.runs, 3) {
		took, _, err := b.timed("", "grep", "-r", "-c", `"type":"user"`, dir)
		if err != nil {
			return err
		}
		greps = append(greps, took)
		took, out, err := b.timed("", argv...)
		if err != nil {
			return err
		}
		mirrors = append(mirrors, took)
		var portrait struct{ Typed int }
		if err := json.Unmarshal([]byte(out), &portrait); err != nil {
			return err
		} else if portrait.Typed != turns {
			return fmt.Errorf("stet mirror counted %d typed turns of %d", portrait.Typed, turns)
		}
	}
	peak, err := b.peak("", argv...)
	if err != nil {
		return err
	}
	fmt.Fprintln(b.table, "stet mirror\tturns\tms\tgrep -c ms\tratio (limit 5)\tMB (limit 200)")
	fmt.Fprintf(b.table, "1 GB of history\t%d\t%.0f\t%.0f\t%s\t%s\n", turns, median(mirrors), median(greps),
		b.against(median(mirrors)/median(greps), 5, "%.2fx"), b.against(peak, 200, "%.0f"))
	return nil
}
