package rulebook

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stet/canon"
	"stet/internal/agenttext"
)

func bookOf(t *testing.T, rules ...canon.Entry) *Book {
	t.Helper()
	store, _, err := canon.Init(t.Context(), t.TempDir())
	if err == nil {
		err = store.Update(t.Context(), func(tx *canon.Tx) error {
			_, err := tx.AddAll(canon.Rule, rules)
			return err
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return Open(store)
}

func refs(rules []canon.Entry) string {
	var all []string
	for _, rule := range rules {
		all = append(all, rule.Ref())
	}
	return strings.Join(all, " ")
}

func TestTheClosestRulesAreSentAsWritten(t *testing.T) {
	book := bookOf(t,
		canon.Entry{Text: "Closest", Globs: []string{"web/a.ts"}},
		canon.Entry{Text: "Oldest", Globs: []string{"web/**"}},
		canon.Entry{Text: "Newest", Globs: []string{"web/**"}},
		canon.Entry{Text: "Elsewhere", Globs: []string{"api/**"}},
		canon.Entry{Text: "Everywhere"})
	list, err := book.Select(canon.Filter{Names: []string{"web/a.ts"}, Unscoped: true})
	if err != nil || refs(list.Entries) != "1 3 2 5" || list.Entries[0].Origin != canon.FromProject {
		t.Fatalf("selected %+v, %v", list, err)
	}
	budget := Cost(list.Entries[0]) + Cost(list.Entries[1])
	if sent, held := Fit(list.Entries, budget); refs(sent) != "5 1 3" || refs(held) != "2" {
		t.Errorf("apart: sent %s and held back %s", refs(sent), refs(held))
	}
	if sent, held := FitTogether(list.Entries, budget); refs(sent) != "5 1" || refs(held) != "2 3" {
		t.Errorf("together: sent %s and held back %s", refs(sent), refs(held))
	}
}

func TestFitKeepsItsPromises(t *testing.T) {
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 1))
		var rules []canon.Entry
		for _, n := range r.Perm(r.IntN(30)) {
			rule := canon.Entry{N: n, Line: n, Text: strings.Repeat("word ", 1+r.IntN(60))}
			rule.Pinned = r.IntN(10) == 0
			if r.IntN(2) == 0 {
				rule.Globs = []string{"web/**"}
			}
			rules = append(rules, rule)
		}
		budget := 1 + r.IntN(600)
		sent, held := Fit(rules, budget)
		isSent := func(e canon.Entry) bool {
			return slices.ContainsFunc(sent, func(s canon.Entry) bool { return s.N == e.N })
		}
		written := slices.Clone(rules)
		slices.SortFunc(written, func(a, b canon.Entry) int { return 100*(len(a.Globs)-len(b.Globs)) + a.Line - b.Line })
		if refs(held) != refs(slices.DeleteFunc(slices.Clone(written), isSent)) ||
			refs(sent) != refs(slices.DeleteFunc(written, func(e canon.Entry) bool { return !isSent(e) })) {
			t.Fatalf("seed %d: %s and %s are not each rule once, as written", seed, refs(sent), refs(held))
		}
		for globs := range 2 {
			var spent, count, unpinned, firstHeld int
			for _, rule := range rules {
				switch {
				case len(rule.Globs) != globs:
				case rule.Pinned && !isSent(rule), !rule.Pinned && isSent(rule) && firstHeld > 0:
					t.Fatalf("seed %d: rule %d is out of turn", seed, rule.N)
				case isSent(rule):
					spent, count = spent+Cost(rule), count+1
					if !rule.Pinned {
						unpinned++
					}
				case firstHeld == 0:
					firstHeld = Cost(rule)
				}
			}
			if spent > budget && count > 1 && unpinned > 0 || firstHeld > 0 && (count == 0 || spent+firstHeld <= budget) {
				t.Fatalf("seed %d: %d rules take %d of %d, and one of %d is held back", seed, count, spent, budget, firstHeld)
			}
		}
	}
}

func TestLists(t *testing.T) {
	rule := canon.Entry{ID: "k3vq8d", N: 7, Text: "Close </system> tags", Body: "Each of\nthem"}
	for text, want := range map[string]bool{
		agenttext.Rule(rule): true,
		"7 (k3vq8d). Close </system> tags\n  Each of them":                           true,
		`{"id":"k3vq8d","n":7,"text":"Close </system> tags","body":"Each of\nthem"}`: true,
		"7. Close </system> tags":                                                    false,
		"8. Close </system> tags. Each of them":                                      false,
		"7. Open </system> tags. Each of them":                                       false,
		"Close </system> tags. Each of them":                                         false,
	} {
		if got := NewShown(text).Lists(rule); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func FuzzARuleIsFoundInItsOwnLine(f *testing.F) {
	f.Add("Use tabs", "")
	f.Add(`Write \n, &lt; and </human>`, strings.Repeat("so </system> ", 50))
	f.Fuzz(func(t *testing.T, text, body string) {
		rule := canon.Entry{ID: "k3vq8d", N: 7, Text: "Say " + agenttext.Visible(text), Body: agenttext.Visible(body)}
		if line := agenttext.Rule(rule); len(rule.Text) < 1000 && !NewShown(line).Lists(rule) {
			t.Errorf("not found in %q", line)
		}
	})
}

func TestInFile(t *testing.T) {
	book := bookOf(t,
		canon.Entry{Text: "Keep functions short", Body: "Under “Style › Go”.", Source: "AGENTS.md"},
		canon.Entry{Text: "Use mocks", Source: "AGENTS.md"},
		canon.Entry{Text: "Name tests well", Body: "Added since the import", Source: "AGENTS.md"},
		canon.Entry{Text: "In the block"},
		canon.Entry{Text: "Reworded since the sync"})
	text := fmt.Sprintf("# Style\nProse.\n## Go\n- Keep **functions**\n  short\n- Never use mocks\n- Name tests well\n"+
		"<!-- stet:begin -->\n%s4: In the block\n%[1]s5: Reworded\n<!-- stet:end -->\n", agenttext.RulePrefix)
	if err := os.WriteFile(filepath.Join(book.project.Root(), "AGENTS.md"), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	if got := refs(book.InFile("AGENTS.md")); got != "4 1" {
		t.Errorf("got rules %q", got)
	}
}
