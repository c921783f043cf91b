package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Flow is the order of a command's steps and changes, and whose success each depends on.
// It claims a success only where the text proves one. It does not trust
// "set -e", which does nothing if the client runs the command as part of an && list.
type Flow struct {
	Steps     []Step
	Changes   []*Write // in order and with repeats; nil stands for writes that the text does not show
	Succeeded StepSet  // the steps that succeeded, if the whole command did
}

// A Step is a program that the command starts, or a wrapper of one.
type Step struct {
	Call
	After    StepSet // the steps that have succeeded, if this one starts
	From, To int     // Changes[From:To] are its own
}

// A StepSet holds steps by their index. None after the first 64 is ever in one.
type StepSet uint64

// Has reports whether the set holds a step.
func (s StepSet) Has(step int) bool { return s&only(step) != 0 }

func only(step int) StepSet { return 1 << step }

// never is what is known at a point that cannot be reached: everything.
const never = ^StepSet(0)

// progress is which steps are known to have succeeded.
type progress struct {
	sure      StepSet // at this point
	won, lost StepSet // if the last statement succeeded, and if it failed
	exited    StepSet // if this shell has already left with status 0
}

// proves says that the last statement's status tells no more than known.
func (r *reader) proves(known StepSet) { r.sure, r.won, r.lost = known, known, known }

// inChild returns a function that ends a child shell, whose exit is only its own.
func (r *reader) inChild() func() {
	before := r.progress
	r.exited = never
	return func() { r.progress = progress{before.sure, r.won & r.exited, before.sure, before.exited} }
}

// exit follows the builtin.
func (r *reader) exit(args []string) {
	if code := at(args, 0); !isNumber(code) || len(code) > 2 || strings.Trim(code, "0") == "" {
		r.exited &= r.sure
	}
	r.won, r.lost = never, never
}

// step follows a program. It returns a function to call when that has ended.
// With passes, the program's status is that of the command that it runs.
func (r *reader) step(name string, args []string, passes bool) func() {
	i, before := len(r.out.Flow.Steps), r.sure
	r.out.Flow.Steps = append(r.out.Flow.Steps, Step{Call: r.callOf(name, args), After: before, From: len(r.out.Flow.Changes)})
	r.proves(before)
	return func() {
		r.out.Flow.Steps[i].To = len(r.out.Flow.Changes)
		if !passes {
			r.won = before
		}
		if r.sure, r.won, r.lost = before, r.won|only(i), before; name == "exec" && len(args) > 0 {
			r.exited &= r.won
			r.won, r.lost = never, never
		}
	}
}

// passesStatus reports whether a program, once it has succeeded, has surely run its command with success.
func passesStatus(name string, p *program) bool {
	return p != nil && (p.does == wraps || p.does == launches || has(p.names, "bash") || has(p.names, "pwsh")) && !has("setsid watch script xargs gxargs", name)
}

// changed logs a write, or with nil one that is not known.
func (r *reader) changed(w *Write) {
	if len(r.out.Flow.Changes) < maxWork {
		r.out.Flow.Changes = append(r.out.Flow.Changes, w)
	}
}

// ownRedirections gives a simple command the changes that its redirections make.
func (r *reader) ownRedirections(s *syntax.Stmt, first, mark int) {
	if _, simple := s.Cmd.(*syntax.CallExpr); simple {
		r.ownChanges(first, mark)
	}
}

// ownChanges gives the changes from mark on to the steps from first on that ended there.
func (r *reader) ownChanges(first, mark int) {
	if mark == len(r.out.Flow.Changes) {
		return
	}
	for i := first; i < len(r.out.Flow.Steps); i++ {
		if step := &r.out.Flow.Steps[i]; step.To == mark {
			step.To = len(r.out.Flow.Changes)
		}
	}
}

// setPipefail follows the options of set, or of a shell.
func (r *reader) setPipefail(args []string) {
	for i, arg := range args {
		if flag := at(args, i-1); arg == "pipefail" && strings.HasSuffix(flag, "o") {
			r.pipefail = flag[0] == '-' && !slices.Contains(args[:i], "--")
		}
	}
}
