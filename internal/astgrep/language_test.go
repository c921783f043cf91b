package astgrep

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestWhatAPatternSays(t *testing.T) {
	for pattern, want := range map[string]struct {
		words          string
		call, unclosed bool
	}{
		`fmt.Println($$$)`:          {"fmt Println", true, false},
		`$A.b(")", $$$REST).c[0]()`: {"b c 0", true, false},
		`defer $F.Close()`:          {"defer Close", false, false},
		`a() + b()`:                 {"a b", false, false},
		`[]byte($S)`:                {"byte", false, false},
		`$A.(string)`:               {"string", false, false},
		`fn $F<'a>(x: &'a $T) {}`:   {"fn a x a", false, false},
		`f('(')`:                    {"f", true, false},
		`if ($A) {`:                 {"if", false, true},
	} {
		if words := strings.Join(Words(pattern), " "); words != want.words || isCall(pattern) != want.call || Unclosed(pattern) != want.unclosed {
			t.Errorf("%s: got %q, %v, %v; want %+v", pattern, words, isCall(pattern), Unclosed(pattern), want)
		}
	}
}

func FuzzPatternsAndOutput(f *testing.F) {
	f.Add("a.b(\"\\\xff", `{"file":"1.go","ruleId":"0","range":{"byteOffset":{"start":0,"end":2}}}`)
	f.Fuzz(func(t *testing.T, code, out string) {
		if isCall(code) && !strings.Contains(code, ")") || Unclosed(code) && !strings.ContainsAny(code, "()[]{}") {
			t.Errorf("%q has no such bracket", code)
		}
		if text := readable(code); len(text) != len(code) || !utf8.ValidString(text) {
			t.Errorf("%q became %q", code, text)
		}
		matches, _ := decode([]byte(out), 1, []string{code, code})
		if slices.ContainsFunc(matches, func(m Match) bool { return m.Start < 0 || m.End > len(code) || m.Text > 1 || m.Pattern != 0 }) {
			t.Errorf("%+v are out of range", matches)
		}
	})
}
