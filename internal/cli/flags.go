package cli

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// A flagSet holds a command's flags and subcommands. Each is declared once,
// here, and parsing, help, completion and the reference all read it.
type flagSet struct {
	*pflag.FlagSet
	options     []option // the flags that help lists, in order
	subcommands []subcommand
	heading     string // help shows it above the flags that are declared next
}

// An option is a flag as help and completion see it. Its Usage is its description.
type option struct {
	*pflag.Flag
	value   operand // zero for a switch
	heading string
}

// An operand is an argument, or the value of a flag.
type operand struct {
	name     string    // the placeholder in help, such as GLOB
	complete completer // nil if there is nothing to offer
	optional bool
	repeats  bool
}

func (o operand) orNone() operand {
	o.optional = true
	return o
}

func (o operand) orMore() operand {
	o.repeats = true
	return o
}

// A subcommand is a first argument that chooses what its command does.
type subcommand struct {
	name     string
	args     []operand
	summary  string
	flags    []string // the names of those that it takes
	allFlags bool     // it takes every flag of its command
	run      runFunc
}

func (s subcommand) takes(flag string) bool { return s.allFlags || slices.Contains(s.flags, flag) }

func newFlagSet(command string) *flagSet {
	f := &flagSet{FlagSet: pflag.NewFlagSet(command, pflag.ContinueOnError), heading: "Flags"}
	f.SetOutput(io.Discard)
	return f
}

// bind declares a flag that sets *target, whose present value is the default.
// A flag that is declared through pflag alone is left out of help and completion.
func bind[T bool | int | float64 | string | []string](f *flagSet, target *T, name string, value operand, description string) *T {
	switch p := any(target).(type) {
	case *bool:
		f.BoolVar(p, name, *p, description)
	case *int:
		f.IntVar(p, name, *p, description)
	case *float64:
		f.Float64Var(p, name, *p, description)
	case *string:
		f.StringVar(p, name, *p, description)
	case *[]string:
		f.StringArrayVar(p, name, *p, description)
	}
	f.show(f.Lookup(name), value)
	return target
}

// show adds a flag to help and completion.
func (f *flagSet) show(flag *pflag.Flag, value operand) {
	f.options = append(f.options, option{flag, value, f.heading})
}

// toggle declares a flag that takes no value.
func (f *flagSet) toggle(name, description string) *bool {
	return bind(f, new(false), name, noValue, description)
}

// text declares a flag that takes a string, and has no default.
func (f *flagSet) text(name string, value operand, description string) *string {
	return bind(f, new(""), name, value, description)
}

// globs declares --globs.
func (f *flagSet) globs(target *[]string, description string) {
	bind(f, target, "globs", globOperand, description+"; !GLOB excludes")
}

func (f *flagSet) subcommand(s subcommand) { f.subcommands = append(f.subcommands, s) }

// findSubcommand returns the subcommand that args start with.
func (f *flagSet) findSubcommand(args []string) (subcommand, bool) {
	for _, s := range f.subcommands {
		if len(args) > 0 && args[0] == s.name {
			return s, true
		}
	}
	return subcommand{}, false
}

// refuseOtherFlags returns an error if a flag was given that s does not take.
func (f *flagSet) refuseOtherFlags(s subcommand) error {
	for _, o := range f.options {
		if o.Changed && !s.takes(o.Name) {
			return usagef("%s %s does not take --%s", f.Name(), s.name, o.Name)
		}
	}
	return nil
}

// unknownSubcommand is the error for a word that is none of the subcommands.
func (f *flagSet) unknownSubcommand(word string) error {
	var names []string
	for _, s := range f.subcommands {
		names = append(names, s.name)
	}
	err := usagef("unknown subcommand %q", word)
	if near := nearest(word, names); near != "" {
		return withHint(err, "did you mean: stet %s %s", f.Name(), near)
	}
	return withHint(err, "%s is followed by one of: %s", f.Name(), strings.Join(names, ", "))
}

// parse reads the flags in args, and restates pflag's errors.
func (f *flagSet) parse(args []string) error {
	if err := f.refuseFlagAsValue(args); err != nil {
		return err
	}
	err := f.Parse(args)
	if err == nil {
		return nil
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		return f.unknownFlag(unknown)
	}
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return usagef("--%s needs a value", missing.GetFlag().Name)
	}
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		switch flag := bad.GetFlag(); flag.Value.Type() {
		case "int":
			return usagef("--%s needs a whole number, not %q", flag.Name, bad.GetValue())
		case "float64":
			return usagef("--%s needs a number, not %q", flag.Name, bad.GetValue())
		case "bool":
			return usagef("--%s takes true or false, not %q", flag.Name, bad.GetValue())
		}
	}
	return usagef("%v", err)
}

// refuseFlagAsValue catches "--globs --wait", where pflag would take "--wait" for a glob.
func (f *flagSet) refuseFlagAsValue(args []string) error {
	for i := 0; i+1 < len(args) && args[i] != "--"; i++ {
		flag := f.longFlag(args[i])
		if flag == nil || !takesValue(flag) {
			continue
		}
		i++
		if next, _, _ := strings.Cut(args[i], "="); f.longFlag(next) != nil {
			return usagef("--%s needs a value", flag.Name)
		}
	}
	return nil
}

// longFlag returns the flag that an argument such as "--globs" names, or nil.
func (f *flagSet) longFlag(arg string) *pflag.Flag {
	if name, ok := strings.CutPrefix(arg, "--"); ok {
		return f.Lookup(name)
	}
	return nil
}

func takesValue(flag *pflag.Flag) bool { return flag.NoOptDefVal == "" }

func (f *flagSet) unknownFlag(err *pflag.NotExistError) error {
	name := err.GetSpecifiedName()
	if group := err.GetSpecifiedShortnames(); group != "" {
		name = group
	}
	if strings.ContainsAny(name, " \n") {
		return withHint(usagef("text that starts with a dash reads as a flag"), "put the flags first, then --, then the text")
	}
	var names []string
	f.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if near := nearest(name, names); near != "" {
		return withHint(usagef("%v", err), "did you mean --%s?", near)
	}
	return usagef("%v", err)
}
