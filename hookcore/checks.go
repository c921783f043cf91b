package hookcore

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/check"
	"stet/internal/git"
	"stet/internal/plain"
	"stet/internal/safefile"
	"stet/internal/shell"
)

// denialsToAsk is how often one rule may deny one file before the person is brought in.
const denialsToAsk = 3

// checks denies the writes that would break a rule's check.
type checks struct {
	call   *call
	out    *reply
	canAsk bool // the client would put a call to the person
}

// runner returns the checks among rules. A broken pattern is reported, and disables only itself.
// A check that could not tell is reported once for each reason, whatever the file.
func (p *project) runner(rules []canon.Entry, index check.Index, until time.Time) *check.Runner {
	return check.NewRunner(p.Store, rules, check.Options{Index: index, Deadline: until, BadPattern: func(rule canon.Entry, err error) {
		p.tellOnce("in rule " + rule.Ref() + ", " + err.Error() + "; it is not enforced until that is fixed; see: stet doctor")
	}, Unsure: func(rule canon.Entry, _ string, why error) {
		p.tellOnce("rule " + rule.Ref() + " could not be checked: " + why.Error())
	}})
}

// enforce denies a call that adds a violation to a file of p, and puts one that
// adds an exception to the person. It returns the rules that it quoted, by id.
func (k *checks) enforce(p *project, rules []canon.Entry) (quoted map[string]bool) {
	all := p.runner(rules, nil, time.Now().Add(deadline/2))
	if all.CompileAll() == 0 {
		return nil
	}
	var breaches, exceptions []check.Breach
	seen := map[string]bool{}
	for _, w := range k.call.targets {
		if w.project != p || !w.nearest || w.Kind == shell.Remove || w.Kind == shell.MakeDir || seen[w.real] {
			continue
		}
		seen[w.real] = true
		found := k.breaches(w, all)
		if len(found) > 0 && git.Ignores(p.Root(), w.names[0], deadline/4) {
			continue
		}
		for _, b := range found {
			breaches, exceptions = p.classifyBreach(b, breaches, exceptions)
		}
	}
	if len(breaches) == 0 {
		k.askForException(exceptions)
		return nil
	}
	k.out.deny = true
	quoted = map[string]bool{}
	k.out.add("stet: " + plain.Clip(plain.Line(breaches[0].Name), 200) + " was not written" + k.call.nothingRan() + ": the change breaks a rule.")
	stuck := false
	for _, b := range describeBreaches(k.out, breaches) {
		quoted[b.Check.Rule.ID] = true
		p.markDelivered(b.Check.Rule, agenttext.Tokens(agenttext.Rule(b.Check.Rule)))
		p.logStopped(b.Check.Rule, b.Name, b.Found[0].Brief())
		stuck = k.countDenial(p, b) || stuck
	}
	if !stuck {
		k.out.add("Fix that and repeat the call. If the rule is wrong here, " + breaches[0].HowToExcept() + "; the person will be asked.")
	}
	return quoted
}

// classifyBreach adds a breach's violations to those that must be fixed or to the new exceptions, unless its rule only warns.
func (p *project) classifyBreach(b check.Breach, breaches, exceptions []check.Breach) (_, _ []check.Breach) {
	excused := func(v check.Violation) bool { return v.Excused != "" }
	if found := slices.DeleteFunc(slices.Clone(b.Found), excused); len(found) > 0 {
		if b := (check.Breach{Check: b.Check, Name: b.Name, Found: found}); !p.onlyWarns(b.Check.Rule, describeBreach(b)...) {
			breaches = append(breaches, b)
		}
	}
	if found := slices.DeleteFunc(b.Found, func(v check.Violation) bool { return !excused(v) || v.Approved }); len(found) > 0 && !b.Check.Rule.Warn {
		exceptions = append(exceptions, check.Breach{Check: b.Check, Name: b.Name, Found: found})
	}
	return breaches, exceptions
}

