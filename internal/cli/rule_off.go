package cli

import (
	"context"
	"encoding/json"

	"github.com/spf13/pflag"

	"stet/internal/ops"
	"stet/internal/plain"
)

// withOffAndOn adds "stet rule off" and "stet rule on" to the rest of the command.
func withOffAndOn(flags *pflag.FlagSet, rest runFunc) runFunc {
	because := flags.String("because", "", "")
	return func(ctx context.Context, c *console, args []string) error {
		if len(args) == 0 || args[0] != "off" && args[0] != "on" {
			if flags.Changed("because") {
				return usagef("--because goes with: stet rule off REF")
			}
			return rest(ctx, c, args)
		}
		off := args[0] == "off"
		if len(args) != 2 || off && (*because == "" || flags.NFlag() > 1) || !off && flags.NFlag() > 0 {
			return usagef("the forms are: stet rule off REF --because TEXT, and: stet rule on REF")
		}
		p, err := c.project()
		if err != nil {
			return err
		}
		var rule ops.OffRule
		if off {
			rule, err = p.TurnOff(ctx, args[1], *because)
		} else {
			rule, err = p.TurnOn(ctx, args[1])
		}
		if err == nil {
			c.printf("rule %s is %s here: %s\n", rule.Ref, args[0], offText(rule))
		}
		return err
	}
}

func offText(rule ops.OffRule) string {
	if rule.Text == "" {
		return "(its source no longer has it)"
	}
	return plain.Line(rule.Text)
}

// sayOff names the rules that are off, and why.
func (c *console) sayOff(off []ops.OffRule) {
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
	if err == nil {
		err = json.Unmarshal(data, &all)
	}
	if all.Off = off; err != nil {
		return err
	}
	return c.printJSON(all)
}
