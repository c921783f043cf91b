package cli

import (
	"slices"
	"strings"
	"testing"
)

// testLine has the rule command's flags, and one that a later version might add.
func testLine() typedLine {
	flags, _ := ruleCommand.declare()
	flags.Bool("later", false, "")
	return typedLine{flags, func(word string) bool { return word == "kqzxwv" }, func(string, ...any) {}}
}

func TestTypedLine(t *testing.T) {
	for line, want := range map[string]string{
		`Don't say "$5" \n`:                     `--|Don't say "$5" \n`,
		"--force is banned\nIt's unsafe":        "--|--force is banned\nIt's unsafe",
		"Never push with --force":               "--|Never push with --force",
		"Never push --tags":                     "--|Never push --tags",
		"Be brief\n--globs='my web/**' --tag x": "--globs=my web/**|--tag=x|--|Be brief",
		"Be brief --globs a/**, *.{b,c}":        "--globs=a/**|--globs=*.{b,c}|--|Be brief",
		"Be brief --tag a, b":                   "--tag=a|--tag=b|--|Be brief",
		`Be brief --globs web\src`:              `--globs=web\src|--|Be brief`,
		`No logs --forbid 'a, b,' --bad "a b"`:  `--forbid=a, b,|--bad=a b|--|No logs`,
		"No force --forbid --force":             "--forbid=--force|--|No force",
		"Be brief --later --tag x":              "--later=true|--tag=x|--|Be brief",
		"Give --globs to a note --globs docs":   "--globs=docs|--|Give --globs to a note",
		`"Be brief" --globs web`:                "--globs=web|--|Be brief",
		`"Always pass --globs web"`:             "--|Always pass --globs web",
		`"Save" beats "OK"`:                     `--|"Save" beats "OK"`,
		"Voilà--globs x":                        "--|Voilà--globs x",
		"edit 1 --forbid x":                     "--forbid=x|--|edit|1",
		"edit 1 --tag '' --forbid= --good x":    "--tag=|--forbid=|--good=x|--|edit|1",
		"edit rule 3 Don't shout":               "--|edit|3|Don't shout",
		"edit kqzxwv Don't shout":               "--|edit|kqzxwv|Don't shout",
		"edit files in place":                   "--|edit files in place",
		"remove 7 8":                            "--|remove|7|8",
		"remove rules #7, 9-11 kqzxwv":          "--|remove|#7,|9-11|kqzxwv",
		"remove 7 please":                       "--|remove|7|please",
		"Delete 7 and 8":                        "--|Delete|7|and|8",
		"remove unused imports":                 "--|remove unused imports",
		"Remove 3 spaces":                       "--|Remove 3 spaces",
		"No drops --forbid “DROP TABLE”":        "--forbid=DROP TABLE|--|No drops",
		"‘Be brief’ --globs “web/**”":           "--globs=web/**|--|Be brief",
		"Be brief — good names help":            "--|Be brief — good names help",
		"No logs —forbid x":                     "—forbid starts with a dash; did you mean --forbid?",
		"edit 1 –globs=web":                     "–globs starts with a dash; did you mean --globs?",
		"Be brief --globs":                      "--globs needs a value",
		"Be brief --globs --tag x":              "--globs needs a value",
		"No drops --forbid DROP TABLE --tag db": `unexpected "TABLE" after a flag`,
		"No logs --forbd x":                     "unknown flag: --forbd; did you mean --forbid?",
		"No logs --tag x --colour red":          "unknown flag: --colour",
		"edit 1 --colour red":                   "unknown flag: --colour",
	} {
		args, err := testLine().args(line)
		got := strings.Join(args, "|")
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q gave %q, want %q", line, got, want)
		}
	}
}

// Whatever is typed, only the command's own flags come before the "--".
func FuzzTypedLine(f *testing.F) {
	f.Add("edit 1 'a b' --globs=a, b/* --later --forbid \"x\"")
	l := testLine()
	f.Fuzz(func(t *testing.T, line string) {
		args, _ := l.args(line)
		for _, arg := range args[:max(0, slices.Index(args, "--"))] {
			if name, _ := flagName(arg); l.flags.Lookup(name) == nil {
				t.Errorf("%q gave %q", line, args)
			}
		}
	})
}
