package cli

import (
	"strings"

	"stet/internal/field"
)

// fieldsHeading stands above the flags of [fieldFlags].
const fieldsHeading = "What a rule enforces"

// fieldFlags declares a flag for each field of a rule, and --no-NAME for a switch.
func fieldFlags(flags *flagSet) field.Change {
	change := field.Change{}
	flags.heading = fieldsHeading
	for i := range field.All {
		f := &field.All[i]
		flag := flags.VarPF(fieldFlag{change, f, false}, f.Flag(), "", f.Help)
		flags.show(flag, fieldOperand(f))
		switch f.Kind() {
		case field.List:
			flag.Usage += "; repeatable"
		case field.Switch:
			flag.NoOptDefVal = field.On
			negation := flags.VarPF(fieldFlag{change, f, true}, "no-"+f.Flag(), "", "undo --"+f.Flag())
			negation.NoOptDefVal = field.On
			flags.show(negation, noValue)
		}
	}
	return change
}

func fieldOperand(f *field.Field) operand {
	switch {
	case f.Kind() == field.Choice:
		return oneOf(f.Choices...)
	case f.Arg == globOperand.name:
		return globOperand
	case f.Arg == commandOperand.name:
		return commandOperand
	}
	return operand{name: f.Arg}
}

// A fieldFlag adds its value to a change. Unless the field is a list, it refuses
// a second value, which would silently replace the first.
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

// printFields shows a rule's fields, one value a line.
func (c *console) printFields(indent string, fields field.Set, clean func(string) string) {
	for f, value := range fields.Values() {
		c.printf("%s%s %s\n", indent, c.paint(faint, f.Flag()+":"), strings.ReplaceAll(clean(value), "\n", "\n"+indent+"  "))
	}
}
