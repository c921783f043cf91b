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

// checks denies the writes that would break a rule's check.
type checks struct {
	call   *call
	out    *reply
	canAsk bool // the client would put a call to the person
}

// A breach is where one file breaks one rule.
type breach struct {
	check *check.Check
	name  string
	found []check.Violation
}

// compiled returns the checks among rules. A broken pattern is reported, and disables only itself.
func (p *project) compiled(rules []canon.Entry) (list []*check.Check) {
	for _, rule := range rules {
		if !rule.Enforced() {
			continue
		}
		c, err := check.Compile(rule)
		if err != nil {
			p.notify("in rule " + rule.Ref() + ", " + err.Error() + "; it is not enforced until that is fixed; see: stet doctor")
		}
		list = append(list, c)
	}
	return list
}

// enforce denies a call that adds a violation to a file of p, and puts one that
// adds an exception to the person. It returns the rules that it quoted, by id.
func (k *checks) enforce(p *project, rules []canon.Entry) (quoted map[string]bool) {
	all := p.compiled(rules)
	if len(all) == 0 {
		return nil
	}
	var breaches, exceptions []breach
	seen := map[string]bool{}
	for _, w := range k.call.targets {
		if w.project != p || !w.nearest || w.Kind == shell.Remove || w.Kind == shell.MakeDir || seen[w.real] {
			continue
		}
		seen[w.real] = true
		found := k.breaches(w, all)
		if len(found) > 0 && survey.Ignores(p.Root(), w.names[0], deadline/4) {
			continue
		}
		for _, b := range found {
			breaches, exceptions = b.sortInto(breaches, exceptions)
		}
	}
	if len(breaches) == 0 {
		k.askForException(exceptions)
		return nil
	}
	k.out.deny, quoted = true, map[string]bool{}
	k.out.add("stet: " + plain.Clip(plain.Line(breaches[0].name), 200) + " was not written" + k.call.nothingRan() + ": the change breaks a rule.")
	stuck := false
	for _, b := range describeBreaches(k.out, breaches) {
		quoted[b.check.Rule.ID] = true
		p.give(b.check.Rule, agenttext.Tokens(agenttext.Rule(b.check.Rule)))
		p.log(session.Stopped, b.check.Rule, 0, b.name)
		stuck = k.countDenial(p, b) || stuck
	}
	if !stuck {
		k.out.add("Fix that and repeat the call. If the rule is wrong here, end the line with the comment " +
			strconv.Quote(breaches[0].check.Exception()) + "; the person will be asked.")
	}
	return quoted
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

// breaches works out what a write adds. If the call does not show that, the files are audited after it.
func (k *checks) breaches(w target, all []*check.Check) (breaches []breach) {
	if strings.HasPrefix(w.names[0], ".stet/") || strings.HasPrefix(w.names[0], ".git/") {
		return nil
	}
	if len(k.call.targets) > 1 { // the checks are those of all the files together
		all = slices.DeleteFunc(slices.Clone(all), func(c *check.Check) bool { return !w.project.governs(c.Rule, w.names...) })
	}
	if len(all) == 0 {
		return nil
	}
	text, readable := onDisk(w.real)
	result, known := k.call.after(w.real, text)
	if !known {
		k.call.unforeseen = true
		result, known = k.call.roughly(text)
	}
	if !readable || !known || result == "" && w.Program != "" {
		k.call.unforeseen = true
		return nil
	}
	var before, moved *check.Text
	if text != "" || safefile.Exists(w.real) {
		before = check.NewText(text)
	}
	source := k.call.movedFrom(w.Path)
	from, inProject := w.project.Rel(source)
	if source != w.Path && inProject {
		text, _ := onDisk(source)
		moved = check.NewText(text)
	}
	// Of several writes to one file, some may be in a branch that does not run.
	k.call.unforeseen = k.call.unforeseen || len(slices.DeleteFunc(slices.Clone(k.call.Writes), func(o shell.Write) bool { return o.Path != w.Path })) > 1
	after := check.NewText(result)
	for _, c := range all {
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

// describeBreaches says what is wrong and what would be right, and returns the breaches that it had room for.
func describeBreaches(out *reply, breaches []breach) []breach {
	const maxBreaches, maxLines = 4, 3
	for i, b := range breaches {
		if i == maxBreaches || i > 0 && out.size > maxMessage/2 {
			out.add("stet: and " + strconv.Itoa(len(breaches)-i) + " more like these; find them with: stet check")
			return breaches[:i]
		}
		rule, name := b.check.Rule, agenttext.Enclosed(plain.Clip(b.name, 200))
		out.add(plain.Clip(agenttext.Rule(rule), 900))
		for _, v := range b.found[:min(len(b.found), maxLines)] {
			if v.Missing {
				out.add("  " + name + " must have text that matches: " + agenttext.Enclosed(plain.Clip(rule.Require, 200)))
			} else {
				out.add("  " + name + ", line " + strconv.Itoa(v.Line) + ": " + agenttext.Enclosed(plain.Clip(strings.TrimSpace(v.Text), 160)))
			}
		}
		if rest := len(b.found) - maxLines; rest > 0 {
			out.add("  and " + plain.Count(rest, "more line"))
		}
		if rule.Good != "" {
			out.add("  Good example: " + agenttext.Enclosed(plain.Clip(rule.Good, 400)))
		}
	}
	return breaches
}

// countDenial reports whether it is time to bring the person in.
func (k *checks) countDenial(p *project, b breach) bool {
	key, ref := b.check.Rule.ID+" "+b.name, b.check.Rule.Ref()
	p.state.Denials[key]++
	count := p.state.Denials[key]
	if count >= denialsToAsk {
		k.out.add("stet: rule " + ref + " has now denied this file " + plain.Count(count, "time") + ". Stop, and ask the person how to go on.")
		p.notify("rule " + ref + " has denied the agent's writes to " + b.name + " three times, and it was told to stop and ask you. If the check is wrong: stet rule edit " + ref)
	}
	return count >= denialsToAsk
}

func (k *checks) askForException(exceptions []breach) {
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
	if k.canAsk {
		k.out.ask = strings.TrimSpace(k.out.ask + " " + text + ".")
		k.out.askedTo = append(k.out.askedTo, "add an exception to "+strings.Join(list, "; and to "))
		return
	}
	k.out.deny = true
	k.out.add(text + ", and nobody can be asked here, so it was not run. Keep to the rule, or ask the person to add the exception.")
}
