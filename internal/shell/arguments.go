package shell

import (
	"slices"
	"strings"
)

const (
	// taskRunners take any number of targets, where others take one subcommand.
	taskRunners = "make gmake just task rake gradle gradlew mvn mvnw sbt ninja"
	// longFlags have flags such as -race, which are not bundles.
	longFlags = "go find gfind terraform tofu java javac gcc g++ clang ffmpeg openssl xcodebuild mvn mvnw"
	// groups are the programs and subcommands after which one more word names the action.
	groups = "gh glab aws az gcloud run run-script compose stash remote worktree submodule pip mod tool"
)

// Started returns every program that the command starts, wrappers too.
func (e *Effects) Started() []Call { return slices.Concat(e.Calls, e.Wrappers) }

// Arguments are those of a [Call], sorted out as its program would.
type Arguments struct {
	Flags    []Flag // a bundle is listed whole, and by its letters
	Operands []Operand
}

// A Flag has its value or, if it is not known whether it takes one, the next word.
type Flag struct{ Name, Value string }

// An Operand is an argument that is neither a flag nor known to be a flag's value.
type Operand struct {
	Text   string
	Action bool // it says what is run: a subcommand, or the program after a wrapper
}

// Arguments sorts out the call's arguments.
func (c Call) Arguments() (a Arguments) {
	a.add(c.Program, c.Args, 0)
	return a
}

func (a *Arguments) add(name string, args []string, depth int) {
	row, rest := rowFor(name, args)
	if row == nil {
		row, rest = &program{does: runs}, args
	}
	p, actions := *row, 1
	if has(groups, name) {
		actions++
	}
	for _, sub := range args[:len(args)-len(rest)] {
		if strings.HasPrefix(sub, "-") {
			a.Flags = append(a.Flags, Flag{Name: sub})
		} else {
			a.Operands = append(a.Operands, Operand{sub, true})
			actions = 0
		}
	}
	switch {
	case has(taskRunners, name):
		p.valued = "-C -f -I -o -W -x --directory --file --exclude-task"
		actions = 0
	case p.does != runs && name != "stet" && name != "git" && p.does != launches:
		actions = 0 // its operands are files or text
	}
	p.words = p.words || has(longFlags, name) || isCmdlet(name)
	if name != "git" && p.does != wraps && p.does != launches {
		p.ordered = false
		a.scan(rest, &p, actions)
		return
	}
	p.ordered = true
	rest = a.scan(rest, &p, 0)
	for p.does == wraps && len(rest) > 0 && strings.Contains(rest[0], "=") {
		a.Operands = append(a.Operands, Operand{Text: rest[0]})
		rest = rest[1:]
	}
	if len(rest) == 0 {
		return
	}
	first, rest := rest[0], rest[1:]
	a.Operands = append(a.Operands, Operand{first, true})
	actions = 0
	if has(groups, first) {
		actions = 1
	}
	switch inner, _ := programName(first); {
	case name == "git":
		a.scan(rest, &program{valued: gitFlags(first), attached: gitAttached[first]}, actions)
	case has("npm pnpm yarn bun", name) || depth == maxWrapperWords:
		p.ordered = false
		a.scan(rest, &p, actions)
	default:
		a.add(inner, rest, depth+1)
	}
}

var gitAttached = map[string]string{"commit": "-u -S", "status": "-u"}

// scan adds args, whose first few operands are actions. For an ordered program
// it stops at the first operand that is not skipped, and returns the rest.
func (a *Arguments) scan(args []string, p *program, actions int) []string {
	skip, mayBeValue, flagsEnded := p.skip, false, false
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case arg == "--" && !flagsEnded:
			flagsEnded, mayBeValue = true, false
		case len(arg) > 1 && arg[0] == '-' && !flagsEnded:
			o := parseOptions([]string{arg, hole, hole}, p)
			taken := 2 - len(o.operands)
			name, _, joined := strings.Cut(arg, "=")
			if o.flags[0].name != name {
				a.Flags = append(a.Flags, Flag{Name: name})
			} else if joined { // -n=prod is no bundle
				o.flags = []flag{{name, arg[len(name):]}}
				taken = 0
			}
			for _, f := range o.flags {
				a.Flags = append(a.Flags, Flag{f.name, strings.TrimPrefix(f.value, "=")})
			}
			last := &a.Flags[len(a.Flags)-1]
			mayBeValue = last.Value == "" && !joined
			if taken > 0 || mayBeValue {
				last.Value = at(args, i+1)
			}
			i += taken
		case p.ordered && skip == 0:
			return args[i:]
		default:
			action := actions > 0 && !mayBeValue && !strings.HasPrefix(arg, "+")
			if action && !has(groups, arg) {
				actions--
			}
			a.Operands = append(a.Operands, Operand{arg, action})
			skip, mayBeValue = skip-1, false
		}
	}
	return nil
}

// LooksTyped reports whether words are more likely a command than a piece of
// code: a known program with a flag, or a tool whose name is not a word of code.
func LooksTyped(words []string) bool {
	name := at(words, 0)
	row, _ := rowFor(name, from(words, 1))
	if has("git sudo npm npx pnpm yarn", name) || row != nil && strings.HasPrefix(at(words, 1), "-") {
		return true
	}
	return len(words) > 1 && (row != nil && row.does == runs || hasSubcommands(name) && (row != nil || name != "go"))
}
