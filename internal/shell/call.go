package shell

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// programName returns the name under which the table knows a program, and
// whether word is likely to be that program rather than a project's own script.
func programName(word string) (name string, installed bool) {
	dir, name := path.Split(strings.ReplaceAll(unmarkWild(word), `\`, "/"))
	if i := strings.IndexAny(name, "@=["); i > 0 {
		name = name[:i]
	}
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
	// Windows and macOS find a program in any case.
	if lower := strings.TrimSuffix(strings.ToLower(name), ".exe"); has("stet stet-hook pwsh powershell cmd", lower) {
		name = lower
	}
	parent := path.Base(dir)
	installed = dir == "" || has("stet pwsh powershell", name) || name == "cmd" && strings.EqualFold(parent, "System32") || parent == ".bin" ||
		has("bin sbin Scripts", parent) && path.Clean(dir) != parent
	return name, installed
}

// run follows one program with its arguments.
func (r *reader) run(words []string, stdin string) string {
	if len(words) == 0 {
		return hole
	}
	size, longest := 0, 0
	for _, word := range words {
		size, longest = size+blockSize+len(word), max(longest, len(word))
	}
	// One word may be joined to each of the others, as a directory or a suffix.
	if !r.spend(8+size/blockSize+longest/1024*len(words)) || !r.enter() {
		return hole
	}
	defer r.leave()
	name, installed := programName(words[0])
	p, args := rowFor(name, words[1:])
	defer r.step(name, words[1:], installed && passesStatus(name, p))()
	if p == nil || !installed {
		r.addCall(name, words[1:])
		if len(words) != 2 || words[1] != "--version" || !installed {
			r.unknown(words, stdin)
			r.guessWrapped(name, words[1:], stdin)
		}
		return hole
	}
	o := parseOptions(args, p)
	if p.does != wraps && p.does != launches {
		r.addCall(name, words[1:])
	} else {
		r.out.Wrappers = append(r.out.Wrappers, r.callOf(name, words[1:]))
	}
	if !r.spend(len(o.flags) * (1 + len(o.operands)/8)) {
		return hole
	}
	r.program = name
	if len(args) == 1 && has("--help --version", args[0]) && name != "echo" {
		return hole
	}
	if p.does != builtin && name != "command" && name != "builtin" {
		defer func(dir string) { r.dir = dir }(r.dir)
	}
	for _, dir := range o.values(p.chdir) {
		r.dir = r.abs(dir)
	}
	r.read(o.values(p.in)...)
	for _, file := range o.values(p.out) {
		if file != "-" {
			r.write(Change, file)
		}
	}
	if o.has(p.opaqueIf) {
		r.opaque()
	}
	files := o.operands
	if !o.has(p.noSkip) {
		files = from(files, p.skip)
	}
	does := p.does
	if o.has(p.check) && does != wraps || p.write != "" && !o.has(p.write) || does == formats && o.value("-write") == "false" {
		does = reads
	}
	switch does {
	case inert:
		return r.outputOf(name, args, o, stdin)
	case reads:
		r.read(files...)
		return r.outputOf(name, args, o, stdin)
	case runs:
		r.opaque()
	case changes:
		r.write(Change, files...)
	case removes:
		r.write(Remove, files...)
	case makesDirs:
		r.write(MakeDir, files...)
	case formats:
		r.format(p, o, files)
	case converts:
		r.read(at(files, 0))
		if out := at(files, 1); out != "-" {
			r.write(Change, out)
		}
	case wraps:
		return r.wrap(name, p, o, files, stdin)
	case launches:
		return r.launch(p, o, stdin)
	case builtin:
		return r.builtin(name, args, o, stdin)
	default:
		return r.customProgram(p, args, o, stdin)
	}
	return hole
}

// customProgram follows the programs whose rules do not fit in a row.
func (r *reader) customProgram(p *program, args []string, o options, stdin string) string {
	name, _, _ := strings.Cut(p.names, " ")
	defer func(was bool) { r.editing = was }(r.editing)
	r.editing = has("sed awk ed vim yq patch apply_patch python node ruby perl php", name)
	switch name {
	case "bash":
		return r.shell(args, stdin)
	case "pwsh":
		return r.startPowerShell(r.program == "pwsh", args, stdin)
	case "cmd":
		r.startCmd(args)
	case "git":
		return r.git(o, stdin)
	case "tee", "sponge":
		for _, file := range o.operands {
			r.writeText(r.target(file), stdin, o.has("-a --append"))
		}
		return stdin
	case "python", "node", "ruby", "perl", "php":
		return r.interpret(name, args, o, stdin)
	case "cp", "mv", "ln", "install":
		r.copy(name, o)
	case "rsync", "scp":
		r.rsync(name, o)
	case "chmod":
		r.chmod(args)
	case "dd":
		r.dd(args, stdin)
	case "find":
		r.find(args)
	case "fd":
		r.fd(args)
	case "sed":
		r.sed(args, p)
	case "awk":
		r.awk(o)
	case "ed", "vim":
		r.editor(name == "ed", o, stdin)
	case "yq":
		r.yq(o)
	case "dos2unix":
		r.dos2unix(o)
	case "patch":
		r.patchProgram(o, stdin)
	case "apply_patch":
		if len(args) > 0 {
			stdin = args[0]
		}
		r.patch(stdin, patchOptions{strip: -1, inline: true})
	case "curl":
		r.curl(o)
	case "wget":
		r.wget(o)
	case "tar":
		r.tar(args, p)
	case "zip", "unzip":
		r.zip(name, o)
	case "gzip":
		r.compress(o)
	case "cargo:fmt":
		if !slices.Contains(args, "--check") {
			r.opaque() // it takes the whole crate, whatever files it is given
			if o.dashes >= 0 {
				r.run(slices.Concat([]string{"rustfmt"}, o.operands[o.dashes:]), hole)
			}
		}
	case "go:build":
		if !o.has("-o") && !strings.HasSuffix(at(o.operands, 0), "...") {
			r.opaque() // a main package leaves its binary here
		}
	}
	return hole
}

func (r *reader) addCall(name string, args []string) {
	r.out.Calls = append(r.out.Calls, r.callOf(name, args))
}

func (r *reader) callOf(name string, args []string) Call {
	show := func(s string) string {
		if strings.Contains(s, tempPath) {
			return Unknown
		}
		return strings.ReplaceAll(unmarkWild(s), hole, Unknown)
	}
	c := Call{Program: show(name)}
	for _, arg := range args {
		c.Args = append(c.Args, show(arg))
	}
	if exact(r.dir) {
		c.Dir = filepath.FromSlash(r.dir)
	}
	return c
}

// unknown follows a program that the table lacks.
func (r *reader) unknown(words []string, stdin string) {
	r.opaque()
	if !strings.Contains(words[0], "/") {
		return
	}
	if strings.HasSuffix(words[0], ".sh") {
		r.read(words[0])
	}
	if strings.HasSuffix(strings.ToLower(words[0]), ".ps1") {
		r.read(words[0])
		r.powerShell(r.content(words[0], hole))
		return
	}
	// The command may have written the script itself.
	if text := r.content(words[0], hole); text != hole {
		runner := []string{"sh"}
		if line, ok := strings.CutPrefix(text, "#!"); ok {
			line, _, _ = strings.Cut(line, "\n")
			runner = strings.Fields(line)
		}
		if len(runner) > 0 {
			r.run(slices.Concat(runner, words), stdin)
		}
	}
}

// format follows a program that rewrites files, or the files below directories.
func (r *reader) format(p *program, o options, files []string) {
	if len(files) == 0 && !p.filter {
		r.opaque()
	}
	for _, file := range files {
		if p.globs {
			file = markWild(file)
			if strings.Contains(file, "{") {
				file = wild + file
			}
			file = literalBrackets(file)
		}
		if dir, ok := strings.CutSuffix(file, "..."); ok && p.suffixes == ".go" {
			file = dir + wild + "**/*.go"
		}
		switch {
		case file == "-":
		case strings.HasPrefix(file, "!"), o.doubtful[file] && (isNumber(file) || has("true false", file)):
			r.opaque()
		default:
			w := Write{Path: r.target(file), Kind: Rewrite}
			if p.suffixes != "" {
				w.Suffixes = strings.Fields(p.suffixes)
			}
			r.record(w)
		}
	}
}
