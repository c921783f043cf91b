package soak

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"text/tabwriter"
	"time"
)

type event int

const (
	deniedWrites event = iota
	missedDeadlines
	uncheckedWrites
	lockTimeouts
)

var eventNames = [...]string{
	deniedWrites:    "writes denied under a claim that was certainly open",
	missedDeadlines: "hook calls that missed the deadline",
	uncheckedWrites: "of those, writes under such a claim",
	lockTimeouts:    "lock timeouts",
}

// figures are logged and never asserted, since they depend on the machine.
type figures struct {
	mu      sync.Mutex
	times   map[string][]time.Duration
	events  [len(eventNames)]int
	peakKB  map[string]int64 // of the programs that have ended
	servers []*exec.Cmd
}

func (f *figures) lock() (unlock func()) {
	f.mu.Lock()
	if f.times == nil {
		f.times, f.peakKB = map[string][]time.Duration{}, map[string]int64{}
	}
	return f.mu.Unlock
}

func (f *figures) took(name string, d time.Duration) {
	defer f.lock()()
	f.times[name] = append(f.times[name], d)
}

func (f *figures) count(e event) {
	defer f.lock()()
	f.events[e]++
}

func (f *figures) running(cmd *exec.Cmd) {
	defer f.lock()()
	f.servers = append(f.servers, cmd)
}

// ended records only an upper bound on memory: Linux starts a child's peak at its parent's.
func (f *figures) ended(cmd *exec.Cmd) {
	defer f.lock()()
	if name := filepath.Base(cmd.Path) + " (at most)"; cmd.ProcessState != nil {
		f.peakKB[name] = max(f.peakKB[name], cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	}
}

func (f *figures) table() string {
	defer f.lock()()
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for e, name := range eventNames {
		fmt.Fprintf(w, "%s: %d\n", name, f.events[e])
	}
	total := 0
	fmt.Fprintln(w, "operation\tcount\tp50 ms\tp95\tp99\tmax")
	for _, name := range slices.Sorted(maps.Keys(f.times)) {
		times := slices.Sorted(slices.Values(f.times[name]))
		at := func(percent int) int64 { return times[(len(times)-1)*percent/100].Milliseconds() }
		fmt.Fprintf(w, "%s\t%d\t%d\t%d\t%d\t%d\n", name, len(times), at(50), at(95), at(99), at(100))
		total += len(times)
	}
	fmt.Fprintf(w, "all\t%d\n", total)
	for _, cmd := range f.servers {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
		_, peak, _ := strings.Cut(string(status), "VmHWM:")
		var kb int64
		_, _ = fmt.Sscan(peak, &kb)
		name := filepath.Base(cmd.Path) + " (serving)"
		f.peakKB[name] = max(f.peakKB[name], kb)
	}
	for _, name := range slices.Sorted(maps.Keys(f.peakKB)) {
		fmt.Fprintf(w, "peak memory of %s: %d MB\n", name, f.peakKB[name]>>10)
	}
	_ = w.Flush()
	return b.String()
}
