package shell

import "strings"

type tokenKind int

const (
	nameToken   tokenKind = iota // or a number; a variable keeps its $
	symbolToken                  // punctuation
	stringToken
	commandToken // in backquotes
	regexToken
	newline
)

// A token is a piece of an inline script.
type token struct {
	kind   tokenKind
	text   string
	indent int    // of its line
	splice string // in a string, what opens an embedded expression: "{", "${", "#{" or "$"
}

// is reports whether t is one of the listed names or symbols.
func (t token) is(list string) bool { return t.kind <= symbolToken && has(list, t.text) }

func isNameByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '$' || c >= 0x80 }

// A lexer knows just enough of each language to tell code from strings,
// comments and regular expressions.
type lexer struct {
	lang, rest string
	tokens     []token
	indent     int
	heredocs   []int // tokens that wait for the end of the line; each holds its terminator
}

func (r *reader) lex(lang, source string) []token {
	l := lexer{lang: lang, rest: source}
	if !r.spend(len(source) / blockSize) {
		return nil
	}
	for l.rest != "" && r.spend(1) {
		l.next()
	}
	return l.tokens
}

func (l *lexer) emit(kind tokenKind, text, splice string) {
	l.tokens = append(l.tokens, token{kind, text, l.indent, splice})
}

func (l *lexer) last() token {
	if len(l.tokens) == 0 {
		return token{kind: newline}
	}
	return l.tokens[len(l.tokens)-1]
}

// wantsValue reports whether a slash here would open a regular expression.
func (l *lexer) wantsValue() bool {
	t := l.last()
	return t.kind == newline || t.kind == symbolToken && !t.is(") ] }") || t.is("return if unless and or not split grep when while")
}

func (l *lexer) next() {
	s, c := l.rest, l.rest[0]
	slashComments := l.lang == "node" || l.lang == "php"
	perlish := l.lang == "perl" || l.lang == "ruby"
	switch {
	case c == '\n':
		l.emit(newline, "", "")
		l.rest = s[1:]
		l.readHeredocs()
		l.indent = len(l.rest) - len(strings.TrimLeft(l.rest, " \t"))
	case c == ' ' || c == '\t' || c == '\r':
		l.rest = strings.TrimLeft(s, " \t\r")
	case strings.HasPrefix(s, "\\\n"):
		l.rest = s[2:]
	case c == '#' && l.lang != "node" || slashComments && strings.HasPrefix(s, "//"):
		l.rest = ""
		if i := strings.IndexByte(s, '\n'); i >= 0 {
			l.rest = s[i:]
		}
	case slashComments && strings.HasPrefix(s, "/*"):
		_, l.rest, _ = strings.Cut(s[2:], "*/")
	case c == '"' || c == '\'' || c == '`':
		l.quoted("")
	case c == '/' && l.lang != "python" && l.lang != "php" && l.wantsValue():
		l.rest = skipDelimited(s[1:], '/', true)
		l.emit(regexToken, "", "")
	case perlish && c == '$' && len(s) > 1 && !isNameByte(s[1]) && s[1] != '{':
		l.emit(nameToken, s[:2], "")
		l.rest = s[2:]
	case isNameByte(c):
		l.name()
	case l.lang == "ruby" && c == '%' && len(s) > 2 && l.wantsValue() && strings.IndexByte("qQwrx({[", s[1]) >= 0:
		l.rest = strings.TrimLeft(s[1:], "qQwrx")
		l.quoteLike(s[1:2])
	case (perlish || l.lang == "php") && strings.HasPrefix(s, "<<") && l.heredoc():
	default:
		n := 1
		if len(s) > 1 && has("== != <= >= => -> :: >> << && || += -= .= /= =~ !~ ?.", s[:2]) {
			n = 2
		}
		l.emit(symbolToken, s[:n], "")
		l.rest = s[n:]
	}
}

