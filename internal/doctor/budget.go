package doctor

import (
	"context"
	"path/filepath"

	"stet/internal/agenttext"
	"stet/internal/plain"
	"stet/internal/rulebook"
)

const kindBudget = "over-budget"

// checkBudget finds more rules than one delivery holds. The unscoped rules are
// one delivery, when a context starts, and a file's rules are another.
func checkBudget(_ context.Context, x *exam) {
	all, _ := rulebook.Open(x.store).All() // checkCanon reports what cannot be read
	over := x.project.Overflows(all.Entries, all.Entries, x.files())
	if len(over) > 0 && over[0].File == "" {
		x.add(Problem{Kind: kindBudget, Fix: "stet why " + x.argument(".")},
			"the %d unscoped rules take %d tokens and a delivery holds %d, so some never reach an agent; scope, shorten or remove those that the fix shows as held back",
			over[0].Rules, over[0].Tokens, rulebook.Budget)
		over = over[1:]
	}
	if len(over) == 0 {
		return
	}
	worst, others := over[0], ""
	if len(over) > 1 {
		others = " (as for at least " + plain.Count(len(over)-1, "other file") + ")"
	}
	x.add(Problem{Kind: kindBudget, Fix: "stet why " + x.argument(worst.File)},
		"the %d rules on %s take %d tokens and a delivery holds %d%s; narrow, shorten or remove those that the fix shows as held back",
		worst.Rules, agenttext.Inert(worst.File), worst.Tokens, rulebook.Budget, others)
}

// argument makes a path absolute and quotes it, so that a fix works in any directory.
func (x *exam) argument(name string) string {
	return plain.ShellWord(filepath.Join(x.store.Root(), name))
}
