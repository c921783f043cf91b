package shell

import (
	"slices"
	"strings"
)

// maxWrapperWords is how far into an unknown program's arguments a command is looked for.
const maxWrapperWords = 12

// unmistakable are programs whose names are not ordinary words, and that write
// nothing unless their own arguments say so.
const unmistakable = "git stet sed gsed perl python python3 node bash sh zsh npx pwsh powershell"

// beforeCommand are the words after which a wrapper's command stands. It may also stand first.
const beforeCommand = "-- exec run proxy"

// guessWrapped follows the command, if any, in the arguments of a program that
// the table lacks: "rtk git rm a" removes a. The first known program decides.
// One that could be a plain argument, as in "pytest -k rm tests", counts only
// where a wrapper's command stands.
func (r *reader) guessWrapped(name string, args []string, stdin string) {
	if hasSubcommands(name) {
		return
	}
	defer r.restore(r.state)
	for i, arg := range args[:min(len(args), maxWrapperWords)] {
		before := "--"
		if i > 0 {
			before = args[i-1]
		}
		if first, _, isLine := strings.Cut(arg, " "); isLine {
			if has("-c --command --run exec run proxy", before) && has(unmistakable, first) {
				r.shell([]string{"-c", arg}, stdin)
				return
			}
			continue
		}
		inner, installed := programName(arg)
		p, _ := rowFor(inner, args[i+1:])
		switch {
		case p == nil && hasSubcommands(inner) && has(beforeCommand, before):
			return
		case p == nil || !installed || p.does == builtin || strings.Contains(arg, "="):
		case inner == "stet" && (i+1 == len(args) || strings.HasPrefix(args[i+1], "-")): // more likely a directory or a package
		case inner == "install" && (i == 0 || before != "--"): // a subcommand of most tools
		case has(unmistakable, inner), p.write != "", has(beforeCommand, before):
			r.run(args[i:], stdin)
			return
		case p.does == reads || has("echo printf", inner): // the rest is text
			return
		}
	}
}

// hasSubcommands reports a program that the table knows by some subcommands.
// Its other arguments are its own, as in "docker rm web".
func hasSubcommands(name string) bool {
	name = strings.TrimRight(name, "0123456789.") + ":"
	named := func(p program) bool { return strings.HasPrefix(p.names, name) || strings.Contains(p.names, " "+name) }
	return slices.ContainsFunc(readers, named) || slices.ContainsFunc(writers, named) ||
		slices.ContainsFunc(formatters, named) || slices.ContainsFunc(runners, named)
}
