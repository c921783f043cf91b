package hookcore

import (
	"slices"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/session"
)

// onStart briefs a context that is new, resumed or just compacted.
func (t *turn) onStart() {
	home := t.home()
	if t.kind == sessionStart && t.start != resumed {
		for _, p := range t.everywhere() {
			p.told.Forget(t.start == compacted)
		}
	}
	if home == nil {
		return
	}
	if t.heard() {
		t.brief(home)
	}
	if t.kind == sessionStart {
		if t.start == forked || t.start == resumed && !home.told.Exists() {
			t.inherit(home)
		}
		t.onCommit = append(t.onCommit, func() { session.Sweep(home.StateDir()) })
	}
}

// brief sends what every context starts with: how to take part, the unscoped
// rules and the open questions. After a compaction it adds the scoped rules
// that the context had.
func (t *turn) brief(p *project) {
	t.message.add(agenttext.Brief)
	p.told.Set(keyBriefed, "1")

	stamp, had := p.rulesStamp(), idsOf(p.told.AllFormer(keyRule))
	if len(p.told.Current(keyRule)) == 0 { // otherwise the next prompt looks for withdrawn ones
		p.told.Set(keyChecked, stamp)
	}
	var rules []canon.Entry
	if len(had) == 0 {
		rules = t.rules(p, canon.Filter{Unscoped: true, BadGlobs: true})
	} else {
		rules, _ = t.allRules(p)
		rules = slices.DeleteFunc(rules, func(rule canon.Entry) bool { return len(rule.Globs) > 0 && !had[rule.ID] })
		// Unscoped rules go first: a scoped one comes again with its file.
		slices.SortStableFunc(rules, func(a, b canon.Entry) int { return min(len(a.Globs), 1) - min(len(b.Globs), 1) })
	}
	t.sendStanding(p, "stet: rules to follow:", rules)
	t.sendVerdicts(p)
	t.listClaims("stet: open questions; claimed paths cannot be written yet", t.claims(p))
}
