// Command bench times stet's binaries as whole processes, each as a ratio to a
// yardstick run in turn with it. Run it with "make bench".
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"text/tabwriter"
	"time"
)

// A bench is one run: where the binaries are, and the table of results.
type bench struct {
	bin, scratch string
	runs         int
	moments      int      // in the neural suite
	env          []string // added to what timed programs get
	dir          string   // where they run
	table        *tabwriter.Writer
	missed       int
	cpu          time.Duration // of the program last timed, with its children
}

var suites = []struct {
	name string
	run  func(*bench) error
}{
	{"hook", hookSuite},
	{"packs", packSuite},
	{"dialects", dialectSuite},
	{"enforce", enforceSuite},
	{"structure", structureSuite},
	{"watch", watchSuite},
	{"judge", judgeSuite},
	{"capture", captureSuite},
	{"doctor", doctorSuite},
	{"check", checkSuite},
	{"mirror", mirrorSuite},
	{"learn", learnSuite},
	{"neural", neuralSuite},
	{"writers", writersSuite},
	{"scale", scaleSuite},
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	b := &bench{table: tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	flag.StringVar(&b.bin, "bin", "bin", "directory of the built binaries")
	flag.IntVar(&b.runs, "runs", 300, "runs of each process")
	flag.IntVar(&b.moments, "moments", 6000, "moments in the neural suite")
	only := flag.String("only", "", "run one suite")
	flag.Parse()
	if b.bin, err = filepath.Abs(b.bin); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "stet-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)

	fmt.Printf("%s/%s, %d cores, %s; medians\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	for _, suite := range suites {
		if *only != "" && *only != suite.name {
			continue
		}
		fmt.Println()
		if err := errors.Join(suite.run(b), b.table.Flush()); err != nil {
			return fmt.Errorf("%s: %w", suite.name, err)
		}
	}
	if b.missed > 0 {
		return fmt.Errorf("%d figures are over their limits", b.missed)
	}
	return nil
}

// against words a figure, marking and counting it if it is over its limit.
func (b *bench) against(figure, limit float64, format string) string {
	text := fmt.Sprintf(format, figure)
	if figure > limit {
		b.missed++
		return text + " OVER"
	}
	return text
}

func (b *bench) binary(name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(b.bin, name)
}
