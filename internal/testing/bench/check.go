package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"stet/canon"
)

// checkPatterns mean the same in RE2 and in POSIX's extended syntax.
var checkPatterns = []string{
	`fmt\.Print(ln|f)?\(`, `ioutil\.[A-Z]`, `panic\("`, `time\.Sleep\(`, `os\.Exit\([1-9]`,
	`(TODO|FIXME|XXX):`, `interface\{\}`, `log\.Fatal`, `context\.TODO\(\)`, `"math/rand"`,
	`http://[a-z]+\.com`, `InsecureSkipVerify: +true`, `_ = [a-z]+\.Close\(\)`, `errors\.New\("[A-Z]`, `t\.Skip\(\)`,
	`^func init\(\)`, `(md5|sha1)\.New\(`, `[Pp]assword *:?= *"`, `== (true|false)`, `reflect\.DeepEqual\(`,
}

// checkSuite times a full stet check of the standard library's source against
// git grep, and checks that both find the same lines.
func checkSuite(b *bench) error {
	root := filepath.Join(b.scratch, "stdlib")
	if err := copyStandardLibrary(root); err != nil {
		return err
	}
	// With an -e for each pattern git grep is several times slower, which would flatter stet.
	grepArgs := []string{"grep", "-E", "-I", "-n", "-z", "--no-color", "-e", strings.Join(checkPatterns, "|")}
	run := func(samples *[]time.Duration, name string, args ...string) ([]byte, error) {
		cmd, start := exec.Command(name, args...), time.Now()
		cmd.Dir, cmd.Stderr, cmd.Env = root, os.Stderr, append(os.Environ(), "LC_ALL=C") // grep's fastest
		out, err := cmd.Output()
		*samples = append(*samples, time.Since(start))
		return out, err
	}
	var checks, greps []time.Duration
	var report struct {
		Files      int
		Violations []struct {
			Path string
			Line int
		}
	}
	found, want := map[string]bool{}, map[string]bool{}
	for range min(b.runs, 5) {
		out, err := run(&checks, b.binary("stet"), "check", "--json")
		if bad := json.Unmarshal(out, &report); bad != nil {
			return errors.Join(err, bad)
		}
		for _, v := range report.Violations {
			found[fmt.Sprint(v.Path, ":", v.Line)] = true
		}
		if out, err = run(&greps, "git", grepArgs...); err != nil {
			return err
		}
		for line := range strings.Lines(string(out)) {
			want[strings.Join(strings.SplitN(line, "\x00", 3)[:2], ":")] = true
		}
	}
	if !maps.Equal(found, want) {
		return fmt.Errorf("stet check found %d lines and git grep %d, and they are not the same", len(found), len(want))
	}
	fmt.Fprintln(b.table, "stet check, 20 patterns\tfiles\tlines found\tms\tgit grep -E ms\tratio (limit 2)")
	fmt.Fprintf(b.table, "Go's standard library\t%d\t%d\t%.0f\t%.0f\t%s\n", report.Files, len(found),
		median(checks), median(greps), b.against(median(checks)/median(greps), 2, "%.2fx"))
	return nil
}

// copyStandardLibrary makes a repository of Go's source, with a rule for each pattern.
func copyStandardLibrary(root string) error {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	if err := os.CopyFS(root, os.DirFS(filepath.Join(strings.TrimSpace(string(goroot)), "src"))); err != nil {
		return err
	}
	if err := errors.Join(git(root, "init"), git(root, "-c", "core.compression=0", "add", ".")); err != nil {
		return err
	}
	store, _, err := canon.Init(context.Background(), root)
	if err != nil {
		return err
	}
	var rules strings.Builder
	for i, pattern := range checkPatterns {
		fmt.Fprintf(&rules, "## %d — Keep to convention %[1]d\n\nForbid: `%s`\n\n", i+1, pattern)
	}
	return os.WriteFile(store.File(canon.Rule), []byte(rules.String()), 0o600)
}
