package english

import "testing"

func TestGist(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"Don't use semi-colons", " DON’T use `semicolons`. ", true},
		{"Use **tabs**; never spaces", "use tabs — never spaces!", true},
		{"価格はセント単位。", "価格は、セント単位", true},
		{"Use tabs, not spaces", "Use spaces, not tabs", false},
		{"Write it in C#", "Write it in C++", false},
		{"Compare with ==", "Compare with !=", false},
		{"Line height is 1.5", "Line height is 15", false},
		{"???", "!!!", false},
	} {
		if got := Gist(c.a) == Gist(c.b); got != c.same {
			t.Errorf("%q and %q: same is %v", c.a, c.b, got)
		}
	}
}
