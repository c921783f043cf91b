package hookcore

import (
	"slices"
	"strconv"
	"strings"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/check"
	"stet/internal/plain"
	"stet/internal/safefile"
	"stet/internal/session"
	"stet/internal/shell"
	"stet/internal/survey"
)

// denialsToAsk is how often one rule may deny one file before the person is brought in.
const denialsToAsk = 3

// A breach is where one file breaks one rule.
type breach struct {
	check *check.Check
	name  string
	found []check.Violation
}

// compiled returns the checks among rules. A broken pattern is reported, and disables only itself.
func (t *turn) compiled(p *project, rules []canon.Entry) (checks []*check.Check) {
	for _, rule := range rules {
		if !rule.Enforced() {
			continue
		}
		c, err := check.Compile(rule)
		if err != nil {
			t.notify(p, "in rule "+rule.Ref()+", "+err.Error()+"; it is not enforced until that is fixed; see: stet doctor")
		}
		checks = append(checks, c)
	}
	return checks
}

// enforce denies a call that adds a violation to a file of p, and puts one that
// adds an exception to the person. It returns the rules that were broken.
func (t *turn) enforce(p *project, rules []canon.Entry) (broken map[string]bool) {
	checks := t.compiled(p, rules)
	if len(checks) == 0 {
		return nil
	}
	var breaches, exceptions []breach
	seen := map[string]bool{}
	for _, w := range t.written {
		if w.project != p || !w.nearest || w.Kind == shell.Remove || w.Kind == shell.MakeDir || seen[w.real] {
			continue
		}
		seen[w.real] = true
		found := t.breaches(w, checks)
		if len(found) > 0 && survey.Ignores(p.Root(), w.names[0], deadline/4) {
			continue
		}
		for _, b := range found {
			breaches, exceptions = b.sortInto(breaches, exceptions)
		}
	}
	if len(breaches) == 0 {
		t.askForException(exceptions)
		return nil
	}
	t.deny, broken = true, map[string]bool{}
	t.message.add("stet: " + plain.Clip(plain.Line(breaches[0].name), 200) + " was not written" + t.nothingRan() + ": the change breaks a rule.")
	stuck := false
	for _, b := range t.describeBreaches(breaches) {
		broken[b.check.Rule.ID] = true
		t.mark(p, ruleKey(b.check.Rule), ruleLabel(b.check.Rule))
		p.count(b.check.Rule, session.Use{Delivered: 1, Denied: 1})
		stuck = t.countDenial(p, b) || stuck
	}
	if !stuck {
		t.message.add("Fix that and repeat the call. If the rule is wrong here, end the line with the comment " +
			strconv.Quote(breaches[0].check.Exception()) + "; the person will be asked.")
	}
	return broken
}

func (b breach) sortInto(breaches, exceptions []breach) (_, _ []breach) {
	excused := func(v check.Violation) bool { return v.Excused != "" }
	if found := slices.DeleteFunc(slices.Clone(b.found), excused); len(found) > 0 {
		breaches = append(breaches, breach{b.check, b.name, found})
	}
	if found := slices.DeleteFunc(b.found, func(v check.Violation) bool { return !excused(v) }); len(found) > 0 {
		exceptions = append(exceptions, breach{b.check, b.name, found})
	}
	return breaches, exceptions
}

func (p *project) governs(rule canon.Entry, names ...string) bool {
	covers, _ := p.Covers(rule.Globs, names)
	return covers || len(rule.Globs) == 0
}

// breaches works out what a write adds. If the call does not show that, the files are audited after it.
func (t *turn) breaches(w target, checks []*check.Check) (breaches []breach) {
	if strings.HasPrefix(w.names[0], ".stet/") || strings.HasPrefix(w.names[0], ".git/") {
		return nil
	}
	if len(t.written) > 1 { // the checks are those of all the files together
		checks = slices.DeleteFunc(slices.Clone(checks), func(c *check.Check) bool { return !w.project.governs(c.Rule, w.names...) })
	}
	if len(checks) == 0 {
		return nil
	}
	text, readable := onDisk(w.real)
	result, known := t.after(w.real, text)
	if !known {
		t.unforeseen = true
		result, known = t.roughly(text)
	}
	if !readable || !known || result == "" && w.Program != "" {
		t.unforeseen = true
		return nil
	}
	var before, moved *check.Text
	if text != "" || safefile.Exists(w.real) {
		before = check.NewText(text)
	}
	source := t.movedFrom(w.Path)
	from, inProject := w.project.Rel(source)
	if source != w.Path && inProject {
		text, _ := onDisk(source)
		moved = check.NewText(text)
	}
	// Of several writes to one file, some may be in a branch that does not run.
	t.unforeseen = t.unforeseen || len(slices.DeleteFunc(slices.Clone(t.does.Writes), func(o shell.Write) bool { return o.Path != w.Path })) > 1
	after := check.NewText(result)
	for _, c := range checks {
		was := before
		if moved != nil && w.project.governs(c.Rule, from) {
			was = moved
		}
		if found := c.Added(was, after); len(found) > 0 {
			breaches = append(breaches, breach{c, w.names[0], found})
		}
	}
	return breaches
}

