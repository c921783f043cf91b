package agentsmd

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stet/internal/agenttext"
)

// blockOf writes a block of rules, each given as "1: text".
func blockOf(flags string, rules ...string) string {
	b := block{intro: "## stet"}
	for _, rule := range rules {
		it, _ := parseItem(agenttext.RulePrefix + rule)
		b.items = append(b.items, it)
	}
	d, _ := parse(beginPrefix + " pad=1 tail=1 " + flags + " -->\n" + endMarker + "\n")
	b.fit(d.opts.Budget)
	d.put(b.String())
	return "\n" + d.String()
}

func TestMerge(t *testing.T) {
	for name, tt := range map[string]struct{ base, ours, theirs, want string }{
		"both add the block":      {"a\n", "a\n" + blockOf("", "1: x"), "a\nb\n" + blockOf("", "1: y"), "a\nb\n" + blockOf("", "1: x", "1: y")},
		"one takes it out":        {"a\n" + blockOf("", "1: x"), "a\n" + blockOf("", "1: y"), "a\n", "a\n"},
		"renumbered and reworded": {blockOf("", "1: x", "1: y"), blockOf("", "1: x", "2: y"), blockOf("", "1: x", "1: z"), blockOf("", "1: x", "2: z")},
		"new flags":               {blockOf("", "1: x"), blockOf("", "1: y"), blockOf("all=1", "1: x", "2: z [a]"), blockOf("all=1", "1: y", "2: z [a]")},
		"over the budget": {blockOf("budget=15", "1: w", "2: x"), blockOf("budget=15", "1: w", "2: x", "3: y"), blockOf("budget=15", "1: w", "2: x", "3: z"),
			blockOf("budget=15", "1: w", "2: x", "3: y", "3: z")},
		"text next to the block": {"a\n" + blockOf("") + "b\n", "A\n" + blockOf("", "1: x") + "b\n", "a\n" + blockOf("", "1: y") + "B\n", "A\n" + blockOf("", "1: x", "1: y") + "B\n"},
	} {
		side := func(text string) Side {
			path := filepath.Join(t.TempDir(), "side")
			if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
			return Side{Path: path}
		}
		ours := side(tt.ours)
		clean, err := Merge(t.Context(), side(tt.base), ours, side(tt.theirs), 7)
		if got, _ := os.ReadFile(ours.Path); !clean || err != nil || string(got) != tt.want {
			t.Errorf("%s: clean %v, %v; got\n%s\nwant\n%s", name, clean, err, got, tt.want)
		}
	}
}

func TestConflictsAroundABlock(t *testing.T) {
	expand := strings.NewReplacer("[", beginPrefix+" -->\n", "]", endMarker+"\n", "<", "<<<<<<< a\n", "|", "||||||| o\n", "=", "=======\n", ">", ">>>>>>> b\n",
		"r", "- rule\n", "p", "mine\n", "f", "```\n").Replace
	for text, want := range map[string]string{ // what remains without the block; "!" for a refusal
		"p[<r=r>]p":     "pp",
		"p<[r|[=[r>r]p": "pp",
		"p<[r]=[r]>":    "p",
		"p<=[r]>":       "p",
		"<p=p>[<r]=r]>": "<p=p>",
		"f<[r]=[r]>f":   "f<[r]=[r]>f",
		"<p[r]=p[r]>":   "!",
		"[<r]p=>":       "!",
	} {
		got := "!"
		if d, err := parse(expand(text)); err == nil {
			d.after = strings.TrimPrefix(d.after, "\n")
			got = d.before + d.after
		}
		if got != expand(want) {
			t.Errorf("%s: got %q", text, got)
		}
	}
}
