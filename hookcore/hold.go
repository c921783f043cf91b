package hookcore

import (
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/safefile"
	"stet/internal/session"
)

// sendFileRules sends the rules on a file that the context lacks. Context
// reaches the model only after the call has run, so a write is held instead.
func (t *turn) sendFileRules(f file, write bool) {
	p := f.project
	// Unscoped rules come with the brief, so here only those made since are due.
	told := p.told
	started := told.Get(keyBriefed) != "" || told.Former(keyBriefed) != "" || told.Get(keyChecked) != "" || told.Kept(keyVisiting) != "" || t.needsBrief(p)
	stamp := p.rulesStamp()
	unscoped := write && started && told.Get(keyChecked) != stamp
	if told.Get(keyChecked) != stamp && len(told.Current(keyRule))+len(told.AllKept(keyQuoted)) == 0 {
		told.Set(keyWithdrawn, stamp) // nothing older can need withdrawing
	}
	opening := func() bool { return t.command == "" && (!write || safefile.Exists(p.Root()+"/"+f.names[0])) }
	rules := t.rules(p, canon.Filter{Names: f.names, Unscoped: unscoped, UnscopedChecks: write})
	var broken map[string]bool
	if write {
		broken = t.enforce(p, rules)
	}
	rules = slices.DeleteFunc(rules, func(rule canon.Entry) bool { return broken[rule.ID] || len(rule.Globs) == 0 && !unscoped })
	rules = t.notLoaded(p, p.uncounted(rules), opening)

	heading, due := "stet: rules to follow:", p.unsent(rules)
	if write {
		if unread := t.hold(f, rules); len(unread) > 0 {
			heading = "stet: " + f.shown() + " was not written" + t.nothingRan() + ". Apply these rules, then repeat the call:"
			if t.deny {
				heading = "stet: apply these rules too:"
			}
			t.deny, due = true, unread
		}
	}
	t.sendRules(p, heading, f.command("rules"), due)
}

// hold returns the rules that a write must wait for: those that the model has
// not read. It returns none if this write has had its one wait.
func (t *turn) hold(f file, rules []canon.Entry) []canon.Entry {
	told := f.project.told
	// What was sent earlier in the same batch of calls has not been read yet.
	inFlight := func(key string) bool { return t.batches && told.InFlight(key) && len(told.Kept(keyRepeats)) < 2 }
	unread := slices.DeleteFunc(slices.Clone(rules), func(rule canon.Entry) bool {
		return f.project.sent(rule) && !inFlight(ruleKey(rule))
	})
	if len(unread) == 0 {
		return nil
	}

	var all strings.Builder
	for _, rule := range rules {
		all.WriteString(ruleKey(rule))
	}
	heldKey, heldFor, callKey := keyHeld+f.names[0], session.Digest(all.String()), keyDenied+session.Digest(t.input)
	switch {
	case t.deny: // for another file of this call
	case told.Get(heldKey) == heldFor && !inFlight(heldKey): // more rules than one delivery holds
		return nil
	case inFlight(callKey) && (told.Kept(keyBatched) == "" && t.batch == "" || len(told.Get(callKey)) > 1):
		// The same call again, and no batch has ended. Either the model sent it
		// twice or that event is not wired; if it is not, waiting for it would
		// keep the write out for ever. The second time, stop waiting for it.
		told.KeepForSession(keyRepeats, told.Kept(keyRepeats)+"x")
		return nil
	}
	// A wait that cannot be remembered would be repeated for ever.
	if err := told.Writable(); err != nil {
		t.notify(f.project, "rules arrive after the write, not before it, because the journal cannot be kept: "+err.Error())
		return nil
	}
	t.mark(f.project, heldKey, heldFor)
	t.mark(f.project, callKey, told.Get(callKey)+"x")
	return unread
}
