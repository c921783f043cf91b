package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"stet/internal/learn/sift"
)

const proposals = 5

var keyword = regexp.MustCompile(`(?i)\b(always|never|prefer|don['’]?t|do not|should|instead|remember|from now on|make sure)\b`)

// methods are the ways of ranking that are compared. The last needs an encoder.
var methods = []string{"keywords", "length", "words", "neural"}

// A result is how each method does on a project that it has not seen.
type result struct {
	project
	scores   map[string][]float64
	proposed map[string][]sift.Wish
}

func leaveOneOut(projects []project, e sift.Encoder) (results []result, err error) {
	for i, p := range projects {
		weights, err := fit(slices.Delete(slices.Clone(projects), i, i+1), e)
		if err != nil {
			return nil, err
		}
		r := result{p, map[string][]float64{}, map[string][]sift.Wish{}}
		for _, t := range p.turns {
			r.scores["keywords"] = append(r.scores["keywords"], float64(len(keyword.FindAllString(t.Text, 1))))
			r.scores["length"] = append(r.scores["length"], float64(utf8.RuneCountInString(t.Text)))
		}
		for method, encoder := range map[string]sift.Encoder{"words": nil, "neural": e} {
			if method == "neural" && e == nil {
				continue
			}
			ranking, err := sift.Rank(p.turns, sift.RankOptions{Weights: &weights, Encoder: encoder})
			if err != nil {
				return nil, err
			}
			r.scores[method], r.proposed[method] = ranking.Scores, ranking.Wishes[:min(len(ranking.Wishes), proposals)]
		}
		results = append(results, r)
	}
	return results, nil
}

// auc is the chance that a wish outscores another turn, over some projects together. A tie counts half.
func auc(results []result, method string, withEnriched bool) (chance float64, wishes, turns int) {
	scores := map[bool][]float64{}
	for _, r := range results {
		for i, score := range r.scores[method] {
			if withEnriched || !r.enriched[i] {
				scores[r.wishes[i]] = append(scores[r.wishes[i]], score)
			}
		}
	}
	for _, wish := range scores[true] {
		for _, other := range scores[false] {
			chance += float64(cmp.Compare(wish, other)+1) / 2
		}
	}
	return chance / float64(len(scores[true])*len(scores[false])), len(scores[true]), len(scores[true]) + len(scores[false])
}

// isLabelled reports whether the turn that a proposal's words come from is labelled as a wish.
func (r result) isLabelled(w sift.Wish) bool {
	return slices.ContainsFunc(w.Occurrences, func(s sift.Occurrence) bool { return s.Text == w.Text && r.wishes[s.Turn] })
}

func (r result) correct(method string) int {
	return len(slices.DeleteFunc(slices.Clone(r.proposed[method]), func(w sift.Wish) bool { return !r.isLabelled(w) }))
}

func printResults(results []result, show bool) {
	row := func(name string, some []result, withEnriched bool) {
		_, wishes, turns := auc(some, "words", withEnriched)
		fmt.Printf("%-28s %3d in %3d  AUC", name, wishes, turns)
		for _, method := range methods {
			chance, _, _ := auc(some, method, withEnriched)
			fmt.Printf("  %s %.3f", method, chance)
		}
		fmt.Println()
	}
	for i, r := range results {
		row(r.name, results[i:i+1], true)
		for _, method := range methods[2:] {
			fmt.Printf("    %s: %d of %d proposals are labelled as preferences\n", method, r.correct(method), len(r.proposed[method]))
			for _, w := range r.proposed[method] {
				if show {
					fmt.Printf("        %-5t %d× %s\n", r.isLabelled(w), len(w.Occurrences), w.Text)
				}
			}
		}
	}
	for n := 2; n <= len(results); n++ {
		if n == len(results) || results[n].turns[0].ID != "" && results[n-1].turns[0].ID == "" { // the tables, before any transcripts
			row(fmt.Sprintf("the first %d together", n), results[:n], true)
			row("  without picked turns", results[:n], false)
		}
	}
}
