package demo

import (
	"encoding/binary"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stet/canon"
)

// made returns a new demo's directory and its open questions.
func made(t *testing.T) (string, []*canon.Item) {
	t.Helper()
	dir := t.TempDir()
	// A glob that matches no file, a weak rule and a page that is not self-contained are all warnings.
	err := create(t.Context(), dir, func(warning string) {
		if !strings.HasPrefix(warning, "created AGENTS.md") {
			t.Errorf("warning: %s", warning)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return dir, items(t, dir, canon.Pending)
}

func items(t *testing.T, dir string, status canon.Status) []*canon.Item {
	t.Helper()
	store, err := canon.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	list, broken, err := store.Items(status)
	if err != nil || len(broken) > 0 {
		t.Fatal(err, broken)
	}
	return list
}

func TestSevenQuestionsCoverEveryKind(t *testing.T) {
	dir, open := made(t)
	var ids []string
	kinds := map[string]bool{}
	for _, it := range open {
		ids = append(ids, it.ID)
		if len(it.Globs) == 0 || len(it.Tags) == 0 || it.How == "" {
			t.Errorf("%s lacks globs, tags or what to look at", it.ID)
		}
		for _, v := range it.Variants {
			for _, b := range v.Blocks {
				kinds[b.Kind] = true
			}
		}
	}
	if len(ids) != 7 || ids[0] != "day-view" || !slices.IsSorted(ids) {
		t.Errorf("the queue is %q; want seven, sorted, from day-view", ids)
	}
	if got := strings.Join(slices.Sorted(maps.Keys(kinds)), " "); got != "audio code diff image text url" {
		t.Errorf("the block kinds are %s", got)
	}
	if past := items(t, dir, canon.Decided); len(past) != 1 || past[0].RuleID == "" {
		t.Errorf("want one verdict with a rule, got %+v", past)
	}
}

func TestDiffsApplyToTheProject(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir, _ := made(t)
	if _, err := os.Stat(filepath.Join(dir, ".git")); err != nil {
		t.Error(err)
	}
	for _, diff := range []string{gapDiff, estimateDiff} {
		git := exec.CommandContext(t.Context(), "git", "-C", dir, "apply", "--check")
		git.Stdin = strings.NewReader(diff)
		if out, err := git.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, out)
		}
	}
}

func TestNeedsNoGit(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, open := made(t); len(open) != 7 {
		t.Errorf("%d questions are open", len(open))
	}
}

func TestLeavesAUsedDirectoryAlone(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "mine.txt"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := Create(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "is not empty") {
		t.Errorf("got %v, want a refusal", err)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the directory now holds %v", entries)
	}
}

func TestSoundsNeitherClipNorClick(t *testing.T) {
	for name, sound := range map[string][]byte{"bell": bell(), "marimba": marimba()} {
		samples := make([]int16, seconds*sampleRate)
		if _, err := binary.Decode(sound[44:], binary.LittleEndian, samples); err != nil {
			t.Fatal(err)
		}
		if peak := max(slices.Max(samples), -slices.Min(samples)); peak < math.MaxInt16/4 || peak == math.MaxInt16 {
			t.Errorf("%s peaks at %d", name, peak)
		}
		if first, last := samples[0], samples[len(samples)-1]; first != 0 || last != 0 {
			t.Errorf("%s runs from %d to %d, not from silence to silence", name, first, last)
		}
	}
}
