package shell

import (
	"path"
	"strconv"
	"strings"
)

const keywords = "if elif else elsif unless while until with return await async const let var my our new not and or in of " +
	"do try except catch finally assert yield then end lambda"

// expr follows one expression, with any assignment.
func (s *script) expr() value {
	if !s.enter() {
		return value{}
	}
	defer s.leave()
	for s.peek("await new my") {
		s.pos++
	}
	if t, op := s.token(s.pos), s.token(s.pos+1); t.kind == nameToken && op.is("= += .= /=") && !s.token(s.pos-1).is(".") {
		s.branched = s.branched || s.values[t.text].str() != hole && (t.indent > 0 || s.token(s.pos-1).is(": { ) else"))
		s.pos += 2
		if params, start, end, ok := s.closure(); ok && s.lang == "node" {
			s.bodies[t.text], s.pos = body{params: params, start: start, end: end}, end
			return value{}
		}
		v := s.expr()
		if op.text != "=" {
			v = combine(s.values[t.text], op.text[:1], v)
		}
		s.values[t.text] = v
		return v
	}
	v := s.operand()
	for s.spend(1) {
		op := s.token(s.pos)
		switch {
		case op.is("+ / % * - ? == != < > <= >= && || =~"), op.is("."):
		case op.is("if else") && s.lang == "python" && s.token(s.pos-1).kind != newline && v.kind != unknownValue:
		default:
			return v
		}
		s.pos++
		v = combine(v, op.text, s.operand())
	}
	return value{}
}

func combine(a value, op string, b value) value {
	switch {
	case op == "/" && (a.kind == pathValue || b.kind != unknownValue && b.kind <= pathValue),
		op == "+" && a.kind == pathValue:
		return text(pathValue, below(a.str(), b.str()))
	case (op == "+" || op == ".") && (a.kind == stringValue || b.kind == stringValue):
		return text(stringValue, a.str()+b.str())
	}
	return value{}
}

// closure reports whether a function without a name comes next, and where its body is.
func (s *script) closure() (params []string, start, end int, ok bool) {
	i := s.pos
	if s.token(i).is("async") {
		i++
	}
	switch t := s.token(i); {
	case t.is("function") && s.token(i+1).is("("):
		start = s.partner[i+1] + 1
		params = s.names(i+1, start)
	case s.lang == "node" && t.is("(") && s.token(s.partner[i]+1).is("=>"):
		start = s.partner[i] + 2
		params = s.names(i, start)
	case s.lang == "node" && t.kind == nameToken && s.token(i+1).is("=>"):
		params, start = []string{t.text}, i+2
	case s.lang == "ruby" && t.is("{ do") && s.token(i+1).is("|"):
		for start = i + 2; start < i+16 && !s.token(start).is("|"); {
			start++
		}
		end = start
		if t.is("{") {
			end = s.partner[i] + 1
		}
		for t.is("do") && end < len(s.tokens) && s.spend(1) && (!s.tokens[end].is("end") || s.tokens[end].indent > t.indent) {
			end++
		}
		return s.names(i+2, start), start + 1, end, true
	default:
		return nil, 0, 0, false
	}
	return params, start, s.block(i, start), true
}

// group follows what is in the brackets that come next.
func (s *script) group() []value {
	end := s.partner[s.pos]
	s.pos++
	items := s.items(end)
	s.pos = end + 1
	return items
}

// items follows a list of expressions up to end. One that holds more than an
// expression is unknown.
func (s *script) items(end int) []value {
	var items []value
	for s.pos < end && s.spend(1) {
		if s.token(s.pos).kind == newline {
			s.pos++
			continue
		}
		label := ""
		if t := s.token(s.pos); t.kind <= stringToken && t.kind != symbolToken &&
			(s.token(s.pos+1).is(":") || s.lang == "python" && s.token(s.pos+1).is("=")) {
			label = t.text
			s.pos += 2
		}
		v := s.expr()
		for s.pos < end && !s.peek(",") && s.spend(1) {
			before := s.pos
			if s.token(s.pos).kind != newline {
				v = value{}
				s.statement()
			}
			s.pos = max(s.pos, before+1)
		}
		if a := s.action(v.text); v.kind == nameValue && a != nil && has("change remove mkdir spawn", a.verb) {
			s.opaque() // something else will call it
		}
		v.label = label
		items = append(items, v)
		s.pos++
	}
	return items
}

