package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"stet/internal/agenttext"
	"stet/internal/ops"
	"stet/internal/plain"
)

var reportCommand = command{
	name:    "report",
	summary: "count what the rules have done in this clone",
	about: `Count how often each rule reached an agent, held a call until it was read, and
stopped one that broke it. List the rules that never fire and those that you had
to say again. Show the tokens that stet sent.`,
	example: `stet report --since 30`,
	setup: func(flags *flagSet) runFunc {
		days := bind(flags, new(0), "since", operand{name: "DAYS"}, "only the last DAYS days, today included")
		asJSON := flags.toggle("json", "print {rules: [{id, delivered, held, stopped}], notes: [{id, delivered}], tokens}")
		return func(_ context.Context, c *console, args []string) error {
			if err := atMost(0, args); err != nil {
				return err
			}
			if flags.Changed("since") && (*days < 1 || *days > 36500) {
				return usagef("--since takes a number of days from 1 to 36500, not %d", *days)
			}
			p, err := c.project()
			if err != nil {
				return err
			}
			report, err := p.Report(*days)
			switch {
			case err != nil:
				return err
			case *asJSON:
				return c.printJSON(report)
			}
			c.printReport(report)
			return nil
		}
	},
}

// reportedRules is how many rules a list shows before it counts the rest.
const reportedRules = 30

func (c *console) printReport(r ops.Report) {
	if r.Since == "" {
		c.printf("nothing has been counted in this clone, for %s\n", plain.Count(len(r.Rules), "rule"))
		c.hintf("the hooks do the counting; see whether a client is wired with: stet status")
		return
	}
	c.printf("Counts in this clone since %s. They show use, not that a rule helped.\n", r.Since)
	where := func(keep func(ops.RuleReport) bool) []ops.RuleReport {
		return slices.DeleteFunc(slices.Clone(r.Rules), func(rule ops.RuleReport) bool { return !keep(rule) })
	}
	fired := where(func(rule ops.RuleReport) bool { return rule.Counts != ops.Counts{} })
	slices.SortStableFunc(fired, func(a, b ops.RuleReport) int {
		return slices.Compare([]int{b.Stopped, b.Held, b.Delivered}, []int{a.Stopped, a.Held, a.Delivered})
	})
	c.printRuleReports("delivered  held  stopped  over time     rule", fired, func(rule ops.RuleReport) {
		c.printf("%9d %5d %8d  %s  %s\n", rule.Delivered, rule.Held, rule.Stopped, sparkline(rule.Days, r.Since), reportTitle(rule))
		if stop := rule.LastStopped; stop != nil {
			what := strings.TrimSuffix(stop.Where+": "+stop.What, ": ")
			c.printf("%40s%s\n", "", c.paint(faint, "stopped "+agenttext.Visible(what)+", "+ago(time.Since(stop.At))))
		}
	})
	c.printRuleReports("said again, so they did not hold", where(func(rule ops.RuleReport) bool { return rule.SaidAgain > 0 }), func(rule ops.RuleReport) {
		c.printf("    %s (%s)\n", reportTitle(rule), plain.Count(rule.SaidAgain, "time"))
	})
	c.printRuleReports("never fired", where(func(rule ops.RuleReport) bool { return rule.Counts == ops.Counts{} }), func(rule ops.RuleReport) {
		c.printf("    %s%s\n", reportTitle(rule), c.scopeSuffix(rule.Globs, nil))
	})

	if len(r.Notes) > 0 {
		used := slices.DeleteFunc(slices.Clone(r.Notes), func(n ops.NoteReport) bool { return n.Delivered == 0 })
		c.printf("\n%d of %s reached an agent.\n", len(used), plain.Count(len(r.Notes), "note"))
	}
	if t := r.Tokens; t.Contexts > 0 {
		c.printf("\nOver %s, stet sent about %d tokens of rules and %d of its brief.\nThe same rules, resident in each, would have taken about %d.\n",
			plain.Count(t.Contexts, "context"), t.Sent, t.Brief, t.Resident)
	}
}

func reportTitle(rule ops.RuleReport) string {
	return rule.Ref + ". " + plain.Clip(plain.Line(rule.Text), 70)
}

func (c *console) printRuleReports(heading string, rules []ops.RuleReport, show func(ops.RuleReport)) {
	if len(rules) > 0 {
		c.printf("\n%s\n", c.paint(bold, heading))
	}
	for _, rule := range rules[:min(len(rules), reportedRules)] {
		show(rule)
	}
	if more := len(rules) - reportedRules; more > 0 {
		c.printf("    and %d more; see them all with --json\n", more)
	}
}

// sparkline draws a rule's counts from the first day to today, in twelve equal spans.
func sparkline(days []ops.ReportDay, since string) string {
	number := func(date string) int {
		t, _ := time.Parse(time.DateOnly, date) // ops formats them
		return int(t.Unix() / (24 * 60 * 60))
	}
	var spans [12]int
	today := number(time.Now().Format(time.DateOnly))
	width := max(1, (today-number(since))/len(spans)+1)
	for _, d := range days {
		spans[len(spans)-1-min(max(today-number(d.Date), 0)/width, len(spans)-1)] += d.Delivered + d.Held + d.Stopped
	}
	bars, highest := []rune("·▁▂▃▄▅▆▇█"), max(1, slices.Max(spans[:]))
	var line []rune
	for _, n := range spans {
		line = append(line, bars[(n*(len(bars)-1)+highest-1)/highest])
	}
	return string(line)
}
