package hookcore

import (
	"cmp"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/check"
	"stet/internal/client"
	"stet/internal/command"
	"stet/internal/git"
	"stet/internal/plain"
	"stet/internal/safefile"
	"stet/internal/scope"
	"stet/internal/session"
	"stet/internal/shell"
)

// When a needed command succeeds, a snapshot of the project is kept for the
// checkout. The need is met for as long as the rule's files match that.

// How far a run of a needed command has come.
const (
	runIsLast   = "last"  // nothing writes after it, so the files are looked at when its call ends
	runIsEarly  = "early" // something may, so it proves only the files as they were before its call
	runHasEnded = "ended" // followed by the call's id: its status is still to be read
)

// A neededRun is one call's run of a command that a rule needs.
type neededRun struct {
	call  string // see [call.key]
	root  string // of the checkout
	needs string // the rule's pattern for the command
}

// key names the run in the journal.
func (r neededRun) key() string { return r.call + "\n" + r.root + "\n" + r.needs }

func parseNeededRun(key string) neededRun {
	call, rest, _ := strings.Cut(key, "\n")
	root, needs, _ := strings.Cut(rest, "\n")
	return neededRun{call, root, needs}
}

// passKey names the snapshot that was kept when a needed command last succeeded.
func passKey(root, needs string) string { return "passed " + root + " " + needs }

// runKey names the snapshot that is kept until a run's status is known.
func (s steps) runKey(run neededRun) string { return "run " + s.ev.Session + " " + run.key() }

// projectOf returns the project that a step runs in, or nil.
func (s steps) projectOf(step shell.Step) *project {
	dir := cmp.Or(step.Dir, s.ev.Cwd)
	for _, f := range step.Arguments().Flags {
		if to := client.Absolute(f.Value, dir); f.Name == "-C" && f.Value != "" && safefile.IsDir(to) {
			dir = s.work.links.Resolve(to)
		}
	}
	if store := s.work.storeAt(dir); store != nil {
		return s.work.open(store)
	}
	return nil
}

// lastRun returns the last of some steps that is a rule's needed command, or -1.
func (s steps) lastRun(p *project, rule canon.Entry, among shell.StepSet) int {
	for i, step := range slices.Backward(s.call.Flow.Steps) {
		if among.Has(i) && step.Dir != "" && runsNeeded(step, rule) && s.projectOf(step) == p {
			return i
		}
	}
	return -1
}

// runsNeeded is false for a rehearsal, which succeeds without doing the work.
func runsNeeded(step shell.Step, rule canon.Entry) bool {
	rehearses := slices.ContainsFunc(step.Arguments().Flags, func(f shell.Flag) bool {
		onlyPrints := f.Name == "--dry-run" || f.Name == "--version" || step.Program == "make" && (f.Name == "-n" || f.Name == "--just-print")
		return onlyPrints && !slices.Contains(strings.Fields(rule.Needs), f.Name)
	})
	return !rehearses && matches(step, rule.Needs)
}

func matches(step shell.Step, patterns ...string) bool {
	return len(command.Matching(patterns, []shell.Call{step.Call})) > 0
}

// refuses denies a command whose need is not met, and reports whether it did.
func (s steps) refuses() (refused bool) {
	reported := map[string]bool{}
	for _, step := range s.call.Flow.Steps {
		p := s.projectOf(step)
		if p == nil {
			continue
		}
		for _, rule := range p.stepRules() {
			if rule.Needs == "" || reported[rule.ID] || !matches(step, rule.On...) {
				continue
			}
			why := s.unmet(p, rule, step)
			reported[rule.ID] = why != ""
			if why != "" && !p.onlyWarns(rule, agenttext.Rule(rule), "  "+why) {
				s.out.deny = true
				refused = true
				s.out.add("stet: no part of the command ran: " + why + ".")
				p.cite(rule)
				p.log(session.Stopped, rule, 0, step.Program)
			}
		}
	}
	if refused {
		s.out.add(s.howToRun() + " If it cannot pass, tell the person.")
	}
	return refused
}

func (s steps) howToRun() string {
	const text = "Run that in the foreground, with no pipe, ; or || after it to hide its status"
	if s.ev.Kind == client.Stop {
		return text + "."
	}
	return text + ": in a call of its own, or joined to this command with &&."
}

// unmet says why a step may not start, or returns "".
func (s steps) unmet(p *project, rule canon.Entry, step shell.Step) string {
	needs, changes := inBackticks(rule.Needs), s.call.Flow.Changes[:step.From]
	run := s.lastRun(p, rule, step.After)
	if run >= 0 {
		changes = changes[min(s.call.Flow.Steps[run].To, len(changes)):]
	}
	if name := s.firstWritten(p, rule, changes); name != "" {
		return "it changes " + plain.Clip(plain.Line(name), 200) + ", and " + needs + " must succeed after that"
	}
	unseen := slices.Contains(changes, nil)
	if run < 0 {
		if name := s.changedInScope(p, rule, step); name != "" && !s.passed(p, rule) {
			return needs + " has not been seen to succeed since " + plain.Clip(plain.Line(name), 200) + " changed"
		}
	}
	if unseen {
		return "an earlier part of it may change files without " + needs + " having to succeed afterwards, so run that part in a call of its own"
	}
	return ""
}

func inBackticks(command string) string { return "`" + agenttext.Inert(plain.Clip(command, 200)) + "`" }

// firstWritten returns one of a rule's files that the writes change.
func (s steps) firstWritten(p *project, rule canon.Entry, writes []*shell.Write) string {
	covered, _ := scope.Compile(p.Root(), append(slices.Clone(rule.Globs), "!.git/**", "!.stet/**"), p.IgnoresCase())
	c := &claim{scope: covered}
	for _, write := range writes {
		if write == nil || write.Kind == shell.MakeDir {
			continue
		}
		for _, w := range s.call.targetsOf(*write) {
			if w.project != p {
				continue
			}
			if name, ok := s.gate.reaches(w, c); ok && !git.Ignores(p.Root(), name, deadline/4) {
				return cmp.Or(name, p.Root())
			}
		}
	}
	return ""
}

// changedInScope returns a file of a rule's that the session changed, or that is not committed or, for a push, not pushed.
func (s steps) changedInScope(p *project, rule canon.Entry, step shell.Step) string {
	if name := p.state.Changed[p.stepKey(rule)]; name != "" {
		return name
	}
	if name := check.FirstCovered(p.Store, rule.Globs, s.changedThisTurn(p)); name != "" {
		return name
	}
	checkout, err := git.Open(p.Root())
	if err != nil {
		return ""
	}
	s.progress.watching.Store(true)
	names, err := checkout.NamesUnsaved(matches(step, "git push"), s.deadline())
	if err != nil {
		s.out.warnUnchecked("rule " + rule.Ref() + " may miss a change from before this session: " + err.Error())
	}
	return check.FirstCovered(p.Store, rule.Globs, names)
}

// passed reports whether a rule's files are as its needed command last left them.
func (s steps) passed(p *project, rule canon.Entry) bool {
	s.readStatuses(p)
	snapshot := session.ReadWatch(p.StateDir(), passKey(p.Root(), rule.Needs))
	if snapshot == "" {
		return false
	}
	names, complete := s.since(p, snapshot)
	if !complete { // or nothing that the agent does could meet the need
		s.out.warnUnchecked("the project's files could not all be compared, so rule " + rule.Ref() + " may miss a change since " + inBackticks(rule.Needs) + " succeeded")
	}
	return check.FirstCovered(p.Store, rule.Globs, names) == ""
}
