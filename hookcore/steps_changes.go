package hookcore

import (
	"slices"
	"time"

	"stet/canon"
	"stet/internal/check"
	"stet/internal/files"
	"stet/internal/git"
	"stet/internal/scope"
	"stet/internal/session"
)

// What a session changed is found by comparing files, so a script's writes count.
// A snapshot is taken before a turn's first call that could write, and compared at
// its end. What the person edits between turns is thus not the session's.

// steps holds an agent to what must be run, and to what must change together.
type steps struct {
	*watcher
	gate *gate
}

// stepRules returns the rules with steps, reading them once.
func (p *project) stepRules() []canon.Entry {
	if !p.stepsRead {
		p.steps, _ = p.rules(canon.Filter{Steps: true})
		p.stepsRead = true
	}
	return p.steps
}

// tracksChanges reports whether a rule depends on which files the session changed.
func tracksChanges(rule canon.Entry) bool { return len(rule.With) > 0 || rule.Needs != "" }

// area is the whole project, so that a snapshot still serves when the rules change.
func (s steps) area(p *project) *files.Area {
	s.progress.watching.Store(true)
	area := files.NewArea(p.Root(), p.IgnoresCase())
	all, _ := scope.Compile(p.Root(), []string{"**"}, p.IgnoresCase())
	area.Add(all)
	for _, rule := range p.stepRules() {
		if tracksChanges(rule) && len(rule.Globs) > 0 {
			own, _ := scope.Compile(p.Root(), slices.Concat(rule.Globs, rule.With), p.IgnoresCase())
			area.AddExact(own)
		}
	}
	return area
}

func (s steps) deadline() time.Time { return s.began.Add(listTime) }

func (s steps) turnKey(p *project) string { return "turn " + s.ev.Session + " " + p.Root() }

// begin notes the needed commands of a call and, before the turn's first write, takes its snapshot.
func (s steps) begin() {
	writes := s.call.Opaque || len(s.call.Writes) > 0
	if writes {
		s.openProjects()
	}
	for _, p := range s.work.projects {
		if s.ev.Command != "" {
			s.expectRuns(p)
		}
		if writes && !p.state.Turns[p.Root()] && slices.ContainsFunc(p.stepRules(), tracksChanges) {
			p.state.Turns[p.Root()] = s.keep(p, s.turnKey(p), s.area(p).Take(s.deadline()).Encode())
		}
	}
}

// keep stores a snapshot, and reports whether it could.
func (s steps) keep(p *project, key string, snapshot []byte) bool {
	err := session.LeaveWatch(p.StateDir(), key, snapshot)
	if err != nil {
		p.tellOnce("the rules with steps cannot keep track of the files: " + err.Error())
	}
	return err == nil
}

// since returns the files that differ from an encoded snapshot, less those that git ignores, and whether that is all.
func (s steps) since(p *project, snapshot string) (names []string, complete bool) {
	before := files.Decode(snapshot)
	now, changes := s.area(p).Since(before, s.deadline())
	for _, c := range changes {
		names = append(names, c.Name)
	}
	if len(names) > 0 {
		ignored := git.Ignored(p.Root(), names, s.began.Add(readTime))
		names = slices.DeleteFunc(names, func(name string) bool { return ignored[name] })
	}
	return names, before.Complete && now.Complete
}

// changedThisTurn is what differs from the turn's snapshot.
func (s steps) changedThisTurn(p *project) []string {
	if !p.state.Turns[p.Root()] {
		return nil
	}
	names, complete := s.since(p, session.ReadWatch(p.StateDir(), s.turnKey(p)))
	if !complete {
		s.out.warnUnchecked("the project's files could not all be compared, so a change that a rule with steps minds may be missed")
	}
	return names
}

// stepKey names a rule in a checkout. Worktrees share a journal.
func (p *project) stepKey(rule canon.Entry) string { return rule.ID + " " + p.Root() }

// endTurn records, for each rule, one of its files that the turn changed, and one
// of its partners: the files that must change with them.
func (s steps) endTurn(p *project) {
	names := s.changedThisTurn(p)
	for _, rule := range p.stepRules() {
		key := p.stepKey(rule)
		if name := check.FirstCovered(p.Store, rule.Globs, names); name != "" && tracksChanges(rule) {
			p.state.Changed[key] = name
			if p.state.Stops[key] == stopSettled {
				delete(p.state.Stops, key)
			}
		}
		if name := check.FirstCovered(p.Store, rule.With, names); name != "" && len(rule.With) > 0 {
			p.state.ChangedWith[key] = name
		}
	}
	delete(p.state.Turns, p.Root())
}
