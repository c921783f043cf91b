package cli

import (
	"context"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/ops"
	"stet/internal/plain"
	"stet/internal/rulebook"
)

var rulesCommand = command{
	name:    "rules",
	summary: "list the rules",
	about: `List the rules, with how often each was delivered in this clone, held a write
until it was read, and stopped one that broke it. Those beyond the token
budget are marked; where globs overlap, only --path tells exactly.`,
	example: `stet rules --path web/checkout.tsx`,
	setup: func(flags *flagSet) runFunc {
		path := flags.text("path", fileOperand, "only those that govern FILE, which need not exist")
		tags := bind(flags, new([]string), "tag", tagOperand, "only those with any of these tags")
		user := flags.toggle("user", "only your personal rules")
		budget := bind(flags, new(rulebook.Budget), "budget", tokensOperand, "try another budget")
		asJSON := flags.toggle("json", "print {rules: [{id, n, text, globs, origin, tags, delivered, held, stopped, denied, heldBack, …}]}, and off: [{ref, id, origin, text, because}] if any rule is off")
		return func(_ context.Context, c *console, args []string) error {
			if err := atMost(0, args); err != nil {
				return err
			}
			if err := checkBudget(*budget); err != nil {
				return err
			}
			p, err := c.project()
			if err != nil {
				return err
			}
			count := p.CountRules
			if *user {
				count = p.CountPersonal
			}
			rules, err := count(*path, *budget, *tags...)
			var off []ops.OffRule
			if *path == "" && len(*tags) == 0 {
				off = slices.DeleteFunc(p.RulesOff(), func(r ops.OffRule) bool { return *user && !strings.HasPrefix(r.Ref, canon.PersonalPrefix) })
			}
			switch {
			case err != nil:
				return err
			case *asJSON:
				return c.printRulesJSON(rules, off)
			case len(rules)+len(off) == 0 && *user:
				c.warnf("found no personal rules")
				c.hintf("make one with: stet rule --user TEXT")
				return nil
			case len(rules)+len(off) == 0:
				c.explainEmptyList(p, canon.Rule, *path != "" || len(*tags) > 0)
				return nil
			}
			if fit := c.printRules(rules); fit < len(rules) || flags.Changed("budget") {
				c.warnf("a budget of %d tokens holds %d of %s", *budget, fit, plain.Count(len(rules), "rule"))
			}
			c.printRulesOff(off)
			return nil
		}
	},
}

// printRules returns how many fit the budget. It leaves the counts out until some rule has any.
func (c *console) printRules(rules ops.CountedRules) (fit int) {
	used := slices.ContainsFunc(rules, func(r ops.CountedRule) bool { return r.Delivered+r.Denied() > 0 })
	entries, remarks := make([]canon.Entry, len(rules)), make([]string, len(rules))
	for i, r := range rules {
		var parts []string
		if r.Delivered+r.Denied() > 0 {
			parts = append(parts, usageWords(r.Delivered, r.Held, r.Stopped))
		} else if used {
			parts = append(parts, "never delivered")
		}
		if r.HeldBack {
			parts = append(parts, "held back by the budget")
		} else {
			fit++
		}
		entries[i], remarks[i] = r.Entry, strings.Join(parts, "; ")
	}
	c.printEntries(entries, remarks...)
	return fit
}

func checkBudget(tokens int) error {
	if tokens < 1 {
		return usagef("--budget needs a number of tokens above 0")
	}
	return nil
}
