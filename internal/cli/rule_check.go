package cli

import (
	"strings"

	"github.com/spf13/pflag"

	"stet/canon"
	"stet/internal/ops"
	"stet/internal/plain"
)

// checkFlags adds --forbid and --require, and with examples --bad and --good.
func checkFlags(flags *pflag.FlagSet, c *ops.CheckChange, examples bool) {
	add := func(name string, into **string) { flags.Var(once{into}, name, "") }
	add("forbid", &c.Forbid)
	add("require", &c.Require)
	if examples {
		add("bad", &c.Bad)
		add("good", &c.Good)
	}
}

// A once is a flag that refuses a second value, which would silently replace the first.
type once struct{ value **string }

func (once) String() string { return "" }
func (once) Type() string   { return "string" }

func (o once) Set(value string) error {
	if *o.value != nil {
		return usagef("it is given twice; join patterns with |")
	}
	*o.value = &value
	return nil
}

// printPatterns shows a check's parts, one a line.
func (c *console) printPatterns(indent string, check canon.Check) {
	for _, part := range [][2]string{{"forbid", check.Forbid}, {"require", check.Require}, {"bad", check.Bad}, {"good", check.Good}} {
		if part[1] != "" {
			c.printf("%s%s %s\n", indent, c.paint(faint, part[0]+":"), strings.ReplaceAll(plain.Text(part[1]), "\n", "\n"+indent+"  "))
		}
	}
}
