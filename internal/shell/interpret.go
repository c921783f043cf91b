package shell

import (
	"slices"
	"strings"
)

// An invocation is the command line of an interpreter, sorted out.
type invocation struct {
	code    []string // inline
	args    []string
	module  string // of python -m
	loops   bool   // args are files to filter
	inPlace bool
	suffix  string
	inert   bool // it checks syntax or prints its version
}

// parseInvocation reads the command line of python, perl or ruby.
func parseInvocation(lang string, args []string) (v invocation) {
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' {
		arg := args[0]
		args = args[1:]
		if arg == "--" {
			break
		}
		for i := 1; i < min(len(arg), blockSize) && arg[1] != '-'; i++ {
			c, rest := arg[i:i+1], arg[i+1:]
			value := func() string {
				i = len(arg)
				if rest == "" {
					rest, args = at(args, 0), from(args, 1)
				}
				return rest
			}
			switch key := lang + ":" + c; {
			case key == "python:c":
				v.code = []string{value()}
				v.args = args
				return v
			case key == "python:m":
				v.module = value()
				v.args = args
				return v
			case has("perl:e perl:E ruby:e", key):
				v.code = append(v.code, value())
			case has("python:W python:X perl:I ruby:I ruby:r ruby:E", key):
				value()
			case has("perl:M perl:m perl:F perl:C ruby:F ruby:W", key):
				i = len(arg)
			case has("perl:i ruby:i", key):
				v.inPlace = true
				v.suffix = rest
				i = len(arg)
			case has("perl:n perl:p perl:a ruby:n ruby:p", key):
				v.loops = true
			case has("python:V perl:c perl:v perl:V ruby:c ruby:v", key):
				v.inert = true
			}
		}
	}
	v.args = args
	return v
}

// interpret follows python, node, ruby, perl and php.
func (r *reader) interpret(lang string, args []string, o options, stdin string) string {
	var v invocation
	switch {
	case r.program == "bun" || r.program == "deno":
		v = invocation{code: []string{at(args, 0)}, args: from(args, 1)}
	case lang == "node":
		v = invocation{code: o.values("-e -p -pe --eval --print"), args: o.operands, inert: o.has("-c --check -v")}
		if at(v.code, 0) == "-e" { // node -p -e
			v.code, v.args = []string{at(v.args, 0)}, from(v.args, 1)
		}
		if o.has("--test --run -r --require --import") {
			r.opaque()
		}
	case lang == "php":
		v = invocation{code: o.values("-r"), args: o.operands}
	default:
		v = parseInvocation(lang, args)
	}
	if v.module != "" {
		if p, _ := rowFor(v.module, v.args); p == nil {
			r.addCall(v.module, v.args)
			r.opaque()
			return hole
		}
		return r.run(slices.Concat([]string{v.module}, v.args), stdin)
	}
	if v.inert && len(v.code) == 0 {
		r.read(v.args...)
		return hole
	}
	code := strings.Join(v.code, "\n")
	if len(v.code) == 0 {
		code = stdin
		if file := at(v.args, 0); file != "" {
			r.read(file)
			code = r.content(file, stdin)
			if file != "-" {
				r.opaque()
			}
		}
		v.args = from(v.args, 1)
	}
	if v.inPlace {
		r.inPlace(v.args, v.suffix)
	} else if v.loops {
		r.read(v.args...)
	}
	if code == hole || !known(code) && !v.loops {
		r.opaque()
	}
	r.script(lang, unmarkWild(code), v.args)
	return hole
}