func (s *script) operand() value {
	if params, start, end, ok := s.closure(); ok {
		if s.spend(len(params)) {
			outer := make([]value, len(params))
			for i, name := range params {
				outer[i] = s.values[name]
			}
			s.each(params, value{}, start, end)
			s.unpack(params, value{kind: listValue, items: outer})
		}
		return value{}
	}
	var v value
	switch t := s.token(s.pos); {
	case t.kind == stringToken:
		v = text(stringValue, s.spliced(t))
		for s.pos++; s.lang == "python" && s.token(s.pos).kind == stringToken && s.spend(1); s.pos++ {
			v = text(stringValue, v.text+s.spliced(s.token(s.pos)))
		}
	case t.kind == commandToken:
		s.spawn([]value{{kind: stringValue, text: s.spliced(t)}})
		s.pos++
	case t.is("( ["):
		v = value{kind: listValue, items: s.group()}
		if t.text == "(" && len(v.items) == 1 && !s.token(s.pos-2).is(",") {
			v = v.items[0]
		}
	case t.is("{") && (s.lang == "python" || s.token(s.pos-1).is("( , =")):
		v.kind = mapValue
		for _, item := range s.group() {
			v.items = append(v.items, value{kind: listValue, items: []value{text(stringValue, orHole(item.label)), item}})
		}
	case t.kind == nameToken && !t.is(keywords):
		var bound bool
		if v, bound = s.values[t.text]; !bound {
			v = value{kind: nameValue, text: t.text}
		}
		s.pos++
	default:
		return v
	}
	return s.postfix(v)
}

// postfix follows the members, calls and subscripts after v.
func (s *script) postfix(v value) value {
	for s.spend(1) {
		dot := s.peek(":: -> ?.") || s.peek(".") && s.lang != "perl" && s.lang != "php"
		switch next := s.token(s.pos + 1); {
		case s.lang == "node" && s.token(s.pos).kind == newline && next.is("."):
			s.pos++
		case dot && next.kind == nameToken:
			s.pos += 2
			v = s.member(v, next.text)
		case s.peek("("):
			v = s.call(v, s.group())
		case v.kind == nameValue && s.bareCall(v.text):
			v = s.call(v, s.bareArgs())
		case s.peek("["):
			index := -1
			if n, err := strconv.Atoi(next.text); err == nil && s.token(s.pos+2).is("]") {
				index = n
			}
			s.group()
			v = s.index(v, index)
		default:
			return v
		}
	}
	return value{}
}

// bareCall reports whether arguments without parentheses follow a name.
func (s *script) bareCall(name string) bool {
	t := s.token(s.pos)
	return (s.lang == "perl" || s.lang == "ruby") && s.action(name) != nil &&
		(t.kind == stringToken || t.kind == nameToken && (t.is("my") || !t.is(keywords)) || t.is("@"))
}

func (s *script) bareArgs() []value {
	args := []value{s.expr()}
	for s.peek(", =>") && s.spend(1) {
		s.pos++
		args = append(args, s.expr())
	}
	return args
}

func (s *script) index(v value, i int) value {
	if v.kind == nameValue && has("sys.argv process.argv $argv ARGV $ARGV", v.text) {
		if !strings.HasSuffix(v.text, "ARGV") {
			i--
		}
		if i >= 0 && i < len(s.argv) {
			return text(stringValue, item(s.argv, i))
		}
	}
	if v.kind == listValue && i >= 0 && i < len(v.items) {
		return v.items[i]
	}
	return value{}
}

func (s *script) member(v value, name string) value {
	if v.kind == nameValue && len(v.text) < maxPath && !has(pathWriters, name) ||
		v.kind == nameValue && s.action(v.text+"."+name) != nil {
		return value{kind: nameValue, text: v.text + "." + name}
	}
	if v.kind == listValue && has("forEach each map", name) {
		after := -1
		if s.peek("(") {
			after = s.partner[s.pos] + 1
			s.pos++
		}
		if params, start, end, ok := s.closure(); ok {
			s.each(params, v, start, end)
		} else {
			s.opaque()
		}
		s.pos = max(s.pos, after)
		return value{}
	}
	if s.peek("(") {
		return s.method(v, name, s.group())
	}
	if v.kind == pathValue && exact(v.text) {
		switch name {
		case "parent":
			return text(pathValue, path.Dir(v.text))
		case "name":
			return text(stringValue, path.Base(v.text))
		}
	}
	return value{}
}

// spliced returns a string with the variables in it filled in.
func (s *script) spliced(t token) string {
	if !s.spend(len(t.text) / blockSize) {
		return hole
	}
	if t.splice == "" {
		return t.text
	}
	var b strings.Builder
	for rest := t.text; ; {
		before, after, found := strings.Cut(rest, t.splice)
		b.WriteString(before)
		if !found {
			return b.String()
		}
		var name string
		if t.splice == "$" {
			n := 0
			for n < len(after) && isNameByte(after[n]) {
				n++
			}
			name, rest = "$"+after[:n], after[n:]
		} else {
			name, rest, _ = strings.Cut(after, "}")
		}
		if !s.spend(1) {
			return hole
		}
		s.add(&b, s.values[strings.TrimSpace(name)].str())
	}
}
