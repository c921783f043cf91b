package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// learnSuite times cold builds at two sizes, and a run with nothing new.
func learnSuite(b *bench) error {
	home := filepath.Join(b.scratch, "learn-home")
	b.env, b.dir = []string{"HOME=" + home, "STET_HOME=" + home}, b.scratch
	defer func() { b.env, b.dir = nil, "" }()
	var cold [2]float64
	var argv []string
	for i, moments := range []int{6_000, 60_000} {
		from := filepath.Join(b.scratch, fmt.Sprint("moments-", moments))
		if err := writeHistory(from, moments, 0); err != nil {
			return err
		}
		argv = []string{b.binary("stet"), "learn", "--from", from, "--brain", "none"}
		var samples []time.Duration
		for range 3 {
			if err := os.RemoveAll(home); err != nil {
				return err
			}
			took, out, err := b.timed("", argv...)
			if err != nil || !strings.HasPrefix(out, fmt.Sprint(moments, " moments")) || strings.Contains(out, "Too little data") {
				return fmt.Errorf("unexpected output %.300q: %w", out, err)
			}
			samples = append(samples, took)
		}
		cold[i] = median(samples)
	}
	steady, _, err := b.timed("", argv...)
	if err != nil {
		return err
	}
	if err := os.RemoveAll(home); err != nil {
		return err
	}
	peak, err := b.peak("", argv...)
	warm := median([]time.Duration{steady})
	fmt.Fprintf(b.table, "stet learn\tms\tratio\tlimit\tMB (limit 500)\ncold, 6,000 moments\t%.0f\t\t\t\n", cold[0])
	fmt.Fprintf(b.table, "cold, 60,000\t%.0f\t%s\t12x\t%s\n", cold[1], b.against(cold[1]/cold[0], 12, "%.1fx"), b.against(peak, 500, "%.0f"))
	fmt.Fprintf(b.table, "nothing new\t%.0f\t%s\t0.1x\t\n", warm, b.against(warm/cold[1], 0.1, "%.3fx"))
	return err
}
