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
func (s StepSet) Has(step int) bool { return s&stepBit(step) != 0 }

func stepBit(step int) StepSet { return 1 << step }

// unreachable is the set for a point that the command cannot reach. It holds every
// step, so that intersecting another set with it changes nothing.
const unreachable = ^StepSet(0)

// progress holds the steps that are known to have succeeded, in each of several cases.
type progress struct {
	proven                StepSet // at this point
	ifSucceeded, ifFailed StepSet // if the last statement succeeded, and if it failed
	exited                StepSet // if this shell has already left with status 0
}

// resetStatus sets the proven steps, and says that the last statement's status proves no others.
func (r *reader) resetStatus(known StepSet) {
	r.proven, r.ifSucceeded, r.ifFailed = known, known, known
}

// inChild starts a child shell, and returns a function that ends it. An exit in
// the child does not end the parent.
func (r *reader) inChild() func() {
	before := r.progress
	r.exited = unreachable
	return func() { r.progress = progress{before.proven, r.ifSucceeded & r.exited, before.proven, before.exited} }
}

// exit follows the builtin.
func (r *reader) exit(args []string) {
	if code := at(args, 0); !isNumber(code) || len(code) > 2 || strings.Trim(code, "0") == "" {
		r.exited &= r.proven
	}
	r.ifSucceeded, r.ifFailed = unreachable, unreachable
}

// step follows a program. It returns a function to call when that has ended.
// With passes, the program's status is that of the command that it runs.
func (r *reader) step(name string, args []string, passes bool) func() {
	i, before := len(r.out.Flow.Steps), r.proven
	r.out.Flow.Steps = append(r.out.Flow.Steps, Step{Call: r.callOf(name, args), After: before, From: len(r.out.Flow.Changes)})
	r.resetStatus(before)
	return func() {
		r.out.Flow.Steps[i].To = len(r.out.Flow.Changes)
		if !passes {
			r.ifSucceeded = before
		}
		r.proven, r.ifFailed = before, before
		r.ifSucceeded |= stepBit(i)
		if name == "exec" && len(args) > 0 {
			r.exited &= r.ifSucceeded
			r.ifSucceeded, r.ifFailed = unreachable, unreachable
		}
	}
}

// passesStatus reports whether a program, once it has succeeded, has surely run its command with success.
func passesStatus(name string, p *program) bool {
	return p != nil && (p.does == wraps || p.does == launches || has(p.names, "bash") || has(p.names, "pwsh")) && !has("setsid watch script xargs gxargs", name)
}

// logChange adds a write to the flow. nil stands for one that the text does not show.
func (r *reader) logChange(w *Write) {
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

// ownChanges attributes the changes from index mark on to the steps, from index
// first on, whose own changes ended at mark.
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
