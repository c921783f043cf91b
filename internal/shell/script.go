package shell

import (
	"maps"
	"slices"
)

// A script follows inline code far enough to see which names reach the calls
// that touch files. Every branch counts as taken.
type script struct {
	*reader
	lang    string
	tokens  []token
	partner []int // for an opening bracket, where it closes
	pos     int
	argv    []string
	values  map[string]value
	bodies  map[string]body
	inputs  []string
	// branched says that a name was bound again, perhaps only on some condition.
	branched bool
}

// A value is what an expression comes to. The zero value is unknown.
type value struct {
	kind  valueKind
	text  string  // a string or path, which may have holes; or a dotted name
	items []value // of a list; for a mapping, pairs
	label string  // of a keyword argument
}

type valueKind int

const (
	unknownValue valueKind = iota
	stringValue
	pathValue // a pathlib.Path, or a Pathname
	listValue
	mapValue
	nameValue // a module or a function
)

func (v value) str() string {
	if v.kind == stringValue || v.kind == pathValue {
		return v.text
	}
	return hole
}

func text(kind valueKind, s string) value {
	if len(s) > maxPath {
		s = hole
	}
	return value{kind: kind, text: s}
}

// A body is a function that the script defines.
type body struct {
	params     []string
	start, end int
	called     bool
}

func (r *reader) script(lang, code string, argv []string) {
	s := &script{reader: r, lang: lang, tokens: r.lex(lang, code), argv: argv, values: map[string]value{}, bodies: map[string]body{}}
	s.partner = make([]int, len(s.tokens))
	var open []int
	for i, t := range s.tokens {
		if t.is("( [ {") {
			open = append(open, i)
			s.partner[i] = len(s.tokens)
		} else if n := len(open) - 1; t.is(") ] }") && n >= 0 {
			s.partner[open[n]] = i
			open = open[:n]
		}
	}
	defer r.restore(r.state)
	written := len(r.out.Writes)
	s.walk(0, len(s.tokens))
	for _, name := range slices.Sorted(maps.Keys(s.bodies)) {
		if !s.bodies[name].called { // it may be passed to something that calls it
			s.invoke(name, nil)
		}
	}
	if s.branched && len(r.out.Writes) > written {
		r.opaque()
	}
	// A file that is edited is listed only as written.
	edited := map[string]bool{}
	for _, w := range r.out.Writes[written:] {
		edited[r.abs(w.Path)] = true
	}
	for _, name := range s.inputs {
		if !edited[name] {
			r.read(name)
		}
	}
}

func (s *script) token(i int) token {
	if i < 0 || i >= len(s.tokens) {
		return token{kind: newline}
	}
	return s.tokens[i]
}

func (s *script) peek(list string) bool { return s.token(s.pos).is(list) }

// walk follows the statements from start up to end.
func (s *script) walk(start, end int) {
	if !s.enter() {
		s.pos = end
		return
	}
	defer s.leave()
	for s.pos = start; s.pos < end && s.spend(1); {
		before := s.pos
		s.statement()
		s.pos = max(s.pos, before+1)
	}
	s.pos = end
}

func (s *script) statement() {
	t, next := s.token(s.pos), s.token(s.pos+1)
	switch {
	case t.is("import from") && (s.lang == "python" || s.lang == "node") && !next.is("( = ."):
		s.imports()
	case t.is("def function") && next.kind == nameToken && s.lang != "ruby":
		s.define()
	case t.is("for foreach"):
		s.loop()
	case t.is("as") && next.kind == nameToken:
		s.values[next.text] = value{}
		s.pos += 2
	case t.is("const let var my") && next.is("{ [ (") && s.token(s.partner[s.pos+1]+1).is("="):
		start, end := s.pos+2, s.partner[s.pos+1]
		s.pos = end + 2
		s.unpack(s.names(start, end), s.expr())
		for i := start; i < end && s.spend(1); i++ {
			if s.token(i).is(":") { // {name: alias}
				s.values[s.token(i+1).text] = s.values[s.token(i-1).text]
			}
		}
	case t.kind == nameToken && !t.is(keywords) && next.is(":") && s.token(s.pos+3).is("=") &&
		(s.token(s.pos-1).kind == newline || s.token(s.pos-1).is("const let ;")): // name: type = value
		s.pos += 4
		s.values[t.text] = s.expr()
	case t.kind == nameToken && next.is(",") && s.lang == "python":
		end := s.pos
		for s.token(end).kind == nameToken && s.token(end+1).is(", =") && !s.token(end-1).is("=") && s.spend(1) {
			end += 2
		}
		if s.token(end - 1).is("=") {
			names, v := s.names(s.pos, end), value{kind: listValue}
			for s.pos = end - 1; s.peek("= ,") && s.spend(1); {
				s.pos++
				v.items = append(v.items, s.expr())
			}
			if len(v.items) == 1 {
				v = v.items[0]
			}
			s.unpack(names, v)
		}
	default:
		s.expr()
	}
}

// names returns the variables that the tokens from start up to end declare.
func (s *script) names(start, end int) []string {
	var names []string
	for i := start; i < end && s.spend(1); i++ {
		if t := s.token(i); t.kind == nameToken && !t.is("const let var my") && !s.token(i-1).is("= : .") {
			names = append(names, t.text)
		}
	}
	return names
}

