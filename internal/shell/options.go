package shell

import "strings"

type flag struct{ name, value string }

// options are the arguments of a program, sorted out.
type options struct {
	flags    []flag
	operands []string
	dashes   int // how many operands stand before "--"; -1 without one
	// doubtful are the operands that follow a long flag that the table lacks,
	// and so may be its value.
	doubtful map[string]bool
}

// parseOptions reads args as getopt_long would, with p's flags.
func parseOptions(args []string, p *program) options {
	o := options{dashes: -1}
	takes := func(name string) bool {
		return has(p.valued, name) || has(p.in, name) || has(p.out, name) || has(p.chdir, name) || has(p.pairs, name)
	}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			o.dashes = len(o.operands)
			o.operands = append(o.operands, args[i+1:]...)
			break
		}
		if len(arg) < 2 || arg[0] != '-' {
			if p.ordered && len(o.operands) >= p.skip {
				o.operands = append(o.operands, args[i:]...)
				break
			}
			o.operands = append(o.operands, arg)
			continue
		}
		name, value, joined := strings.Cut(arg, "=")
		if arg[1] == '-' || p.words || len(name) > 2 && (takes(name) || has(p.write, name) || has(p.check, name)) {
			switch {
			case joined:
			case has(p.pairs, name):
				i += 2
				value = at(args, i)
			case takes(name):
				i++
				value = at(args, i)
			case !has(p.write, name) && i+1 < len(args):
				if o.doubtful == nil {
					o.doubtful = map[string]bool{}
				}
				o.doubtful[args[i+1]] = true
			}
			o.flags = append(o.flags, flag{name, value})
			continue
		}
		for j := 1; j < min(len(arg), blockSize); j++ {
			name, value = "-"+arg[j:j+1], arg[j+1:]
			if takes(name) && value == "" {
				i++
				value = at(args, i)
			} else if !takes(name) && !has(p.attached, name) {
				o.flags = append(o.flags, flag{name: name})
				continue
			}
			o.flags = append(o.flags, flag{name, value})
			break
		}
	}
	return o
}

// has reports whether any of the named flags is given, and not as "=false".
// A name may also be "flag=value".
func (o options) has(names string) bool {
	for _, f := range o.flags {
		if has(names, f.name) && f.value != "false" || f.value != "" && has(names, f.name+"="+f.value) {
			return true
		}
	}
	return false
}

func (o options) values(names string) []string {
	var values []string
	for _, f := range o.flags {
		if has(names, f.name) {
			values = append(values, f.value)
		}
	}
	return values
}

// value returns the last value given for any of the named flags.
func (o options) value(names string) string {
	values := o.values(names)
	return at(values, len(values)-1)
}
