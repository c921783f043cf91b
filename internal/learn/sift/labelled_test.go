package sift

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"stet/internal/learn/history"
	"stet/internal/learn/moments"
)

// labelled returns the history in STET_HISTORY, and its
// labels by turn. It skips the test if there are none.
func labelled(tb testing.TB) ([]history.Turn, map[int]string) {
	dir := os.Getenv("STET_HISTORY")
	if dir == "" {
		tb.Skip("set STET_HISTORY to a directory of labelled transcripts")
	}
	data, err := os.ReadFile(filepath.Join(dir, "labels.tsv"))
	if err != nil {
		tb.Fatal(err)
	}
	store, err := moments.Open(tb.Context(), tb.TempDir(), dir, moments.Options{ReadOnly: true})
	if err != nil {
		tb.Fatal(err)
	}
	turns, err := store.Turns()
	if err != nil {
		tb.Fatal(err)
	}
	key := func(file, id string) string {
		if strings.HasPrefix(id, "line:") {
			return filepath.Base(file) + id
		}
		return id
	}
	byKey := map[string]string{}
	for line := range strings.Lines(string(data)) {
		if f := strings.Split(line, "\t"); len(f) > 3 {
			byKey[key(f[0], f[1])] = f[2]
		}
	}
	labels := map[int]string{}
	for i, t := range turns {
		if label, ok := byKey[key(t.Session, t.ID)]; ok {
			labels[i] = label
		}
	}
	return turns, labels
}

// auc is the chance that a positive outscores a negative; a tie counts half.
func auc(scores map[bool][]float64) float64 {
	wins := 0.0
	for _, p := range scores[true] {
		for _, n := range scores[false] {
			wins += float64(cmp.Compare(p, n)+1) / 2
		}
	}
	return wins / float64(len(scores[true])*len(scores[false]))
}

func TestLabelled(t *testing.T) {
	turns, labels := labelled(t)
	keyword := regexp.MustCompile(`(?i)\b(always|never|prefer|don['’]?t|do not|should|instead|remember|from now on|make sure)\b`)
	ours, baseline := map[bool][]float64{}, map[bool][]float64{}
	flagged := map[string]int{}
	all := map[string]int{}
	for i, label := range labels {
		is := label == "preference"
		ours[is] = append(ours[is], Score(turns[i]))
		baseline[is] = append(baseline[is], float64(len(keyword.FindAllString(turns[i].Text, 1))))
		if all[label]++; IsCorrection(turns[i]) {
			flagged[label]++
		}
	}
	t.Logf("AUC %.3f, keywords %.3f, on %d preferences in %d model-labelled turns", auc(ours), auc(baseline), len(ours[true]), len(labels))
	t.Logf("taken for corrections: %v of %v", flagged, all)
	if got := auc(ours); !(got >= 0.8 && got > auc(baseline)) {
		t.Error("the ranking must reach 0.8 and beat the keywords")
	}
	for _, d := range Drafts(turns, "", 20) {
		t.Logf("draft %q %v, said %d times", d.Text, d.Globs, len(d.Evidence))
	}
}

func BenchmarkTurn(b *testing.B) {
	turns, _ := labelled(b)
	for name, f := range map[string]func(history.Turn) bool{
		"Score":        func(t history.Turn) bool { return Score(t) > 0.5 },
		"IsCorrection": IsCorrection,
		"Matcher":      NewMatcher("Always run the tests before committing"),
		"Drafts":       func(t history.Turn) bool { return Drafts([]history.Turn{t}, "", 1) != nil },
	} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				f(turns[i%len(turns)])
			}
		})
	}
}
