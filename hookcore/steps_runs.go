package hookcore

import (
	"maps"
	"slices"
	"strings"

	"stet/internal/rulebook"
	"stet/internal/session"
)

// expectRuns notes the needed commands that will have succeeded if this call does.
func (s steps) expectRuns(p *project) {
	s.readStatuses(p)
	for _, rule := range p.stepRules() {
		if rule.Needs == "" || s.ev.Does.Background {
			continue
		}
		i := s.lastRun(p, rule, s.call.Flow.Succeeded)
		if i < 0 {
			continue
		}
		run := neededRun{s.call.key(), p.Root(), rule.Needs}
		if s.call.Flow.Steps[i].To == len(s.call.Flow.Changes) {
			p.state.Runs[run.key()] = runIsLast
		} else if s.keep(p, s.runKey(run), s.area(p).Take(s.deadline()).Encode()) {
			p.state.Runs[run.key()] = runIsEarly
		}
	}
}

// endRuns keeps what the call that has just ended proves.
func (s steps) endRuns() {
	for _, journal := range s.work.onePerJournal() {
		runs := journal.state.Runs
		for _, key := range slices.Sorted(maps.Keys(runs)) {
			run := parseNeededRun(key)
			if run.call != s.call.key() {
				continue
			}
			isLast := runs[key] == runIsLast
			delete(runs, key)
			snapshot, _ := session.TakeWatch(journal.StateDir(), s.runKey(run))
			store, err := rulebook.StoreAt(run.root)
			if err != nil || !s.ev.Succeeded && s.ev.StatusOf == nil {
				continue
			}
			p := s.work.open(store)
			if isLast {
				snapshot = string(s.area(p).Take(s.deadline()).Encode())
			}
			if s.ev.Succeeded {
				s.keep(p, passKey(run.root, run.needs), []byte(snapshot))
			} else if s.keep(p, s.runKey(run), []byte(snapshot)) {
				runs[key] = runHasEnded + s.ev.CallID
			}
		}
	}
}

// readStatuses settles the runs of a client that writes a call's status only after the event.
func (s steps) readStatuses(p *project) {
	for key, stage := range p.state.Runs {
		call, ended := strings.CutPrefix(stage, runHasEnded)
		if !ended || s.ev.StatusOf == nil {
			continue
		}
		succeeded, known := s.ev.StatusOf(call)
		if !known {
			continue
		}
		delete(p.state.Runs, key)
		run := parseNeededRun(key)
		if snapshot, ok := session.TakeWatch(p.StateDir(), s.runKey(run)); ok && succeeded {
			s.keep(p, passKey(run.root, run.needs), []byte(snapshot))
		}
	}
}
