package programs

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"stet/canon"
	"stet/internal/testing/scratch"
)

// stetIn prepares a stet process. TestMain has put the program on PATH.
func stetIn(t *testing.T, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "stet", args...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(os.Environ(), scratch.Env(t.TempDir()), []string{"STET_NO_OPEN=1"})
	return cmd
}

func runStet(t *testing.T, dir string, args ...string) {
	t.Helper()
	if out, err := stetIn(t, dir, args...).CombinedOutput(); err != nil {
		t.Errorf("stet %q: %v\n%s", args, err, out)
	}
}

// projectWithQuestion returns a project with one rule, one note and the open question "which-footer".
func projectWithQuestion(t *testing.T) *canon.Store {
	t.Helper()
	store, _, err := canon.Init(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	runStet(t, store.Root(), "rule", "Log ids, never names")
	runStet(t, store.Root(), "note", "prices are in cents", "--globs", "**")
	runStet(t, store.Root(), "ask", "Which footer?", "Thanks", "See you soon")
	return store
}

// soundEntries returns the texts in a canon file, which must have no problem and no number twice.
func soundEntries(t *testing.T, store *canon.Store, kind canon.Kind) []string {
	t.Helper()
	list, err := store.Entries(kind)
	if err != nil || len(list.Problems) > 0 {
		t.Fatalf("reading the %ss: %v, %v", kind, err, list.Problems)
	}
	var texts []string
	for i, e := range list.Entries {
		if i > 0 && e.N == list.Entries[i-1].N {
			t.Errorf("two %ss have the number %d", kind, e.N)
		}
		texts = append(texts, e.Text)
	}
	return texts
}

func TestHundredWriters(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, ".stet"), 0o777); err != nil {
		t.Fatal(err)
	}
	want := map[canon.Kind][]string{}
	var wg sync.WaitGroup
	for i := range 50 {
		note, rule := fmt.Sprintf("cache %d is cleared hourly", i), fmt.Sprintf("Keep table %d sorted", i)
		want[canon.Note], want[canon.Rule] = append(want[canon.Note], note), append(want[canon.Rule], rule)
		wg.Go(func() { runStet(t, dir, "note", note, "--globs", "**") })
		wg.Go(func() { runStet(t, dir, "rule", rule) })
	}
	wg.Wait()

	store, err := canon.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	for kind, texts := range want {
		got := soundEntries(t, store, kind)
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(texts))) {
			t.Errorf("of 50 %ss, the canon has %d: %q", kind, len(got), got)
		}
	}
	if block, _ := os.ReadFile(filepath.Join(dir, "AGENTS.md")); strings.Count(string(block), "Keep table") != 50 {
		t.Errorf("the block is out of date:\n%s", block)
	}
}
