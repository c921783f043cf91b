package shell

import "strings"

type psKind int

const (
	psWord     psKind = iota
	psOperator        // ; | && || & , = and a line's end, which is given as ;
	psRedirect        // > and its kin, without the target
	psGroup           // ( ), $( ) or @( )
	psBlock           // { }
	psTable           // @{ }
)

// A psToken is a word or an operator of PowerShell, or a pair of brackets with all that they hold.
type psToken struct {
	kind   psKind
	text   string // as it is written; empty for brackets
	parts  []psPart
	inner  []psToken
	quoted bool // the word is one string in quotes
	glued  bool // no space stands before it
}

// A psPart of a word is text, a variable, or the statements of a $( ).
type psPart struct {
	text, variable string
	inner          []psToken
}

func (t psToken) is(operators string) bool { return t.kind == psOperator && has(operators, t.text) }

func (t psToken) isKeyword() bool { return has(psKeywords, strings.ToLower(t.text)) }

// startsValue reports whether a statement that begins with t is an expression, and not a command.
func (t psToken) startsValue() bool {
	if t.kind != psWord {
		return !t.is("&")
	}
	return t.quoted || strings.ContainsAny(t.text[:1], "$[-+!") || isDigit(t.text[0]) && strings.Trim(t.text, "0123456789.") == ""
}

// maxTokens is how many tokens of one script are read.
const maxTokens = maxWork / 8

type psLexer struct {
	count  int
	rest   string
	depth  int
	broken bool // the text does not parse, and the tokens are a guess
}

func (l *psLexer) take(n int) string {
	n = min(n, len(l.rest))
	taken := l.rest[:n]
	l.rest = l.rest[n:]
	return taken
}

// takeAny takes the first of prefixes that the text starts with.
func (l *psLexer) takeAny(prefixes ...string) string {
	for _, prefix := range prefixes {
		if strings.HasPrefix(l.rest, prefix) {
			return l.take(len(prefix))
		}
	}
	return ""
}

// takeUntil takes the text before one of chars, or all of it.
func (l *psLexer) takeUntil(chars string) string {
	if n := strings.IndexAny(l.rest, chars); n >= 0 {
		return l.take(n)
	}
	return l.take(len(l.rest))
}

// takeThrough returns the text before end, and takes both.
func (l *psLexer) takeThrough(end string) string {
	text, rest, found := strings.Cut(l.rest, end)
	l.rest, l.broken = rest, l.broken || !found
	return text
}

// skip passes over spaces and comments, and reports whether there were any.
func (l *psLexer) skip() bool {
	for before := len(l.rest); ; {
		switch l.takeAny(" ", "\t", "\r", "`\n", "`\r\n", "<#", "#") {
		case "<#":
			l.takeThrough("#>")
		case "#":
			l.takeUntil("\n")
		case "":
			return len(l.rest) < before
		}
	}
}

// tokens reads up to a closing bracket, or with none to the end. In a table, each statement starts with a key.
func (l *psLexer) tokens(closer string, table bool) (list []psToken) {
	if l.depth == maxDepth {
		l.rest, l.broken = "", true
		return nil
	}
	l.depth++
	defer func() { l.depth-- }()
	starts, expression, compound := true, table, false
	for {
		l.count++
		if l.count > maxTokens {
			l.rest, l.broken = "", true
		}
		glued := !l.skip()
		if end := l.takeAny(")", "}"); end != "" || l.rest == "" {
			l.broken = l.broken || end != closer
			if end == closer || l.rest == "" {
				return list
			}
			continue
		}
		t := l.token(expression || starts && strings.ContainsAny(l.rest[:1], "$["))
		t.glued = glued
		last := len(list) - 1
		switch {
		case t.text == "\n" && (last < 0 || list[last].kind == psOperator && !list[last].is("&")):
			continue // the statement goes on, or has not begun
		case t.text == "\n":
			t.text = ";"
		case t.is("|") && last >= 0 && list[last].is(";"): // a line may start with it
			list = list[:last]
		case t.kind == psBlock && last > 0 && list[last].is(";") && (list[last-1].kind == psGroup || list[last-1].isKeyword()):
			list, compound = list[:last], true // it belongs to the line before
		case t.text == "--%":
			for _, word := range cmdWords(l.takeUntil("|\n")) {
				list = append(list, psToken{text: word, parts: []psPart{{text: word}}, quoted: true})
			}
			continue
		}
		list = append(list, t)
		if t.is("; | && || =") || compound && t.kind == psBlock {
			starts = true
			expression = table && t.is(";")
			compound = false
		} else if starts {
			starts = false
			expression = expression || t.startsValue()
			compound = t.isKeyword()
		}
	}
}