// movedFrom returns where the file at path is before the call, if the call moves it there.
func (t *turn) movedFrom(path string) string {
	for _, w := range slices.Backward(t.does.Writes) {
		removed := func(o shell.Write) bool { return o.Kind == shell.Remove && o.Path == w.From }
		if w.Kind == shell.Place && w.Path == path && slices.ContainsFunc(t.does.Writes, removed) {
			path = w.From
		}
	}
	return path
}

// describeBreaches says what is wrong and what would be right, and returns the breaches that it had room for.
func (t *turn) describeBreaches(breaches []breach) []breach {
	const maxBreaches, maxLines = 4, 3
	for i, b := range breaches {
		if i == maxBreaches || i > 0 && t.message.size > maxMessage/2 {
			t.message.add("stet: and " + strconv.Itoa(len(breaches)-i) + " more like these; find them with: stet check")
			return breaches[:i]
		}
		rule, name := b.check.Rule, agenttext.Enclosed(plain.Clip(b.name, 200))
		t.message.add(plain.Clip(agenttext.Rule(rule), 900))
		for _, v := range b.found[:min(len(b.found), maxLines)] {
			if v.Missing {
				t.message.add("  " + name + " must have text that matches: " + agenttext.Enclosed(plain.Clip(rule.Require, 200)))
			} else {
				t.message.add("  " + name + ", line " + strconv.Itoa(v.Line) + ": " + agenttext.Enclosed(plain.Clip(strings.TrimSpace(v.Text), 160)))
			}
		}
		if rest := len(b.found) - maxLines; rest > 0 {
			t.message.add("  and " + plain.Count(rest, "more line"))
		}
		if rule.Good != "" {
			t.message.add("  Good example: " + agenttext.Enclosed(plain.Clip(rule.Good, 400)))
		}
	}
	return breaches
}

// countDenial reports whether it is time to bring the person in.
func (t *turn) countDenial(p *project, b breach) bool {
	key, ref := keyBroke+b.check.Rule.ID+" "+b.name, b.check.Rule.Ref()
	count := p.told.Kept(key) + "x"
	if p.told.Keep(key, count); len(count) >= denialsToAsk {
		t.message.add("stet: rule " + ref + " has now denied this file " + plain.Count(len(count), "time") + ". Stop, and ask the person how to go on.")
		t.notify(p, "rule "+ref+" has denied the agent's writes to "+b.name+" three times, and it was told to stop and ask you. If the check is wrong: stet rule edit "+ref)
	}
	return len(count) >= denialsToAsk
}

func (t *turn) askForException(exceptions []breach) {
	if len(exceptions) == 0 {
		return
	}
	var list []string
	for _, b := range exceptions[:min(len(exceptions), 4)] {
		for _, v := range b.found[:min(len(b.found), 3)] {
			list = append(list, ruleLabel(b.check.Rule)+", at "+plain.Line(b.name)+":"+strconv.Itoa(v.Line)+", because: "+agenttext.Inert(plain.Clip(v.Excused, 150)))
		}
	}
	text := "stet: this call adds an exception to " + plain.Clip(strings.Join(list, "; and to "), 2000) + ". That needs a person's yes"
	if t.canAsk {
		t.ask = strings.TrimSpace(t.ask + " " + text + ".")
		t.askedTo = append(t.askedTo, "add an exception to "+strings.Join(list, "; and to "))
		return
	}
	t.deny = true
	t.message.add(text + ", and nobody can be asked here, so it was not run. Keep to the rule, or ask the person to add the exception.")
}
