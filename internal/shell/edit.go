package shell

import (
	"path"
	"slices"
	"strings"
)

// inPlace lists files that are edited, and the backups that a suffix asks for.
func (r *reader) inPlace(files []string, suffix string) {
	if len(suffix) > blockSize {
		suffix = hole
	}
	for _, file := range files {
		r.write(Change, file)
		if strings.Contains(suffix, "*") {
			r.write(Change, below(path.Dir(file), strings.ReplaceAll(unmarkWild(suffix), "*", path.Base(file))))
		} else if suffix != "" {
			r.write(Change, file+suffix)
		}
	}
}

func (r *reader) sed(args []string, p *program) {
	// BSD sed takes the suffix as a word of its own.
	scripted := slices.Index(args, "-e")
	for i, arg := range args[:max(len(args)-1, 0)] {
		next := args[i+1]
		suffix := next == "" || len(next) > 1 && next[0] == '.' && !strings.ContainsAny(next, "/ ") && i+3 < len(args) &&
			(scripted < 0 || scripted > i) && (i == 0 || strings.HasPrefix(args[i-1], "-"))
		if suffix && strings.HasPrefix(arg, "-") && has("i I", strings.TrimLeft(arg, "-nErsu")) {
			args = slices.Concat(args[:i], []string{arg + next}, args[i+2:])
			break
		}
	}
	o := parseOptions(args, p)
	scripts, files := o.values("-e --expression"), o.operands
	if len(scripts) == 0 && !o.has("-f --file") {
		scripts, files = []string{at(files, 0)}, from(files, 1)
	}
	if o.has("-i -I --in-place") {
		r.inPlace(files, o.value("-i -I --in-place"))
	} else {
		r.read(files...)
	}
	r.sedScript(unmarkWild(strings.Join(scripts, "\n")))
}

// skipDelimited returns what follows the next unescaped delimiter.
func skipDelimited(s string, delimiter byte, brackets bool) string {
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == delimiter:
			return s[i+1:]
		case s[i] == '\\':
			i++
		case s[i] == '[' && brackets && i+2 < len(s):
			if n := strings.IndexByte(s[i+2:min(len(s), i+blockSize)], ']'); n >= 0 {
				i += n + 2
			}
		}
	}
	return ""
}

// sedScript finds the commands that write a file or run a program.
func (r *reader) sedScript(s string) {
	if s == hole {
		r.opaque()
	}
	for s != "" && r.spend(1) {
		c := s[0]
		s = s[1:]
		switch {
		case c == '/':
			s = skipDelimited(s, '/', true)
		case c == '\\' && s != "":
			s = skipDelimited(s[1:], s[0], true)
		case (c == 's' || c == 'y') && s != "":
			s = skipDelimited(skipDelimited(s[1:], s[0], c == 's'), s[0], false)
			s = strings.TrimLeft(s, "gpiImM0123456789")
		case c == 'a' || c == 'i' || c == 'c' || c == '#':
			s = skipDelimited(s, '\n', false)
		case c == ':' || c == 'b' || c == 't' || c == 'T':
			end := strings.IndexAny(s, ";\n")
			if end < 0 {
				return
			}
			s = s[end:]
		case c == 'e':
			r.opaque()
		case c == 'w' || c == 'W' || c == 'r' || c == 'R':
			var file string
			file, s, _ = strings.Cut(strings.TrimLeft(s, " \t"), "\n")
			if c|0x20 == 'w' {
				r.write(Change, file)
			} else {
				r.read(file)
			}
		}
	}
}

