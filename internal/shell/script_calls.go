package shell

import (
	"path"
	"strings"
)

func (s *script) action(name string) *action {
	if name == "" || len(name) > blockSize {
		return nil
	}
	if s.lang == "node" {
		name = strings.TrimSuffix(strings.Replace(name, ".promises.", ".", 1), "Sync")
	}
	for i := range actions {
		if a := &actions[i]; a.lang == s.lang && has(a.names, name) {
			return a
		}
	}
	return nil
}

func (s *script) require(module string) value {
	name := strings.TrimSuffix(strings.TrimPrefix(module, "node:"), "/promises")
	top, _, _ := strings.Cut(name, ".")
	switch {
	case s.lang == "node" && strings.HasSuffix(name, ".json"):
		s.input(name)
	case name == "fs-extra":
		name = "fs"
		s.opaque()
	case s.lang == "node" && !has(nodeModules, name), s.lang == "python" && !has(pythonModules, top),
		s.lang == "ruby" && !has(rubyModules, name):
		s.opaque()
	}
	return value{kind: nameValue, text: name}
}

func (s *script) input(name string) { s.inputs = append(s.inputs, s.abs(name)) }

// argument returns the argument at a position, or with one of the labels.
func argument(args []value, position int, labels string) value {
	for i, arg := range args {
		if has(labels, arg.label) || arg.label == "" && i == position {
			return arg
		}
	}
	return value{}
}

// strs returns a string, or those of a list.
func (v value) strs() []string {
	if v.kind != listValue {
		return []string{v.str()}
	}
	var out []string
	for _, item := range v.items {
		out = append(out, item.str())
	}
	return out
}

func (s *script) call(f value, args []value) value {
	if f.kind != nameValue || !s.spend(4+len(args)) {
		return value{}
	}
	if _, defined := s.bodies[f.text]; defined {
		s.invoke(f.text, args)
		return value{}
	}
	a := s.action(f.text)
	if a == nil {
		if strings.HasPrefix(f.text, "FileUtils.") {
			s.opaque()
		}
		return value{}
	}
	subject := argument(args, 0, "file path name src filename files")
	first, second := subject.str(), argument(args, 1, "dst").str()
	if !s.spend(len(subject.items)) {
		return value{}
	}
	switch a.verb {
	case "open":
		s.open(first, args, 1)
	case "perlopen":
		s.perlOpen(args)
	case "read":
		s.input(first)
	case "change":
		s.write(Change, subject.strs()...)
	case "remove":
		s.write(Remove, subject.strs()...)
		if s.lang == "perl" || s.lang == "ruby" {
			for _, arg := range args[min(1, len(args)):] {
				if arg.label == "" {
					s.write(Remove, arg.strs()...)
				}
			}
		}
	case "mkdir":
		s.write(MakeDir, subject.strs()...)
	case "rename":
		s.place(first, second)
		s.write(Remove, first)
	case "copy":
		s.input(first)
		s.place(first, second)
	case "mv", "cp":
		s.copy(a.verb, options{operands: append(subject.strs(), second)})
	case "second":
		s.write(Change, second)
	case "spawn":
		s.spawn(args)
	case "path", "join", "concat":
		return joined(a.verb, "", args)
	case "dirname":
		if exact(first) {
			return text(stringValue, path.Dir(first))
		}
	case "home":
		if len(args) == 0 {
			return text(pathValue, s.tilde(""))
		}
		return text(stringValue, s.expandUser(first))
	case "chdir":
		s.chdir(first)
	case "fileinput":
		if argument(args, 1, "inplace").text == "True" {
			s.write(Change, subject.strs()...)
		} else {
			s.input(first)
		}
	case "require":
		return s.require(first)
	default:
		s.opaque()
	}
	return value{}
}

func joined(verb, start string, args []value) value {
	for _, arg := range args {
		if verb == "concat" && start != "" {
			start += "/" + arg.str()
		} else {
			start = below(start, arg.str())
		}
		if len(start) > maxPath {
			return value{}
		}
	}
	if start == "" {
		start = "."
	}
	if verb == "path" {
		return text(pathValue, start)
	}
	return text(stringValue, start)
}

