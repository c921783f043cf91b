package shell

import (
	"strings"
)

// builtin follows the commands that change the shell itself.
func (r *reader) builtin(name string, args []string, o options, stdin string) string {
	switch name {
	case "cd", "pushd", "popd":
		r.changeDir(name, args)
	case "eval":
		return r.source(unmarkWild(strings.Join(args, " ")), stdin)
	case "trap":
		if len(o.operands) > 1 && o.operands[0] != "-" {
			defer r.restore(r.state)
			r.source(o.operands[0], hole)
		}
	case "source", ".":
		return r.scriptFile(at(args, 0), stdin)
	case "set":
		r.setPipefail(args)
		if o.dashes >= 0 || len(args) > 0 && !strings.HasPrefix(args[0], "-") && !strings.HasPrefix(args[0], "+") {
			r.params = o.operands
		}
	case "shift":
		if len(args) > 0 || at(r.params, 0) == hole {
			r.params = []string{hole}
		} else {
			r.params = from(r.params, 1)
		}
	case "disown":
		r.out.Background = true
	default: // read, unset and their kin
		for _, name := range append(o.values("-a"), o.operands...) {
			r.set(name, hole)
		}
	}
	return ""
}

// scriptFile follows a shell script that is held in a file.
func (r *reader) scriptFile(name, stdin string) string {
	r.read(name)
	text := r.content(name, stdin)
	if !strings.HasPrefix(name, "/dev/") {
		r.opaque()
	}
	return r.source(text, hole)
}

// shell follows bash and its kin.
func (r *reader) shell(args []string, stdin string) string {
	flags, all := "", args
	for len(args) > 0 && (strings.HasPrefix(args[0], "-") || strings.HasPrefix(args[0], "+")) {
		arg := args[0]
		args = args[1:]
		if arg == "--" || arg == "-" {
			break
		}
		if arg[0] == '-' && !strings.HasPrefix(arg, "--") && len(flags) < blockSize {
			flags += arg
		}
		if has("--rcfile --init-file", arg) || !strings.HasPrefix(arg, "--") && strings.ContainsAny(arg, "oO") {
			args = from(args, 1)
		}
	}
	if len(args) > 0 && !strings.ContainsAny(flags, "ncs") {
		script, _ := programName(args[0])
		r.out.Wrappers = append(r.out.Wrappers, r.callOf(script, args[1:]))
		defer r.step(script, args[1:], true)()
	}
	defer r.restore(r.state)
	defer r.inChild()()
	r.pipefail = false
	r.setPipefail(all[:len(all)-len(args)])
	r.bind(binding{barrier: true})
	r.stack, r.params = nil, from(args, 1)
	switch {
	case strings.Contains(flags, "n"):
		if !strings.Contains(flags, "c") {
			r.read(at(args, 0))
		}
		return ""
	case strings.Contains(flags, "c"):
		r.params = from(args, 2)
		if len(args) > 1 {
			r.set("0", args[1])
		}
		return r.source(unmarkWild(at(args, 0)), stdin)
	case len(args) == 0 || strings.Contains(flags, "s"):
		r.params = args
		return r.source(stdin, hole)
	}
	return r.scriptFile(args[0], stdin)
}
