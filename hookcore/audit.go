package hookcore

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"stet/canon"
	"stet/internal/check"
	"stet/internal/journal"
	"stet/internal/scope"
	"stet/internal/survey"
)

// An audit lists the violations in the files that checks govern. One is taken
// before a call whose writes cannot be foreseen and one after, and each reads
// only the files that have changed since the last.
type audit struct {
	checks   string // a digest of them; an audit under others says nothing
	complete bool
	files    map[string]audited
}

type audited struct{ stamp, violations string } // the latter as keys, each after a space

func (a audit) encode() []byte {
	data := []byte(a.checks + "\x00")
	for name, f := range a.files {
		data = append(data, name+"\x00"+f.stamp+"\x00"+f.violations+"\x00"...)
	}
	return strconv.AppendBool(data, a.complete)
}

func decodeAudit(data string) audit {
	fields := strings.Split(data, "\x00")
	a := audit{checks: fields[0], complete: fields[len(fields)-1] == "true", files: make(map[string]audited, len(fields)/3)}
	for fields = fields[1:]; len(fields) > 3; fields = fields[3:] {
		a.files[fields[0]] = audited{fields[1], fields[2]}
	}
	return a
}

// An auditor takes audits of one project.
type auditor struct {
	*turn
	p      *project
	rules  []canon.Entry
	scopes []*scope.Scope
	digest string
	checks []*check.Check // compiled when a file has to be read
	fresh  []breach       // in the files that were
}

// auditorOf returns nil for a project with no checks.
func (t *turn) auditorOf(p *project) *auditor {
	a := &auditor{turn: t, p: p, rules: t.rules(p, canon.Filter{Checks: true})}
	for _, rule := range a.rules {
		compiled, _ := scope.Compile(p.Root(), rule.Globs, p.IgnoresCase())
		a.scopes, a.digest = append(a.scopes, compiled), journal.Digest(a.digest+ruleKey(rule)+rule.Ref())
	}
	if len(a.rules) == 0 {
		return nil
	}
	return a
}

func violationKey(c *check.Check, v check.Violation) string {
	return journal.Digest(c.Rule.ID + v.Key())
}

func (a *auditor) take(last audit) audit {
	until := a.began.Add(searchTime)
	state := survey.Take(a.p.Root(), a.scopes, until)
	now := audit{checks: a.digest, complete: state.Complete, files: map[string]audited{}}
	var changed []survey.Change
	for name, stamp := range state.All() {
		if old := last.files[name]; last.checks == a.digest && old.stamp == stamp {
			now.files[name] = old
		} else {
			now.files[name], changed = audited{stamp: stamp}, append(changed, survey.Change{Name: name})
		}
	}
	unchanged := len(changed) == 0 && len(now.files) == len(last.files)
	if len(changed) > 50 { // most likely a build's output
		changed = survey.WithoutIgnored(changed, a.p.Root(), nil, time.Until(until))
	}
	for _, c := range changed {
		if time.Now().After(until) {
			delete(now.files, c.Name)
			now.complete = false
		} else {
			now.files[c.Name] = audited{now.files[c.Name].stamp, a.read(c.Name)}
		}
	}
	if !now.complete {
		a.notify(a.p, "the files that checks govern could not all be read in time, so a violation that a command adds may be missed; find any with: stet check")
	}
	if !unchanged {
		a.onCommit = append(a.onCommit, func() { journal.LeaveAudit(a.p.StateDir(), a.p.Root(), now.encode()) })
	}
	return now
}

func (a *auditor) read(name string) (keys string) {
	if a.checks == nil {
		a.checks = a.compiled(a.p, a.rules)
	}
	data, _ := onDisk(filepath.Join(a.p.Root(), name))
	text := check.NewText(data)
	var all strings.Builder
	for i, c := range a.checks {
		if !a.scopes[i].Match(name) {
			continue
		}
		if found := c.Find(text); len(found) > 0 {
			a.fresh = append(a.fresh, breach{c, name, found})
			for _, v := range found {
				all.WriteString(" " + violationKey(c, v))
			}
		}
	}
	return all.String()
}

