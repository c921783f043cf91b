package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"stet/internal/learn/history"
	"stet/internal/learn/sift"
)

// The fit ranks held-out sentences well, and badly if its labels are swapped.
func TestTheFitFollowsItsLabels(t *testing.T) {
	var turns, swapped []labelledTurn
	var held project
	for i, line := range slices.Collect(strings.Lines(sentences)) {
		label, text, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if i%5 == 0 {
			held.add(history.Turn{Text: text}, strings.Replace(label, "wish", "preference", 1), false)
			continue
		}
		turns, swapped = append(turns, labelledTurn{sift.Sentences(text), label == "wish"}), append(swapped, labelledTurn{sift.Sentences(text), label != "wish"})
	}
	measure := func(turns []labelledTurn) float64 {
		ranking, _ := sift.Rank(held.turns, sift.RankOptions{Weights: &sift.Weights{Words: fitTurns(turns, nil, sift.ModelSize(0))}})
		chance, _, _ := auc([]result{{project: held, scores: map[string][]float64{"": ranking.Scores}}}, "", true)
		return chance
	}
	if correct, wrong := measure(turns), measure(swapped); correct < 0.85 || wrong > 0.5 {
		t.Errorf("on held-out sentences the AUC is %.2f, and with swapped labels %.2f", correct, wrong)
	}
}

// STET_TURNS names a folder with turns.tsv and labels.tsv.
func TestOnProjectsLeftOut(t *testing.T) {
	dir := os.Getenv("STET_TURNS")
	if dir == "" {
		t.Skip("STET_TURNS is not set")
	}
	projects, err := readProjects(dir)
	if err != nil {
		t.Fatal(err)
	}
	results, err := leaveOneOut(projects, nil)
	if err != nil {
		t.Fatal(err)
	}
	ours, wishes, turns := auc(results, "words", true)
	length, _, _ := auc(results, "length", true)
	if t.Logf("AUC %.3f, and %.3f by length, on %d wishes in %d turns", ours, length, wishes, turns); !(ours >= 0.88 && ours > length) {
		t.Error("the ranking must reach 0.88 and beat the length of the text")
	}
}
