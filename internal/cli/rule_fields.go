package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"stet/internal/field"
)

// fieldFlags adds a flag for each field of a rule, and --no-NAME for a switch.
func fieldFlags(flags *pflag.FlagSet) field.Change {
	change := field.Change{}
	for i := range field.All {
		f := &field.All[i]
		flag := flags.VarPF(fieldFlag{change, f, false}, f.Flag(), "", "")
		if f.Kind() == field.Switch {
			flag.NoOptDefVal = field.On
			flags.VarPF(fieldFlag{change, f, true}, "no-"+f.Flag(), "", "").NoOptDefVal = field.On
		}
	}
	return change
}

// A fieldFlag adds its value to a change. Unless it is a list's, it refuses a
// second one, which would silently replace the first.
type fieldFlag struct {
	change  field.Change
	field   *field.Field
	negated bool
}

func (fieldFlag) String() string { return "" }
func (fieldFlag) Type() string   { return "string" }

func (f fieldFlag) Set(value string) error {
	_, given := f.change[f.field]
	switch {
	case given && f.field.Arg == "RE" && f.field.Kind() == field.Text:
		return usagef("it is given twice; join patterns with |")
	case given && f.field.Kind() != field.List:
		return usagef("it is given twice")
	case f.negated && value != field.On:
		return usagef("it takes no value")
	case f.negated:
		value = field.Off
	case !given && f.field.Grows && value != "":
		return f.change.Add(f.field, field.Kept, value)
	}
	return f.change.Add(f.field, value)
}

// fieldHelp lists the flags of [fieldFlags], with their help from a column on.
func fieldHelp(column int) (text string) {
	for _, f := range field.All {
		usage, help := "    --"+f.Flag()+" "+cmp.Or(f.Arg, strings.Join(f.Choices, "|")), f.Help
		switch f.Kind() {
		case field.Switch:
			help += "; --no-" + f.Flag() + " undoes it"
		case field.List:
			help += "; repeat the flag for more"
		}
		if len(usage)+2 > column {
			text, usage = text+usage+"\n", ""
		}
		text += fmt.Sprintf("%-*s%s\n", column, usage, help)
	}
	return text
}

// printFields shows a rule's fields, one value a line.
func (c *console) printFields(indent string, fields field.Set, clean func(string) string) {
	for f, value := range fields.Values() {
		c.printf("%s%s %s\n", indent, c.paint(faint, f.Flag()+":"), strings.ReplaceAll(clean(value), "\n", "\n"+indent+"  "))
	}
}