// token reads one token. In an expression, more characters end a word than in a command.
func (l *psLexer) token(expression bool) psToken {
	if text := l.takeAny("\n", ";", "&&", "||", "|", "&", ","); text != "" {
		return psToken{kind: psOperator, text: text}
	}
	if expression && l.takeAny("=") != "" {
		return psToken{kind: psOperator, text: "="}
	}
	if l.rest[0] == '>' || strings.HasPrefix(l.rest[1:], ">") && strings.ContainsAny(l.rest[:1], "123456*") {
		text := l.takeUntil(">") + l.takeAny(">>", ">&1", ">&2", ">")
		return psToken{kind: psRedirect, text: text}
	}
	switch l.takeAny("(", "$(", "@(", "{", "@{") {
	case "":
		return l.word(expression)
	case "{":
		return psToken{kind: psBlock, inner: l.tokens("}", false)}
	case "@{":
		return psToken{kind: psTable, inner: l.tokens("}", true)}
	}
	return psToken{kind: psGroup, inner: l.tokens(")", false)}
}

func (l *psLexer) word(expression bool) (t psToken) {
	start, ends := l.rest, " \t\r\n;|&,(){}"
	if expression {
		ends += "=>"
	}
	t.parts, t.quoted = l.quotation()
	for !t.quoted && l.rest != "" && !strings.ContainsAny(l.rest[:1], ends) && !strings.HasPrefix(l.rest, "`\n") && !strings.HasPrefix(l.rest, "`\r") {
		if parts, ok := l.quotation(); ok {
			t.parts = append(t.parts, parts...)
			continue
		}
		part := l.part(ends + `'"`)
		t.parts = append(t.parts, part)
		if len(t.parts) == 1 && part.variable != "" && strings.IndexAny(l.rest[:min(1, len(l.rest))], ".[") == 0 {
			break // a member or an index follows
		}
		if name, _, joined := strings.Cut(part.text, ":"); len(t.parts) == 1 && joined && isParameter(name) && start[0] == '-' {
			l.rest = start[len(name)+1:] // its value is the next token
			t.parts[0].text = name + ":"
			break
		}
	}
	if len(l.rest) == len(start) {
		t.parts = []psPart{{text: l.take(1)}}
	}
	t.text = start[:len(start)-len(l.rest)]
	return t
}

func isParameter(word string) bool { return len(word) > 1 && word[0] == '-' && isLetter(word[1]) }

// quotation reads a string in quotes or a here-string, if one starts here.
func (l *psLexer) quotation() (parts []psPart, ok bool) {
	switch open := l.takeAny("'", `"`, "@'", `@"`); open {
	case "":
		return nil, false
	case "'":
		parts = []psPart{{text: l.takeThrough("'")}}
		for l.takeAny("'") != "" {
			parts = append(parts, psPart{text: "'" + l.takeThrough("'")})
		}
	case `"`:
		for {
			switch {
			case l.takeAny(`""`) != "":
				parts = append(parts, psPart{text: `"`})
			case l.rest == "" || l.rest[0] == '"':
				l.takeThrough(`"`)
				return parts, true
			default:
				parts = append(parts, l.part(`"`))
			}
		}
	default:
		l.broken = strings.TrimSpace(l.takeUntil("\n")) != "" || l.broken
		text := strings.TrimPrefix(strings.TrimSuffix(l.takeThrough("\n"+open[1:]+"@"), "\r"), "\n")
		if open == "@'" {
			return []psPart{{text: text}}, true
		}
		body := psLexer{rest: text, depth: l.depth, count: l.count}
		for body.rest != "" {
			parts = append(parts, body.part(""))
		}
		l.count, l.broken = body.count, l.broken || body.broken
	}
	return parts, true
}

// part reads an escape, a variable, a $( ), or plain text up to one of ends.
func (l *psLexer) part(ends string) psPart {
	switch l.takeAny("`u{", "`", "$(", "${", "$?", "$") {
	case "`u{":
		l.takeThrough("}")
		return psPart{text: hole}
	case "`":
		c := l.take(1)
		if n := strings.Index("abefnrtv0", c); n >= 0 && c != "" {
			c = []string{"\a", "\b", "\x1b", "\f", "\n", "\r", "\t", "\v", hole}[n]
		}
		return psPart{text: c}
	case "$(":
		return psPart{inner: l.tokens(")", false)}
	case "${":
		return psPart{variable: l.takeThrough("}")}
	case "$?":
		return psPart{variable: "?"}
	case "$":
		n := 0
		for n < len(l.rest) && (isNamePart(l.rest[n]) || l.rest[n] == ':' && n > 0 && n+1 < len(l.rest) && isNamePart(l.rest[n+1])) {
			n++
		}
		if n == 0 {
			return psPart{text: "$"}
		}
		return psPart{variable: l.take(n)}
	}
	return psPart{text: l.takeUntil(ends + "`$")}
}

func isNamePart(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' }
