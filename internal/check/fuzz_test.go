package check

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"stet/canon"
)

// The short cuts find what running the pattern on every line finds.
func FuzzShortCuts(f *testing.F) {
	f.Add(`(?i)console\.(log|warn)\(`, "a\nconsole.log(1)\n", "a\r\n  console.log(1)\r\nCONSOLE.WARN(2)")
	f.Add(`^\s*[ké]{2,}$|x+`, "x // stet-allow 1: why\n", "ké\nx\n")
	f.Fuzz(func(t *testing.T, pattern, before, after string) {
		c, err := Compile(canon.Entry{N: 1, Check: canon.Check{Forbid: pattern}})
		was, is := NewText(before), NewText(after)
		if err != nil || pattern == "" || was.Binary() || is.Binary() {
			return
		}
		re := regexp.MustCompile("(?m)" + pattern)
		var want, got []int
		for i, line := range slices.Collect(strings.Lines(is.String())) {
			if re.MatchString(strings.TrimSuffix(line, "\n")) {
				want = append(want, i+1)
			}
		}
		for _, v := range c.Find(is) {
			got = append(got, v.Line)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("found lines %v, want %v", got, want)
		}
		if got, want := c.Added(was, is), Without(c.Find(is), c.Find(was), Violation.Key); len(got) != len(want) {
			t.Fatalf("added %v, want %v", got, want)
		}
	})
}

// With --in, comparing only the changed lines finds what comparing whole files does.
func FuzzPlaced(f *testing.F) {
	f.Add(`log\(.*\)`, "/*\nlog(1)\n*/\n", "/**/\nlog(1)\n*/\n'log(' + log(2)")
	f.Add(`\Qa`, "`\na\n`\na", "\n'a' a\n`\na")
	f.Fuzz(func(t *testing.T, pattern, before, after string) {
		for _, in := range []string{"code", "comments", "strings"} {
			c, err := Compile(canon.Entry{Check: canon.Check{Forbid: pattern}, Options: canon.Options{In: in, Unless: "^ "}})
			was, is := NewText(before).Named("a.js"), NewText(after).Named("a.js")
			if err != nil || was.Binary() {
				return
			}
			if got, want := c.Added(was, is), Without(c.Find(is), c.Find(was), Violation.Key); len(got) != len(want) {
				t.Fatalf("in %s, added %v, want %v", in, got, want)
			}
		}
	})
}