// open follows a call whose mode, if it has one, is at the given position.
func (s *script) open(name string, args []value, position int) {
	mode := argument(args, position, "mode")
	given := position < len(args) && args[position].label == "" || mode.label != ""
	letters, _, _ := strings.Cut(mode.str(), ":")
	switch {
	case given && !known(letters):
		s.opaque()
	case given && strings.ContainsAny(letters, "wax+c"):
		s.write(Change, name)
	default:
		s.input(name)
	}
}

func (s *script) perlOpen(args []value) {
	mode := strings.TrimSpace(argument(args, 1, "").str())
	name := strings.TrimLeft(mode, "+<> ")
	if len(args) > 2 {
		name = args[2].str()
	}
	switch {
	case strings.Contains(mode, "|") || strings.HasPrefix(mode, hole):
		s.opaque()
	case strings.Contains(mode, "&"):
	case strings.HasPrefix(mode, ">") || strings.HasPrefix(mode, "+"):
		s.write(Change, name)
	default:
		s.input(name)
	}
}

// spawn follows a command: one string for the shell, or words.
func (s *script) spawn(args []value) {
	defer s.restore(s.state)
	defer func(program string) { s.program = program }(s.program)
	var words []string
	for _, arg := range args {
		switch {
		case arg.label == "cwd":
			s.chdir(arg.str())
		case arg.kind == mapValue:
			for _, pair := range arg.items {
				if pair.items[0].text == "cwd" {
					s.chdir(pair.items[1].str())
				}
			}
		case arg.label != "" && arg.label != "args":
		case len(words) == 0 || arg.kind == listValue || s.lang == "perl" || s.lang == "ruby":
			if s.spend(len(arg.items)) {
				words = append(words, arg.strs()...)
			}
		}
	}
	if len(words) == 1 && argument(args, 0, "args").kind != listValue {
		words = []string{"sh", "-c", words[0]}
	}
	s.run(words, hole)
}

// method follows a call on a value, chiefly on a path.
func (s *script) method(v value, name string, args []value) value {
	file, first := v.str(), argument(args, 0, "target").str()
	isPath := v.kind == pathValue
	switch {
	case has("to_csv to_parquet to_excel savefig writeFileSync appendFileSync", name):
		if len(args) > 0 && args[0].label == "" {
			s.write(Change, first)
		}
	case has("write_text write_bytes touch symlink_to", name), isPath && has("write chmod", name):
		s.write(Change, file)
	case has("unlink rmdir", name), isPath && has("delete rmtree", name):
		s.write(Remove, file)
	case name == "mkdir":
		s.write(MakeDir, file)
	case has("extractall extract save", name), name == "write" && v.kind == unknownValue && looksLikeFile(first):
		s.opaque()
	case isPath && has("rename replace", name):
		s.place(file, first)
		s.write(Remove, file)
	case name == "rename", name == "replace" && len(args) == 1 && s.lang == "python" && args[0].label == "":
		s.opaque()
	case name == "open" && s.lang == "python":
		s.open(file, args, 0)
	case isPath && has("read_text read_bytes read iterdir", name):
		s.input(file)
	case isPath && has("resolve absolute expanduser as_posix", name):
		return text(pathValue, s.expandUser(file))
	case isPath && has("joinpath join", name):
		return joined("path", file, args)
	case isPath && name == "with_suffix":
		return text(pathValue, strings.TrimSuffix(file, path.Ext(file))+first)
	case isPath && name == "with_name" && exact(file):
		return text(pathValue, below(path.Dir(file), first))
	case v.kind == mapValue && name == "items":
		return value{kind: listValue, items: v.items}
	case v.kind == stringValue && name == "split" && len(args) == 0:
		list := value{kind: listValue}
		for _, word := range strings.Fields(file) {
			list.items = append(list.items, text(stringValue, word))
		}
		s.spend(len(list.items))
		return list
	}
	return value{}
}

// looksLikeFile tells tree.write("a.xml") from out.write("some text").
func looksLikeFile(s string) bool { return has(".xml .svg .html", path.Ext(s)) }
