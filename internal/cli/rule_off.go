package cli

import (
	"context"
	"encoding/json"

	"stet/internal/ops"
	"stet/internal/plain"
)

// declareOffAndOn adds "stet rule off" and "stet rule on".
func declareOffAndOn(flags *flagSet) {
	because := flags.text("because", textOperand, "with off, which needs it: your reason")
	ref := []operand{{name: "REF"}}
	flags.subcommand(subcommand{
		name: "off", args: ref, flags: []string{"because"},
		summary: "do without a pack's rule or a personal one, such as acme:12 or me:3, in this project",
		run: func(ctx context.Context, c *console, args []string) error {
			if len(args) != 1 || *because == "" {
				return errOffUsage
			}
			return c.switchRule("off", func(p *ops.Project) (ops.OffRule, error) { return p.TurnOff(ctx, args[0], *because) })
		},
	})
	flags.subcommand(subcommand{
		name: "on", args: ref, summary: "turn it on again",
		run: func(ctx context.Context, c *console, args []string) error {
			if len(args) != 1 {
				return errOffUsage
			}
			return c.switchRule("on", func(p *ops.Project) (ops.OffRule, error) { return p.TurnOn(ctx, args[0]) })
		},
	})
}

var errOffUsage = usagef("the forms are: stet rule off REF --because TEXT, and: stet rule on REF")

// switchRule turns a rule off or on, and confirms its new state.
func (c *console) switchRule(state string, turn func(*ops.Project) (ops.OffRule, error)) error {
	p, err := c.project()
	if err != nil {
		return err
	}
	rule, err := turn(p)
	if err == nil {
		c.printf("rule %s is %s here: %s\n", rule.Ref, state, offText(rule))
	}
	return err
}

func offText(rule ops.OffRule) string {
	if rule.Text == "" {
		return "(its source no longer has it)"
	}
	return plain.Line(rule.Text)
}

// printRulesOff names the rules that are off, and why.
func (c *console) printRulesOff(off []ops.OffRule) {
	for _, rule := range off {
		c.printf("%s\n", c.paint(faint, "off: "+rule.Ref+" ("+plain.Clip(offText(rule), 60)+"), because: "+rule.Because))
	}
}

// printRulesJSON adds the rules that are off, if any, to a list of rules.
func (c *console) printRulesJSON(rules json.Marshaler, off []ops.OffRule) error {
	if len(off) == 0 {
		return c.printJSON(rules)
	}
	var all struct {
		Rules json.RawMessage `json:"rules"`
		Off   []ops.OffRule   `json:"off"`
	}
	data, err := rules.MarshalJSON()
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, &all); err != nil {
		return err
	}
	all.Off = off
	return c.printJSON(all)
}
