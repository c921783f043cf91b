package doctor

import (
	"cmp"
	"context"
	"errors"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/astgrep"
	"stet/internal/check"
)

// checkPatterns finds the patterns that a hand edit has broken, and those that lack ast-grep.
func checkPatterns(_ context.Context, x *exam) {
	for _, kind := range kinds {
		for _, e := range x.entries(kind) {
			if err := check.BrokenCommands(e); err != nil {
				x.add(Problem{Kind: "broken-pattern", ID: e.ID, Fix: x.editCanon(kind)},
					"in %s at line %d, %s; it matches nothing until that is fixed", x.title(kind, e), e.Line, agenttext.Inert(err.Error()))
			}
		}
	}
	for _, e := range x.entries(canon.Rule) {
		if _, err := check.Compile(e); errors.Is(err, astgrep.ErrMissing) {
			x.add(Problem{Kind: "no-ast-grep", ID: e.ID, Fix: astgrep.Install},
				"%s is not enforced: its pattern needs ast-grep, which is not on PATH", x.title(canon.Rule, e))
		} else if err = cmp.Or(err, check.StepsFault(x.store, e)); err != nil {
			x.add(Problem{Kind: "broken-pattern", ID: e.ID, Fix: x.editCanon(canon.Rule)},
				"in %s at line %d, %s; it is not enforced until that is fixed", x.title(canon.Rule, e), e.Line, agenttext.Inert(err.Error()))
		} else if err := e.Fields().Idle(); err != nil {
			x.add(Problem{Kind: "broken-pattern", ID: e.ID, Fix: x.editCanon(canon.Rule)},
				"in %s at line %d, %v", x.title(canon.Rule, e), e.Line, err)
		}
	}
}
