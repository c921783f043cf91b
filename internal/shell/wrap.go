package shell

import (
	"slices"
	"strings"
)

// wrap follows a program whose operands are another command.
func (r *reader) wrap(name string, p *program, o options, words []string, stdin string) string {
	if o.has(p.check) {
		return hole + "/bin/" + at(words, 0) + "\n" // as from command -v
	}
	if name == "command" || name == "builtin" {
		return r.run(words, stdin)
	}
	defer r.restore(r.state)
	switch name {
	case "env", "sudo", "cross-env":
		if text := o.value("-S --split-string"); name == "env" && text != "" {
			words = append(strings.Fields(text), words...)
		}
		for len(words) > 0 && (words[0] == "-" || strings.Contains(words[0], "=")) {
			key, value, _ := strings.Cut(words[0], "=")
			r.bind(binding{name: key, values: []string{value}, exported: true})
			words = words[1:]
		}
		if name == "sudo" && o.has("-e --edit") {
			r.write(Change, words...)
			return hole
		}
		if name == "sudo" && len(words) == 0 && o.has("-s -i") {
			words = []string{"sh"}
		}
	case "setsid":
		r.out.Background = true
	case "watch":
		if !o.has("-x --exec") {
			words = []string{"sh", "-c", strings.Join(words, " ")}
		}
	case "flock", "su", "script":
		if o.has("-c --command") {
			words = []string{"sh", "-c", o.value("-c --command")}
		} else if name == "su" {
			words = []string{"sh"}
		}
	case "mise", "rtx":
		if o.has("-c --command") {
			words = []string{"sh", "-c", o.value("-c --command")}
		} else if o.dashes >= 0 {
			words = o.operands[o.dashes:]
		}
	case "xargs":
		stdin = hole
		mark := o.value("-I -J -i --replace")
		if mark == "" && o.has("-i --replace") {
			mark = "{}"
		}
		if len(words) == 0 {
			return hole
		}
		if mark == "" {
			words = append(slices.Clone(words), hole, hole)
		} else {
			words = withHoles(words, mark)
		}
	}
	return r.run(words, stdin)
}

func withHoles(words []string, marks ...string) []string {
	words = slices.Clone(words)
	for i := range words {
		for _, mark := range marks {
			words[i] = strings.ReplaceAll(words[i], mark, hole)
		}
	}
	return words
}

// launch follows a program that fetches or finds another and runs it.
func (r *reader) launch(p *program, o options, stdin string) string {
	if o.has("-c --call") && has(p.valued, "--call") {
		return r.shell([]string{"-c", o.value("-c --call")}, stdin)
	}
	name, words := r.program, o.operands
	if len(words) == 0 {
		r.called(name, nil)
		r.opaque()
		return hole
	}
	if o.has(p.wider) {
		r.dir = "" // it runs in other packages of a workspace
	}
	if len(words) > 1 && has("exec dlx x", words[0]) && has("npm pnpm yarn bun", name) {
		// The flags of the subcommand follow it.
		return r.run(slices.Concat([]string{"npx"}, words[1:]), stdin)
	}
	if len(words) > 1 && words[0] == "run" && has("yarn bun", name) {
		words = words[1:] // these look for a program if there is no such script
	}
	first, _ := programName(words[0])
	row, _ := rowFor(first, words[1:])
	switch {
	case name == "go":
		if rest, ok := strings.CutSuffix(words[0], "/main.go"); ok {
			first, _ = programName(rest)
			row, _ = rowFor(first, words[1:])
		}
		// A package of the project's own may share a name with any program.
		if row == nil || first != "stet" && (strings.HasPrefix(words[0], ".") || row.does != formats && row.does != custom) {
			r.called(name, slices.Concat([]string{"run"}, words))
			r.opaque()
			return hole
		}
	case has("npm pnpm yarn bun", name) && first != "stet" && (row == nil || row.does != formats || name == "npm"):
		r.called(name, words) // a subcommand, or a script of the project
		r.opaque()
		return hole
	case strings.HasSuffix(first, ".py"):
		return r.run(slices.Concat([]string{"python"}, words), stdin)
	case !strings.HasPrefix(words[0], "@"):
		first = words[0]
	}
	return r.run(slices.Concat([]string{first}, words[1:]), stdin)
}

func (r *reader) find(args []string) {
	for len(args) > 0 && has("-H -L -P -E -x -s", args[0]) {
		args = args[1:]
	}
	for len(args) > 0 && !strings.HasPrefix(args[0], "-") && !has("( !", args[0]) {
		r.read(args[0])
		args = args[1:]
	}
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "-delete":
			r.opaque()
		case has("-fprint -fprint0 -fprintf -fls", arg):
			i++
			r.program = "find"
			r.write(Change, at(args, i))
		case has("-exec -execdir -ok -okdir", arg):
			start := i + 1
			for i < len(args) && args[i] != ";" && (args[i] != "+" || args[i-1] != "{}") {
				i++
			}
			saved := r.state
			if strings.HasSuffix(arg, "dir") {
				r.dir = ""
			}
			r.run(withHoles(args[start:i], "{}"), hole)
			r.state = saved
		case has("-name -iname -path -ipath -regex -iregex -printf -newer -wholename", arg):
			i++
		}
	}
}

func (r *reader) fd(args []string) {
	if i := slices.IndexFunc(args, func(s string) bool { return has("-x -X --exec --exec-batch", s) }); i >= 0 {
		words := withHoles(args[i+1:], "{}", "{/}", "{//}", "{.}", "{/.}")
		if slices.Equal(words, args[i+1:]) {
			words = append(words, hole, hole)
		}
		r.run(words, hole)
		args = args[:i]
	}
	o := parseOptions(args, &program{valued: "-e --extension -t --type -d --max-depth -E --exclude -S --size -c --color -j"})
	r.read(from(o.operands, 1)...)
}
