package hookcore

import (
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/plain"
	"stet/internal/session"
)

// sent reports whether the context has a rule in its present wording. A merge
// can leave two wordings under one id, so each is recorded by itself.
func (p *project) sent(rule canon.Entry) bool { return p.told.Get(ruleKey(rule)) != "" }

func ruleLabel(rule canon.Entry) string {
	return "rule " + rule.Ref() + ": " + agenttext.Enclosed(plain.Clip(plain.Line(rule.Text), 80))
}

func (p *project) unsent(rules []canon.Entry) []canon.Entry {
	return slices.DeleteFunc(slices.Clone(rules), p.sent)
}

// sendRules sends the first of rules, as many as fit, and counts the others.
// It returns those others.
func (t *turn) sendRules(p *project, heading, command string, rules []canon.Entry) []canon.Entry {
	var lines []string
	if t.budget > 0 {
		fit := agenttext.Fit(rules, t.budget)
		if fit < len(rules) {
			rules = agenttext.Rank(rules, t.budget, session.Usage(p.StateDir()))
			fit = agenttext.Fit(rules, t.budget)
		}
		lines = agenttext.Grouped(rules[:fit])
	}
	n := t.message.list(heading, lines)
	for i, rule := range rules[:n] {
		t.budget -= agenttext.Tokens(lines[i])
		t.mark(p, ruleKey(rule), ruleLabel(rule))
		if p.count(rule, session.Use{Delivered: 1}); t.deny {
			p.count(rule, session.Use{Denied: 1})
		}
	}
	if n < len(rules) {
		t.message.add("stet: " + plain.Count(len(rules)-n, "more rule") + " held back; read all with: " + command)
	}
	return rules[n:]
}

// sendStanding sends rules that are due whatever the file. The unscoped ones
// that do not fit are remembered as counted, or each later prompt would bring
// another budget of them.
func (t *turn) sendStanding(p *project, heading string, rules []canon.Entry) {
	var counted strings.Builder
	for _, rule := range t.sendRules(p, heading, "stet rules", t.notLoaded(p, rules, func() bool { return false })) {
		if len(rule.Globs) == 0 {
			counted.WriteString(" " + wording(rule))
		}
	}
	if counted.Len() > 0 {
		p.told.Set(keyCounted, p.told.Get(keyCounted)+counted.String())
	}
}

// notLoaded drops the imported rules that the client gets from their source by itself.
// It loads a scoped one only when its own tool opens an existing file, as opening says.
func (t *turn) notLoaded(p *project, rules []canon.Entry, opening func() bool) []canon.Entry {
	return slices.DeleteFunc(rules, func(rule canon.Entry) bool {
		says := func(file string) bool { return t.loads(p.Root(), file) && p.SaidIn(file, rule) }
		switch {
		case rule.Source == "" || t.loads == nil:
			return false
		case len(rule.Globs) == 0: // several files may say it, and only the first is recorded
			return says(rule.Source) || says("CLAUDE.md") || says("AGENTS.md")
		case !says(rule.Source):
			return false
		case p.told.Get(keyLoaded+rule.Source) == "" && opening():
			p.told.Set(keyLoaded+rule.Source, "1")
		}
		return p.told.Get(keyLoaded+rule.Source) != ""
	})
}

// uncounted drops the unscoped rules that the context was told it does not have.
func (p *project) uncounted(rules []canon.Entry) []canon.Entry {
	var counted map[string]bool
	return slices.DeleteFunc(rules, func(rule canon.Entry) bool {
		if len(rule.Globs) > 0 {
			return false
		}
		if counted == nil {
			counted = map[string]bool{}
			for key := range strings.FieldsSeq(p.told.Get(keyCounted)) {
				counted[key] = true
			}
		}
		return counted[wording(rule)]
	})
}

// rulesStamp changes whenever RULES.md does. Take it before reading the file.
func (p *project) rulesStamp() string {
	info, err := os.Stat(p.File(canon.Rule))
	if err != nil {
		return "none"
	}
	return p.Dir() + " " + strconv.FormatInt(info.Size(), 10) + " " + strconv.FormatInt(info.ModTime().UnixNano(), 10)
}

