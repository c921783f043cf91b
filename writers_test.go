package stet_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/fsnotify/fsnotify"

	"stet/canon"
)

// stetIn prepares a stet process. TestMain has put the program on PATH.
func stetIn(t *testing.T, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "stet", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "STET_NO_OPEN=1")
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

func TestKilledWriter(t *testing.T) {
	const text = "Footers hold one line"
	decide := []string{"decide", "which-footer", "A", "--because", text}
	for _, tt := range []struct {
		before, args []string
		kind         canon.Kind
		done         canon.Status // where the question ends up
		want         int          // entries with the text, in the end
	}{
		{nil, []string{"note", text, "--globs", "**"}, canon.Note, "", 1},
		{nil, []string{"rule", text}, canon.Rule, "", 1},
		{nil, decide, canon.Rule, canon.Decided, 1},
		{decide, []string{"undo", "which-footer"}, canon.Rule, canon.Pending, 0},
	} {
		t.Run(tt.args[0], func(t *testing.T) {
			t.Parallel()
			kills := 0
			for step := 1; step <= 20; step++ {
				store := projectWithQuestion(t)
				if tt.before != nil {
					runStet(t, store.Root(), tt.before...)
				}
				if killAtStep(t, store, step, tt.args) {
					kills++
				}
				for _, kind := range []canon.Kind{canon.Rule, canon.Note} {
					if len(soundEntries(t, store, kind)) == 0 {
						t.Fatalf("step %d: the earlier %s is lost", step, kind)
					}
				}
				_, status, err := store.Item("which-footer")
				if err != nil {
					t.Fatalf("step %d: %v", step, err)
				}

				// Whoever finds the work unfinished runs the command again.
				if status != tt.done {
					runStet(t, store.Root(), tt.args...)
				}
				runStet(t, store.Root(), "sync")
				if left, _ := filepath.Glob(filepath.Join(store.Root(), ".AGENTS.md.*")); len(left) > 0 {
					t.Errorf("step %d: %q is left behind", step, left)
				}
				if got := soundEntries(t, store, tt.kind); len(got) != 1+tt.want {
					t.Errorf("step %d: the %ss are %q", step, tt.kind, got)
				}
			}
			if kills == 0 {
				t.Error("the writer always finished before it could be killed")
			}
			t.Logf("killed %d times", kills)
		})
	}
}

// killAtStep runs stet and kills it on its nth change to the disk. It reports whether that was in time.
func killAtStep(t *testing.T, store *canon.Store, n int, args []string) bool {
	t.Helper()
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = watcher.Close() }()
	queue, _ := store.QueueDirs()
	status, _ := store.Status("which-footer")
	for _, dir := range append(queue, store.Root(), store.Dir(), store.ItemDir(status, "which-footer")) {
		if err := watcher.Add(dir); err != nil {
			t.Fatal(err)
		}
	}
	cmd := stetIn(t, store.Root(), args...)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		for range watcher.Events {
			if n--; n == 0 {
				_ = cmd.Process.Kill()
			}
		}
	}()
	return cmd.Wait() != nil
}
