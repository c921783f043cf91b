package programs

import (
	"github.com/rogpeppe/go-internal/testscript"

	"stet/canon"
	"stet/internal/rulebook"
)

func init() { commands["lists"] = cmdLists }

// lists N... checks that the hook would count each rule as delivered by the last output.
func cmdLists(ts *testscript.TestScript, neg bool, args []string) {
	store, err := canon.Open(ts.MkAbs("."))
	ts.Check(err)
	shown := rulebook.NewShown(ts.ReadFile("stdout"))
	for _, ref := range args {
		rule, err := store.Find(canon.Rule, ref)
		ts.Check(err)
		if listed := (shown.Refs()[rule.Ref()] || shown.Refs()[rule.ID]) && shown.Lists(rule); listed == neg {
			ts.Fatalf("rule %s: listed is %v", ref, listed)
		}
	}
}
