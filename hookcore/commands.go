package hookcore

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/check"
	"stet/internal/plain"
	"stet/internal/safefile"
	"stet/internal/scope"
	"stet/internal/secret"
	"stet/internal/shell"
)

// projectCommands holds the programs that a shell call starts in one project,
// and the rules that name any of them.
type projectCommands struct {
	project *project
	calls   []shell.Call
	rules   []canon.Entry
}

// commandsByProject groups the call's programs by the project that they run in.
// Those that run outside any project count for the session's own.
func (c *call) commandsByProject() (list []projectCommands) {
	for _, call := range c.Started() {
		call.Dir = cmp.Or(call.Dir, c.ev.Cwd)
		var p *project
		if store := c.work.storeAt(call.Dir); store != nil {
			p = c.work.open(store)
		} else {
			p = c.work.home()
		}
		if p == nil {
			continue
		}
		i := slices.IndexFunc(list, func(s projectCommands) bool { return s.project == p })
		if i < 0 {
			i = len(list)
			list = append(list, projectCommands{project: p})
		}
		list[i].calls = append(list[i].calls, call)
	}
	for i, s := range list {
		list[i].rules, _ = s.project.rules(s.filter())
		for _, rule := range list[i].rules {
			if err := check.BrokenCommands(rule); err != nil {
				s.project.tellOnce("in rule " + rule.Ref() + ", " + err.Error() + "; it matches nothing until that is fixed; see: stet doctor")
			}
		}
	}
	return list
}

func (s projectCommands) filter() (f canon.Filter) {
	for _, call := range s.calls {
		if !slices.Contains(f.Programs, call.Program) {
			f.Programs = append(f.Programs, call.Program)
		}
	}
	return f
}

// reaches reports whether a call runs in a rule's scope, or names something in it.
func (p *project) reaches(rule canon.Entry, call shell.Call) bool {
	if len(rule.Globs) == 0 {
		return true
	}
	args, paths := call.Arguments(), []string{"."}
	for _, o := range args.Operands {
		paths = append(paths, o.Text)
	}
	for _, f := range args.Flags {
		paths = append(paths, f.Value)
	}
	excludes := slices.ContainsFunc(rule.Globs, func(g string) bool { return strings.HasPrefix(g, "!") })
	return slices.ContainsFunc(paths[:min(len(paths), maxFiles)], func(given string) bool {
		path := given
		if !filepath.IsAbs(path) {
			path = filepath.Join(call.Dir, path)
		}
		if given == "" || !safefile.Exists(path) && !strings.ContainsAny(given, "/.") {
			return false
		}
		return slices.ContainsFunc(p.Names(path), func(name string) bool {
			if !safefile.IsDir(path) {
				return p.governs(rule, name)
			}
			// "web/**/*.ts" covers no directory, but a command in web works on those files.
			below := func(g string) bool {
				return scope.Base(g) != "" && scope.Under(scope.Key(name, false), scope.Key(scope.Base(g), false))
			}
			return p.governs(rule, name+"/") || !excludes && slices.ContainsFunc(rule.Globs, below)
		})
	})
}

func shownCall(call shell.Call) string {
	text := strings.ReplaceAll(strings.Join(append([]string{call.Program}, call.Args...), " "), shell.Unknown, "…")
	return plain.Clip(plain.Line(secret.Mask(text)), 160)
}

// deniesCommand denies a call that starts a forbidden command, or puts it to the person
// if it asks for an exception. It reports whether it denied.
func (k *checks) deniesCommand(all []projectCommands) bool {
	const maxRules = 4
	var denied []canon.Entry
	var exceptions []string
	stuck := false
	for _, s := range all {
		p := s.project
		for _, rule := range s.rules {
			calls := check.ForbiddenCalls(rule, s.calls)
			i := slices.IndexFunc(calls, func(call shell.Call) bool { return p.reaches(rule, call) })
			if i < 0 || len(denied) == maxRules {
				continue
			}
			lines := []string{agenttext.Cited(rule), "  Forbidden: " + agenttext.Enclosed(shownCall(calls[i]))}
			if rule.Good != "" {
				lines = append(lines, "  Good example: "+agenttext.Enclosed(plain.Clip(rule.Good, 400)))
			}
			if p.onlyWarns(rule, lines...) {
				continue
			}
			reason := check.CommandExcuse(rule, k.call.ev.Command)
			if reason != "" && k.canAsk {
				exceptions = append(exceptions, "run "+agenttext.Inert(shownCall(calls[i]))+" once, against "+ruleLabel(rule)+", because: "+agenttext.Inert(plain.Clip(reason, 150)))
				continue
			}
			denied = append(denied, rule)
			if len(denied) == 1 {
				k.out.add("stet: no part of the command ran: it breaks a rule.")
			}
			k.out.add(strings.Join(lines, "\n"))
			p.markDelivered(rule, agenttext.Tokens(agenttext.Rule(rule)))
			p.logStopped(rule, calls[i].Program, shownCall(calls[i]))
			p.state.Denials[rule.ID]++
			if p.state.Denials[rule.ID] >= denialsToAsk {
				stuck = true
				p.tellOnce("rule " + rule.Ref() + " has denied the agent's commands three times, and it was told to ask you. If the rule is wrong: " + check.HowToChange(rule))
			}
		}
	}
	switch {
	case len(denied) == 0 && len(exceptions) > 0:
		k.out.ask = strings.TrimSpace(k.out.ask + " stet: this call would " + plain.Clip(strings.Join(exceptions, "; and "), 2000) + ". That needs a person's yes.")
		k.out.askedTo = append(k.out.askedTo, exceptions...)
		return false
	case len(denied) == 0:
		return false
	case stuck:
		k.out.add("That keeps being denied. Stop, and ask the person how to go on.")
	case k.canAsk:
		k.out.add("Keep to the rule. If it is wrong here, repeat the command with the comment " +
			strconv.Quote("# "+(&check.Check{Rule: denied[0]}).Exception()) + " at its end; the person will be asked.")
	default:
		k.out.add("Keep to the rule. Nobody can be asked for an exception here: if it is wrong, ask the person to run the command.")
	}
	k.out.deny = true
	return true
}
