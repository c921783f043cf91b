package check

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"stet/canon"
)

func pick(random *rand.Rand, most int, pieces ...string) (text string) {
	for range 1 + random.IntN(most) {
		text += pieces[random.IntN(len(pieces))]
	}
	return text
}

// The short cuts must find just what matching every line of both texts would.
func TestAddedAgreesWithAPlainComparison(t *testing.T) {
	flagged := 0
	for seed := range uint64(5000) {
		random := rand.New(rand.NewPCG(seed, 0))
		source := pick(random, 3, "ab", "k", "(?i)aBs", "(a|bc)", "[ab]", `\s*`, "^", "$", "c+", "(ab)?", "é", "(?i:É)", "b{0,2}", ".", `\b`, "|c")
		text := func() string {
			return pick(random, 12, "a", "b", "c", "AB", "s", "ſ", "k", "é", " ", "\n", "\n", "\r\n", strings.Repeat("z\n", 200))
		}
		head, tail := text(), text()
		before, after := head+text()+tail, head+text()+tail
		c, err := Compile(canon.Entry{Check: canon.Check{Forbid: source}})
		if err != nil {
			t.Fatal(err)
		}
		plainly := func(text string) (found []Violation) {
			re := regexp.MustCompile(source)
			for i, line := range slices.Collect(strings.Lines(strings.ReplaceAll(text, "\r\n", "\n"))) {
				if line = strings.TrimSuffix(line, "\n"); re.MatchString(line) {
					found = append(found, Violation{Line: i + 1, Text: line})
				}
			}
			return found
		}
		all, got := plainly(after), c.Added(NewText(before), NewText(after))
		if found := c.Find(NewText(after)); !slices.Equal(found, all) {
			t.Fatalf("seed %d: %q finds %v, want %v", seed, source, found, all)
		}
		want := Without(slices.Clone(all), plainly(before), Violation.Key)
		if len(got) != len(want) || len(Without(want, got, Violation.Key)) > 0 || slices.ContainsFunc(got, func(v Violation) bool { return !slices.Contains(all, v) }) {
			t.Fatalf("seed %d: %q adds %v from %q to %q", seed, source, got, before, after)
		}
		flagged += min(len(got), 1)
	}
	if flagged < 500 {
		t.Errorf("only %d cases had a violation", flagged)
	}
}

func TestExceptionsNameTheRuleAndGiveAReason(t *testing.T) {
	c, _ := Compile(canon.Entry{ID: "k3f9qb", N: 12, Check: canon.Check{Forbid: "log", Require: "licence"}})
	for line, want := range map[string]string{
		"log() // stet-allow 12: a crash report":               "a crash report",
		"log() /* stet-allow: k3f9qb - a crash report */":      "a crash report",
		"log() # stet-allow 3: other; stet-allow rule 12 mine": "mine",
		"log() <!-- stet-allow 12: -->":                        "",
		"log() // stet-allow 12: REASON":                       "",
		"log() // stet-allow 1: another rule":                  "",
		`log("a-b stet-allow 12: not a comment")`:              "",
	} {
		if found := c.Find(NewText("first\n" + line)); len(found) != 2 || found[0].Excused != want || found[1].Excused != want {
			t.Errorf("%s: got %+v, want %q", line, found, want)
		}
	}
}

func TestARequirementIsBrokenOnlyByTheChangeThatLosesIt(t *testing.T) {
	c, err := Compile(canon.Entry{Check: canon.Check{Forbid: "(?<=a)", Require: "^// Licence$"}})
	if err == nil || !strings.Contains(err.Error(), "forbid pattern is broken") {
		t.Errorf("got %v", err)
	}
	has, lacks := NewText("\ufeff// Licence\r\ncode"), NewText("code")
	count := func(before, after *Text) int { return len(c.Added(before, after)) }
	if got := fmt.Sprint(count(nil, has), count(nil, lacks), count(has, lacks), count(lacks, NewText("more")), count(nil, NewText("\x00"))); got != "0 1 1 0 0" {
		t.Errorf("got %s", got)
	}
}