func (r *reader) awk(o options) {
	script, operands := strings.Join(o.values("-e --source"), "\n"), o.operands
	if o.has("-f --file") {
		r.opaque()
	} else if script == "" {
		script, operands = at(operands, 0), from(operands, 1)
	}
	vars := map[string]string{}
	var files []string
	for _, arg := range append(o.values("-v --assign"), operands...) {
		if name, value, ok := strings.Cut(arg, "="); ok && !strings.Contains(name, "/") {
			vars[name] = value
		} else {
			files = append(files, arg)
		}
	}
	if has("inplace inplace.awk", o.value("-i --include")) {
		r.inPlace(files, vars["inplace::suffix"]+vars["INPLACE_SUFFIX"])
	} else {
		r.read(files...)
	}
	if script == hole {
		r.opaque()
	}
	tokens := r.lex("awk", unmarkWild(script))
	// operand is the value of the single token at i, if the statement ends there.
	operand := func(i int) string {
		if i >= len(tokens) || i+1 < len(tokens) && !tokens[i+1].is("; } )") && tokens[i+1].kind != newline {
			return hole
		}
		if tokens[i].kind == stringToken {
			return tokens[i].text
		}
		return orHole(vars[tokens[i].text])
	}
	printing, depth := false, 0
	for i, t := range tokens {
		switch {
		case t.is("print printf"):
			printing, depth = true, 0
		case t.is("; { }") || t.kind == newline:
			printing = false
		case t.is("( ["):
			depth++
		case t.is(") ]"):
			depth--
		case t.is("=") && i > 0:
			vars[tokens[i-1].text] = operand(i + 1)
		case t.is("> >>") && printing && depth == 0:
			r.program = "awk"
			r.write(Change, operand(i+1))
		case t.is("system"):
			r.shell([]string{"-c", operand(i + 2)}, hole)
		case t.is("|") && printing:
			r.shell([]string{"-c", operand(i + 1)}, hole)
		case t.is("|"):
			r.opaque()
		}
	}
}

// editor follows ed, ex and vim. They change a file only if told to write it.
func (r *reader) editor(isEd bool, o options, stdin string) {
	commands := o.values("-c --cmd")
	var files []string
	for _, arg := range o.operands {
		if command, ok := strings.CutPrefix(arg, "+"); ok {
			commands = append(commands, command)
		} else if arg != "-" {
			files = append(files, arg)
		}
	}
	if len(commands) == 0 || stdin != hole {
		commands = append(commands, stdin)
	}
	script := unmarkWild(strings.Join(commands, "\n"))
	saves, inserting := !known(script) || o.has("-S"), false
	for line := range strings.SplitSeq(script, "\n") {
		if !r.spend(1) {
			break
		}
		if inserting {
			inserting = line != "."
			continue
		}
		parts := []string{line}
		if !isEd {
			parts = strings.Split(line, "|")
		}
		for _, part := range parts {
			name, arg, _ := strings.Cut(editorCommand(part), " ")
			arg = strings.TrimSpace(arg)
			switch word := strings.TrimSuffix(name, "!"); {
			case strings.HasPrefix(name, "!") || strings.HasPrefix(arg, "!") || has("e edit f file source call execute exe", word):
				r.opaque()
			case has("a i c append insert change", word):
				inserting = true
			case !has("w W wq x xit wa wqa wall xa write update up sav saveas", word):
			case arg == "":
				saves = true
			default:
				r.write(Change, strings.TrimLeft(arg, "> "))
			}
		}
	}
	if saves {
		r.write(Change, files...)
	} else {
		r.read(files...)
	}
}

// editorCommand takes the address off a line for ed or ex.
func editorCommand(s string) string {
	for {
		s = strings.TrimLeft(s, " \t:0123456789,;$%.+-")
		if rest, ok := strings.CutPrefix(s, "/"); ok {
			s = skipDelimited(rest, '/', true)
		} else if word, rest, _ := strings.Cut(s, " "); has("silent silent! argdo bufdo", word) {
			s = rest
		} else {
			return s
		}
	}
}

func (r *reader) yq(o options) {
	files := o.operands
	if has("e eval ea eval-all", at(files, 0)) {
		files = files[1:]
	}
	// The expression may be left out before a single file.
	lone := len(files) == 1 && has(".yaml .yml .json", path.Ext(files[0])) && !strings.HasPrefix(files[0], ".")
	if !lone && !o.has("--from-file --expression") {
		files = from(files, 1)
	}
	if o.has("-i --inplace --in-place") {
		r.write(Change, at(files, 0))
		files = from(files, 1)
	}
	r.read(files...)
}

func (r *reader) dos2unix(o options) {
	for i, file := range o.operands {
		if o.has("-n --newfile") && i%2 == 0 {
			r.read(file)
		} else {
			r.write(Change, file)
		}
	}
}
