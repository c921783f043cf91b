package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// timed runs a program on an input, and returns how long it lived and what it
// printed. Both go through files, so no goroutine of ours competes with it.
func (b *bench) timed(input string, argv ...string) (time.Duration, string, error) {
	inPath, outPath := filepath.Join(b.scratch, "stdin"), filepath.Join(b.scratch, "stdout")
	_, _ = os.Remove(inPath), os.Remove(outPath) // truncating instead would flush them to disk
	if err := os.WriteFile(inPath, []byte(input), 0o600); err != nil {
		return 0, "", err
	}
	in, err := os.Open(inPath)
	if err != nil {
		return 0, "", err
	}
	defer in.Close()
	out, err := os.Create(outPath)
	if err != nil {
		return 0, "", err
	}
	defer out.Close()

	warnings, err := os.OpenFile(filepath.Join(b.scratch, "stderr"), os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return 0, "", err
	}
	defer warnings.Close()

	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Dir = in, out, warnings, b.dir
	cmd.Env = append([]string{"STET_NO_OPEN=1", "PATH=" + os.Getenv("PATH")}, b.env...)
	start := time.Now()
	ended := cmd.Run()
	took := time.Since(start)
	if cmd.ProcessState != nil {
		b.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	if ended != nil {
		said, _ := os.ReadFile(warnings.Name())
		ended = fmt.Errorf("%w\n%s", ended, said)
	}
	printed, err := os.ReadFile(outPath)
	return took, string(printed), cmp.Or(ended, err)
}

func median(samples []time.Duration) float64 {
	slices.Sort(samples)
	return float64(samples[len(samples)/2]) / float64(time.Millisecond)
}

// peak returns the most memory, in MB, that a program held.
func (b *bench) peak(input string, argv ...string) (float64, error) {
	_, out, err := b.timed(input, append([]string{b.binary("peak")}, argv...)...)
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(strings.TrimSpace(out), 64)
}
