package hookcore

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"stet/canon"
)

func TestRuleArgs(t *testing.T) {
	for typed, want := range map[string]string{
		"":                                      "",
		" --globs web":                          "",
		`Don't say "$5" \n`:                     `rule|--|Don't say "$5" \n`,
		"--force is banned\nIt's unsafe":        "rule|--|--force is banned\nIt's unsafe",
		"Be brief --globs web":                  "rule|--globs=web|--|Be brief",
		"Be brief\n--globs='my web/**' --tag x": "rule|--globs=my web/**|--tag=x|--|Be brief",
		"Be brief --globs a/**, *.{b,c}":        "rule|--globs=a/**|--globs=*.{b,c}|--|Be brief",
		`Be brief --globs web\src`:              `rule|--globs=web\src|--|Be brief`,
		"Be brief --globs":                      "rule|--globs=|--|Be brief",
		"Give --globs to a note --globs docs":   "rule|--globs=docs|--|Give --globs to a note",
		`"Be brief" --globs web`:                "rule|--globs=web|--|Be brief",
		`"Always pass --globs web"`:             "rule|--|Always pass --globs web",
		`"Save" beats "OK"`:                     `rule|--|"Save" beats "OK"`,
		"Voilà--globs x":                        "rule|--|Voilà--globs x",
		"remove 3":                              "rule|--|remove|3",
		"remove 3 spaces":                       "rule|--|remove 3 spaces",
		"edit 3 Don't shout":                    "rule|--|edit|3|Don't shout",
	} {
		if got := strings.Join(ruleArgs(typed), "|"); got != want {
			t.Errorf("ruleArgs(%q) = %q, want %q", typed, got, want)
		}
	}
}

func TestSlowCommands(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for stet is a shell script")
	}
	store, bin := newProject(t, canon.Note), t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "stet"), []byte("#!/bin/sh\nsleep 1.5\necho made\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	typed := sent(store, "UserPromptExpansion", "command_name", "stet:rule", "command_source", "plugin", "command_args", "Be brief")
	if got := send(typed, time.Second); got != `{"decision":"block","reason":"made"}`+"\n" {
		t.Errorf("a command that outlasts the deadline gave %q", got)
	}
	if got := runStet(store.Root(), []string{"rule"}, 10*time.Millisecond); !strings.Contains(got, "perhaps with its work done") {
		t.Errorf("a command that was stopped gave %q", got)
	}
	t.Setenv("PATH", "")
	if got := runStet(store.Root(), []string{"rule"}, time.Minute); !strings.Contains(got, "nothing was done") {
		t.Errorf("a missing stet gave %q", got)
	}
}