// startAudit reports whether the project has checks, and so an audit to end.
func (t *turn) startAudit(p *project, key string) bool {
	a := t.auditorOf(p)
	if a == nil {
		return false
	}
	trusting := t.callsGit("pull", "merge", "rebase", "switch", "checkout", "restore", "stash", "reset", "cherry-pick", "revert") && !t.callsGit("commit")
	return a.leave(key, a.take(decodeAudit(journal.LastAudit(p.StateDir(), p.Root()))), trusting)
}

// leave keeps an audit for the end of a call, and reports whether it could.
func (a *auditor) leave(key string, state audit, trusting bool) bool {
	data := state.encode()
	if trusting {
		data = append([]byte(trustHead), data...)
	}
	return journal.LeaveWatch(a.p.StateDir(), auditKey+a.session+key, data) == nil
}

// trustHead marks the audit of a command that may bring in committed work, whose violations are not the agent's.
const trustHead = "HEAD "

const auditKey = "audit "

// endAudit tells the agent of the violations that a call added. At Stop, that gives it another turn.
func (t *turn) endAudit(p *project, key string, runsOn bool) {
	data, ok := journal.TakeWatch(p.StateDir(), auditKey+t.session+key)
	if !ok {
		return
	}
	data, trusting := strings.CutPrefix(data, trustHead)
	before, a := decodeAudit(data), t.auditorOf(p)
	if a == nil || a.digest != before.checks {
		return
	}
	now := a.take(before)
	if runsOn {
		a.leave(key, now, trusting)
	}
	if trusting {
		a.dropCommitted()
	}
	breaches, exceptions := a.added(before, now)
	for _, b := range exceptions[:min(len(exceptions), 3)] {
		t.notify(p, "a command added an exception to "+ruleLabel(b.check.Rule)+", at "+b.name+":"+strconv.Itoa(b.found[0].Line)+"; take it out unless you agree")
	}
	if len(breaches) > 0 {
		t.message.add("stet: a command changed files in a way that breaks a rule. Nothing was reverted; fix it now.")
		t.describeBreaches(breaches)
	}
}

// dropCommitted keeps, of the violations just read, those that HEAD does not have.
func (a *auditor) dropCommitted() {
	var names []string
	for _, b := range a.fresh {
		names = append(names, b.name)
	}
	committed, ok := survey.Committed(a.p.Root(), names, time.Until(a.began.Add(committedTime)))
	for i, b := range a.fresh {
		if a.fresh[i].found = nil; ok {
			a.fresh[i].found = b.found
		}
		if text, known := committed[b.name]; known {
			a.fresh[i].found = check.Without(b.found, b.check.Find(check.NewText(text)), check.Violation.Key)
		}
	}
}

// added returns what is new in the files that were read, unless it has been told.
func (a *auditor) added(before, now audit) (breaches, exceptions []breach) {
	moved := map[string]int{} // the violations of files that are gone, which may have been renamed
	for name, f := range before.files {
		if _, still := now.files[name]; !still {
			for key := range strings.FieldsSeq(f.violations) {
				moved[key]++
			}
		}
	}
	var fresh []breach
	names := map[string]survey.Change{}
	for _, b := range a.fresh {
		old, known := before.files[b.name]
		had := map[string]int{}
		for key := range strings.FieldsSeq(old.violations) {
			had[key]++
		}
		b.found = slices.DeleteFunc(b.found, func(v check.Violation) bool {
			key := violationKey(b.check, v)
			if had[key]--; had[key] >= 0 {
				return true
			}
			moved[key]--
			return moved[key] >= 0
		})
		told := keyEscaped + journal.Digest(b.check.Rule.ID+b.name+now.files[b.name].stamp) // calls may overlap
		own := a.storeAt(filepath.Join(a.p.Root(), filepath.Dir(b.name)))
		if len(b.found) > 0 && (known || before.complete) && a.p.told.Kept(told) == "" && own != nil && own.Root() == a.p.Root() {
			a.p.told.KeepForSession(told, "1")
			fresh, names[b.name] = append(fresh, b), survey.Change{Name: b.name}
		}
	}
	kept := map[string]bool{}
	for _, c := range survey.WithoutIgnored(slices.Collect(maps.Values(names)), a.p.Root(), nil, time.Until(a.began.Add(ignoredTime))) {
		kept[c.Name] = true
	}
	for _, b := range fresh {
		if kept[b.name] {
			breaches, exceptions = b.sortInto(breaches, exceptions)
		}
	}
	return breaches, exceptions
}