// allRules returns every rule, newest first, and false if they cannot be read.
func (t *turn) allRules(p *project) ([]canon.Entry, bool) {
	list, err := p.Entries(canon.Rule)
	t.report(p, canon.Rule, list, err)
	slices.Reverse(list.Entries)
	return list.Entries, err == nil
}

// sendChanges tells a context how the rules have changed since it was last
// told: unscoped ones that are new, and any of its own that were reworded or removed.
func (t *turn) sendChanges(p *project) {
	stamp := p.rulesStamp()
	if p.told.Get(keyChecked) == stamp {
		return
	}
	had := p.told.Current(keyRule)
	var rules []canon.Entry
	if len(had)+len(p.told.AllKept(keyQuoted)) == 0 {
		rules = t.rules(p, canon.Filter{Unscoped: true})
	} else if all, ok := t.allRules(p); ok {
		rules = all
	} else {
		return
	}

	hadID, stands := idsOf(had), map[string]bool{}
	var due []canon.Entry
	for _, rule := range rules {
		if stands[rule.ID] = true; (len(rule.Globs) == 0 || hadID[rule.ID]) && !p.sent(rule) {
			due = append(due, rule)
		}
		if hadID[rule.ID] {
			delete(had, wording(rule))
		}
	}
	for key := range had {
		if id, _, _ := strings.Cut(key, "."); stands[id] {
			p.told.Set(keyRule+key, "") // reworded, so it is news again if it changes back
		}
	}
	t.sendStanding(p, "stet: new or reworded rules to follow:", p.uncounted(due))
	if t.withdraw(p, rules) {
		p.told.Set(keyChecked, stamp)
		p.told.Set(keyWithdrawn, stamp)
	}
}

// sendWithdrawals is the part of sendChanges that cannot wait for a prompt or a write.
func (t *turn) sendWithdrawals(p *project) {
	quoted := len(p.told.AllKept(keyQuoted))
	if quoted+len(p.told.Current(keyRule)) == 0 {
		return
	}
	stamp := p.rulesStamp()
	if p.told.Get(keyWithdrawn) == stamp || quoted == 0 && p.told.Get(keyChecked) == stamp {
		return
	}
	if rules, ok := t.allRules(p); ok && t.withdraw(p, rules) {
		p.told.Set(keyWithdrawn, stamp)
	}
}

// withdraw takes back what the context has that is not among rules, and
// reports whether there was room for it all.
func (t *turn) withdraw(p *project, rules []canon.Entry) bool {
	gone, keys := p.told.AllKept(keyQuoted), p.told.Current(keyRule)
	for key, label := range keys {
		id, _, _ := strings.Cut(key, ".")
		gone[id] = label
	}
	for _, rule := range rules {
		delete(gone, rule.ID)
	}
	for _, other := range t.projects { // the call may be on a worktree, which has rules of its own
		if len(gone) > 0 && other != p && other.told == p.told {
			theirs, _ := t.allRules(other)
			for _, rule := range theirs {
				delete(gone, rule.ID)
			}
		}
	}
	ids := slices.Sorted(maps.Keys(gone))
	var lines []string
	for _, id := range ids {
		lines = append(lines, "- "+gone[id])
	}
	told := ids[:t.message.list("stet: these rules were withdrawn and no longer apply:", lines)]
	for key := range keys {
		if id, _, _ := strings.Cut(key, "."); slices.Contains(told, id) {
			p.told.Set(keyRule+key, "")
		}
	}
	for _, id := range told {
		p.told.Keep(keyQuoted+id, "")
	}
	return len(told) == len(ids)
}

func idsOf(keys map[string]string) map[string]bool {
	ids := map[string]bool{}
	for key := range keys {
		id, _, _ := strings.Cut(key, ".")
		ids[id] = true
	}
	return ids
}
