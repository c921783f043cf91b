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
		r.addCall(name, nil)
		r.opaque()
		return hole
	}
	if o.has(p.opaqueIf) {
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
			r.addCall(name, slices.Concat([]string{"run"}, words))
			r.opaque()
			return hole
		}
	case has("npm pnpm yarn bun", name) && first != "stet" && (row == nil || row.does != formats || name == "npm"):
		r.addCall(name, words) // a subcommand, or a script of the project
		r.opaque()
		return hole
	case strings.HasSuffix(first, ".py"):
		return r.run(slices.Concat([]string{"python"}, words), stdin)
	case !strings.HasPrefix(words[0], "@"):
		first = words[0]
	}
	return r.run(slices.Concat([]string{first}, words[1:]), stdin)
}
