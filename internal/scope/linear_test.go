package scope

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestBothMatchersAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	join := func(parts ...string) (text string) {
		for range 1 + random.IntN(6) {
			text += parts[random.IntN(len(parts))]
		}
		return text
	}
	matches := 0
	for range 3000 {
		g := join("a", "é", ".", "-", "/", "/", "*", "**", "**/", "?", "[a-c]", "[!a]", "[!é^-]", "[id]", "{x}", "(", "$")
		p, why := compileOne(g)
		if why != "" || p.glob == nil {
			continue
		}
		for range 60 {
			path := join("a", "a", "b", "é", ".", "-", "^", "/a", "b/", "[id]", "{x}", "(", "$", "\n")
			want := p.glob.Match(path)
			if got := p.linear()(path); got != want {
				t.Fatalf("%q on %q: got %v, want %v", g, path, got, want)
			} else if got {
				matches++
			}
		}
	}
	if matches < 1000 {
		t.Errorf("only %d pairs matched", matches)
	}
}

// With backtracking, these would outlast the test run.
func TestCostlyGlobsEnd(t *testing.T) {
	path := strings.Repeat(strings.Repeat("a", 250)+"/", 15) + "b"
	for g, want := range map[string]bool{"*a*a*a*a*a*a*b*": false, "**a**a**a**a**a**a**c**": false, "**a**a**a**a**a**a**b": true} {
		if s, err := Compile("/p", []string{g}, false); err != nil || s.Match(path) != want {
			t.Errorf("%s: want %v; error %v", g, want, err)
		}
	}
}