// breaches works out what a write adds. If the call does not show that, the files are audited after it.
func (k *checks) breaches(w target, all *check.Runner) []check.Breach {
	if !all.Governs(w.names...) {
		return nil
	}
	text, readable := onDisk(w.real)
	result, known := k.call.textAfter(w.real, text)
	if !known {
		k.call.unforeseen = true
		result, known = k.call.roughTextAfter(text)
	}
	if !readable || !known || result == "" && w.Program != "" {
		k.call.unforeseen = true
		return nil
	}
	change := check.Change{Names: w.names, After: check.NewText(result)}
	if text != "" || safefile.Exists(w.real) {
		change.Before = check.NewText(text)
	}
	source := k.call.movedFrom(w.Path)
	from, inProject := w.project.Rel(source)
	if source != w.Path && inProject {
		text, _ := onDisk(source)
		change.From, change.Moved = from, check.NewText(text)
	}
	// Of several writes to one file, some may be in a branch that does not run.
	sameFile := slices.DeleteFunc(slices.Clone(k.call.Writes), func(o shell.Write) bool { return o.Path != w.Path })
	if len(sameFile) > 1 {
		k.call.unforeseen = true
	}
	return all.Run(change)
}

// describeBreaches says what is wrong and what would be right, and returns the breaches that it had room for.
func describeBreaches(out *reply, breaches []check.Breach) []check.Breach {
	const maxBreaches = 4
	for i, b := range breaches {
		if i == maxBreaches || i > 0 && out.size > maxMessage/2 {
			out.add("stet: and " + strconv.Itoa(len(breaches)-i) + " more like these; find them with: stet check")
			return breaches[:i]
		}
		for _, line := range describeBreach(b) {
			out.add(line)
		}
	}
	return breaches
}

func describeBreach(b check.Breach) (lines []string) {
	const maxLines = 3
	rule, name := b.Check.Rule, agenttext.Enclosed(plain.Clip(b.Name, 200))
	lines = append(lines, agenttext.Cited(rule))
	for _, v := range b.Found[:min(len(b.Found), maxLines)] {
		if v.Missing {
			lines = append(lines, "  "+name+" must have text that matches: "+agenttext.Enclosed(plain.Clip(rule.Require, 200)))
		} else {
			lines = append(lines, "  "+name+", line "+strconv.Itoa(v.Line)+": "+agenttext.Enclosed(plain.Clip(strings.TrimSpace(v.Text), 160)))
		}
	}
	if rest := len(b.Found) - maxLines; rest > 0 {
		lines = append(lines, "  and "+plain.Count(rest, "more line"))
	}
	if rule.Good != "" {
		lines = append(lines, "  Good example: "+agenttext.Enclosed(plain.Clip(rule.Good, 400)))
	}
	return lines
}

// countDenial reports whether it is time to bring the person in.
func (k *checks) countDenial(p *project, b check.Breach) bool {
	key, ref := b.Check.Rule.ID+" "+b.Name, b.Check.Rule.Ref()
	p.state.Denials[key]++
	count := p.state.Denials[key]
	if count >= denialsToAsk {
		k.out.add("stet: rule " + ref + " has now denied this file " + plain.Count(count, "time") + ". Stop, and ask the person how to go on.")
		p.tellOnce("rule " + ref + " has denied the agent's writes to " + b.Name + " three times, and it was told to stop and ask you. If the check is wrong: " + check.HowToChange(b.Check.Rule))
	}
	return count >= denialsToAsk
}

func (k *checks) askForException(exceptions []check.Breach) {
	if len(exceptions) == 0 {
		return
	}
	var list []string
	for _, b := range exceptions[:min(len(exceptions), 4)] {
		for _, v := range b.Found[:min(len(b.Found), 3)] {
			list = append(list, ruleLabel(b.Check.Rule)+", at "+plain.Line(b.Name)+":"+strconv.Itoa(v.Line)+", because: "+agenttext.Inert(plain.Clip(v.Excused, 150)))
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