// unpack binds names to the parts of v.
func (s *script) unpack(names []string, v value) {
	for i, name := range names {
		switch {
		case v.kind == nameValue:
			s.values[name] = value{kind: nameValue, text: v.text + "." + name}
		case v.kind == listValue && len(v.items) == len(names):
			s.values[name] = v.items[i]
		default:
			s.values[name] = value{}
		}
	}
}

// block returns where the body ends that begins at start, under the header at head.
func (s *script) block(head, start int) int {
	if s.token(start).is("{") {
		return s.partner[start] + 1
	}
	end := start
	for ; end < len(s.tokens) && s.spend(1); end++ {
		t := s.tokens[end]
		if t.is("( [ {") {
			end = s.partner[end]
		} else if s.lang != "python" && (t.is("; } )") || t.kind == newline && end > start) ||
			t.kind != newline && s.token(end-1).kind == newline && t.indent <= s.token(head).indent {
			break
		}
	}
	return min(end, len(s.tokens))
}

func (s *script) define() {
	head, name := s.pos, s.token(s.pos+1).text
	s.pos += 2
	if s.peek("(") {
		start := s.partner[s.pos] + 1
		b := body{params: s.names(s.pos, start), start: start, end: s.block(head, start)}
		s.bodies[name], s.pos = b, b.end
	}
}

// invoke follows a function of the script, which cannot then call itself.
func (s *script) invoke(name string, args []value) {
	b, pos, outer := s.bodies[name], s.pos, s.values
	if !s.spend(len(outer) + len(b.params)) {
		return
	}
	delete(s.bodies, name)
	s.values = maps.Clone(outer)
	for i, param := range b.params {
		s.values[param] = argument(args, i, param)
	}
	s.walk(b.start, b.end)
	b.called = true
	s.bodies[name], s.pos, s.values = b, pos, outer
}

func (s *script) loop() {
	head := s.pos
	var names []string
	var over value
	start := head + 1
	switch s.lang {
	case "perl", "php":
		for start < head+3 && !s.token(start).is("(") {
			start++
		}
		if !s.token(start).is("(") {
			return
		}
		names = s.names(head+1, start)
		s.pos = start
		if s.lang == "php" {
			s.pos++
			over = s.expr()
			names = s.names(s.pos+1, s.partner[start])
		} else {
			over = s.expr()
			if over.kind == stringValue {
				over = value{kind: listValue, items: []value{over}}
			}
		}
		start = s.partner[start] + 1
	default:
		for start < head+16 && !s.token(start).is("in of ;") {
			start++
		}
		if !s.token(start).is("in of") {
			return
		}
		names = s.names(head+1, start)
		s.pos = start + 1
		over = s.expr()
		start = s.pos
		if s.lang == "node" && s.peek(")") {
			start++
		} else if !s.peek(":") { // a comprehension, whose body came first
			s.unpack(names, value{})
			return
		}
	}
	s.each(names, over, start, s.block(head, start))
}

// each follows a body once for each item of a list.
func (s *script) each(names []string, over value, start, end int) {
	items := over.items
	if over.kind != listValue && over.kind != mapValue {
		items = []value{{}}
	}
	for _, item := range items {
		if over.kind == mapValue {
			item = item.items[0]
		}
		if !s.spend(1 + len(names)) {
			break
		}
		if len(names) == 1 {
			s.values[names[0]] = item
		} else {
			s.unpack(names, item)
		}
		s.walk(start, end)
	}
	s.pos = end
}

func (s *script) imports() {
	if s.lang == "node" {
		start := s.pos + 1
		for s.pos < len(s.tokens) && s.token(s.pos).kind != stringToken {
			s.pos++
		}
		module, braced := s.require(s.token(s.pos).text), false
		for i := start; i < s.pos; i++ {
			t := s.tokens[i]
			braced = t.is("{") || braced && !t.is("}")
			switch {
			case t.kind != nameToken || t.is("as from"):
			case !braced:
				s.values[t.text] = module
			case s.token(i - 1).is("as"):
				s.values[t.text] = s.values[s.token(i-2).text]
			default:
				s.unpack([]string{t.text}, module)
			}
		}
		return
	}
	dotted := func() string {
		s.pos++
		name := s.token(s.pos).text
		for s.pos++; s.peek(".") && len(name) < maxPath; s.pos += 2 {
			name += "." + s.token(s.pos+1).text
		}
		return name
	}
	prefix := ""
	if s.peek("from") {
		prefix = s.require(dotted()).text + "."
		if s.token(s.pos + 1).is("(") {
			s.pos++
		}
	}
	for s.peek("import , (") && s.spend(1) {
		for s.token(s.pos-1).kind != newline && s.token(s.pos+1).kind == newline && s.pos < len(s.tokens) {
			s.pos++
		}
		name := dotted()
		v := value{kind: nameValue, text: prefix + name}
		if prefix == "" {
			s.require(name)
		} else if name == "*" && has("os. shutil. subprocess.", prefix) {
			s.opaque()
		}
		if s.peek("as") {
			name = dotted()
		}
		s.values[name] = v
	}
}
