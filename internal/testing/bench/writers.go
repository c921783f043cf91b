package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"stet/canon"
	"stet/internal/session"
)

// writersSuite starts many writers at once, and waits for the last.
func writersSuite(b *bench) error {
	const writers, limit = 32, 3
	fmt.Fprintln(b.table, "32 writers at once\tms at 1,000 entries\tat 10,000\tratio\tlimit")
	for _, kind := range []canon.Kind{canon.Note, canon.Rule} {
		var samples [2][]time.Duration
		for run := range min(b.runs, 5) {
			for i, entries := range [2]int{1000, 10000} {
				took, err := b.writeAtOnce(filepath.Join(b.scratch, fmt.Sprint("writers-", kind, run, entries)), kind, entries, writers)
				if err != nil {
					return err
				}
				samples[i] = append(samples[i], took)
			}
		}
		few, many := median(samples[0]), median(samples[1])
		fmt.Fprintf(b.table, "stet %s\t%.0f\t%.0f\t%s\t%dx\n", kind, few, many, b.against(many/few, limit, "%.1fx"), limit)
	}
	return nil
}

func (b *bench) writeAtOnce(root string, kind canon.Kind, entries, writers int) (time.Duration, error) {
	if err := makeCanon(root, entries, ownFormat); err != nil {
		return 0, err
	}
	store, err := canon.Open(root)
	if err != nil {
		return 0, err
	}
	if _, err := session.MakeDir(store.StateDir()); err != nil { // as a hook does, so that the writers keep an index
		return 0, err
	}
	start, ended := time.Now(), make(chan error)
	for n := range writers {
		cmd := exec.Command(b.binary("stet"), string(kind), fmt.Sprintf("Always call helper%d before you write to table%[1]d", n), "--globs", "src/area3")
		cmd.Dir, cmd.Env = root, []string{"STET_NO_OPEN=1", "PATH=" + os.Getenv("PATH")}
		go func() {
			out, err := cmd.CombinedOutput()
			if err != nil {
				err = fmt.Errorf("%w: %s", err, out)
			}
			ended <- err
		}()
	}
	for range writers {
		err = errors.Join(err, <-ended)
	}
	took := time.Since(start)
	if text, _ := os.ReadFile(store.File(kind)); err == nil && strings.Count(string(text), "Always call helper") != writers {
		err = errors.New("not every write was kept")
	}
	return took, err
}