func (l *lexer) name() {
	n := 0
	for n < len(l.rest) && isNameByte(l.rest[n]) {
		n++
	}
	name := l.rest[:n]
	l.rest = l.rest[n:]
	switch {
	case l.rest == "":
	case l.lang == "python" && has("r b f u rb br fr rf", strings.ToLower(name)) && (l.rest[0] == '"' || l.rest[0] == '\''):
		l.quoted(strings.ToLower(name))
		return
	case l.lang == "perl" && has("s y tr m q qq qw qr qx", name) && strings.IndexByte(" \n=,;)}", l.rest[0]) < 0 && !l.last().is("- -> % @"):
		l.quoteLike(name)
		return
	}
	l.emit(nameToken, name, "")
}

// delimited takes text up to the partner of the character that comes next.
func (l *lexer) delimited() string {
	if l.rest == "" {
		return ""
	}
	s, open, end, depth := l.rest, l.rest[0], l.rest[0], 1
	if i := strings.IndexByte("([{<", open); i >= 0 {
		end = ")]}>"[i]
	}
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case end:
			depth--
			if depth == 0 {
				l.rest = s[i+1:]
				return s[1:i]
			}
		case open:
			depth++
		}
	}
	l.rest = ""
	return hole
}

// quoteLike takes Perl's q{…} and s/…/…/, and Ruby's %q{…}.
func (l *lexer) quoteLike(op string) {
	start := l.rest
	text := l.delimited()
	switch op {
	case "s", "y", "tr":
		if strings.IndexByte("([{<", start[0]) >= 0 {
			l.rest = strings.TrimLeft(l.rest, " ")
			l.delimited()
		} else {
			l.rest = skipDelimited(l.rest, start[0], false)
		}
		l.emit(regexToken, "", "")
	case "m", "qr", "r":
		l.emit(regexToken, "", "")
	case "qw", "w":
		l.emit(symbolToken, "[", "")
		for _, word := range strings.Fields(text) {
			l.emit(stringToken, word, "")
			l.emit(symbolToken, ",", "")
		}
		l.emit(symbolToken, "]", "")
	case "qx", "x":
		l.emit(commandToken, text, l.splice())
	case "q":
		l.emit(stringToken, text, "")
	default:
		l.emit(stringToken, text, l.splice())
	}
}

func (l *lexer) splice() string {
	switch l.lang {
	case "ruby":
		return "#{"
	case "perl", "php":
		return "$"
	}
	return ""
}

func (l *lexer) quoted(prefix string) {
	s, quote := l.rest, l.rest[:1]
	if triple := strings.Repeat(quote, 3); l.lang == "python" && strings.HasPrefix(s, triple) {
		quote = triple
	}
	s = s[len(quote):]
	text := hole
	l.rest = ""
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' {
			i++
		} else if strings.HasPrefix(s[i:], quote) {
			text = s[:i]
			l.rest = s[i+len(quote):]
			break
		}
	}
	kind, splice := stringToken, l.splice()
	switch {
	case quote == "'" && splice != "":
		l.emit(kind, strings.ReplaceAll(text, `\'`, "'"), "")
		return
	case quote == "`" && l.lang == "node":
		splice = "${"
	case quote == "`":
		kind = commandToken
	case strings.Contains(prefix, "f"):
		splice = "{"
	}
	if !strings.Contains(prefix, "r") {
		text = unescape(text, false)
	}
	l.emit(kind, text, splice)
}

// heredoc takes <<END and its kin, and reports whether that is what comes next.
func (l *lexer) heredoc() bool {
	s := strings.TrimLeft(l.rest[2:min(len(l.rest), 5)], `<~-'"`)
	s = l.rest[min(len(l.rest), 5)-len(s):]
	n := 0
	for n < len(s) && ('A' <= s[n] && s[n] <= 'Z' || s[n] == '_') {
		n++
	}
	if n == 0 {
		return false
	}
	l.heredocs = append(l.heredocs, len(l.tokens))
	l.emit(stringToken, s[:n], "")
	l.rest = strings.TrimLeft(s[n:], `'"`)
	return true
}

func (l *lexer) readHeredocs() {
	for _, i := range l.heredocs {
		for l.rest != "" {
			if rest, ok := strings.CutPrefix(strings.TrimLeft(l.rest, " \t"), l.tokens[i].text); ok && (rest == "" || !isNameByte(rest[0])) {
				l.rest = rest
				break
			}
			_, l.rest, _ = strings.Cut(l.rest, "\n")
		}
		l.tokens[i].text = hole
	}
	l.heredocs = nil
}
