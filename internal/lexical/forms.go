package lexical

import (
	"strings"
	"unicode/utf8"
)

// A quote is a string, or a comment, that runs from one mark to another.
type quote struct {
	open, close   string
	comment       bool
	raw           bool   // a backslash escapes nothing
	oneLine       bool   // the line's end closes it, so that a stray quote spoils no more than that
	nests         string // opens another inside it
	interpolation string // opens code inside it, and ends in a bracket
}

func (q quote) form() form { return form{q.open[:1], q.read} }

func (q quote) read(s *scanner, i int) int {
	if !s.has(i, q.open) {
		return 0
	}
	kind := String
	open := 1 // how many are open, if they nest
	from := i
	if q.comment {
		kind = Comment
	}
	for i += len(q.open); i < len(s.text); {
		switch c := s.text[i]; {
		case c == q.close[0] && s.has(i, q.close):
			i += len(q.close)
			for q.raw && q.close == `"""` && s.at(i) == '"' { // of a longer run, the last three close it
				i++
			}
			open--
			if open == 0 {
				return s.mark(from, i, kind)
			}
		case q.nests != "" && s.has(i, q.nests):
			open++
			i += len(q.nests)
		case q.interpolation == "{" && s.has(i, "{{"):
			i += 2
		case q.interpolation != "" && c == q.interpolation[0] && s.has(i, q.interpolation):
			s.mark(from, i, kind)
			i = s.interpolation(i+len(q.interpolation)-1, q.interpolation == "{")
			from = i
		case c == '\\' && !q.raw:
			i += 2
		case c == '\n' && q.oneLine:
			return s.mark(from, i, kind)
		default:
			i++
		}
	}
	return s.mark(from, i, kind)
}

// pair is a string that opens and closes with the same mark.
func pair(mark string) quote { return quote{open: mark, close: mark} }

func (q quote) line() quote                     { q.oneLine = true; return q }
func (q quote) verbatim() quote                 { q.raw = true; return q }
func (q quote) with(interpolation string) quote { q.interpolation = interpolation; return q }

func lineComment(open string) form {
	return form{open[:1], func(s *scanner, i int) int {
		if !s.has(i, open) {
			return 0
		}
		return s.mark(i, s.find(i, "\n"), Comment)
	}}
}

// when is the form only where a test holds.
func (f form) when(test func(s *scanner, i int) bool) form {
	return form{f.first, func(s *scanner, i int) int {
		if !test(s, i) {
			return 0
		}
		return f.read(s, i)
	}}
}

// after is the form only at the start, or after one of some bytes.
func (f form) after(set string) form {
	return f.when(func(s *scanner, i int) bool { return i == 0 || isOneOf(s.text[i-1], set) })
}

// prefixed is the form only right after one of some words, in either case.
func (f form) prefixed(words string) form {
	return f.when(func(s *scanner, i int) bool {
		word := s.wordBefore(i)
		return word != "" && strings.Contains(" "+words+" ", " "+strings.ToLower(word)+" ")
	})
}

// escape is a byte that makes the next one plain code, if that is in the set, as in $" or \#.
func escape(first, set string) form {
	return form{first, func(s *scanner, i int) int {
		if !isOneOf(s.at(i+1), set) {
			return 0
		}
		return i + 2
	}}
}

// character reads 'x' and '\n', but neither a lifetime nor the marks in 1'000'000.
func character(s *scanner, i int) int {
	if word := s.wordBefore(i); word != "" && !isLetter(word[0]) {
		return 0
	}
	if s.at(i+1) == '\\' {
		return pair("'").line().read(s, i)
	}
	if _, size := utf8.DecodeRuneInString(s.ahead(i + 1)); s.at(i+1+size) == '\'' {
		return s.mark(i, i+size+2, String)
	}
	return 0
}

// regex reads /…/, if it ends on its line.
func regex(s *scanner, i int) int {
	if !s.expectsValue(i) {
		return 0
	}
	inClass, rest := false, s.ahead(i)
	for n := 1; n < len(rest) && rest[n] != '\n'; n++ {
		switch c := rest[n]; {
		case c == '\\':
			n++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			return s.mark(i, i+n+1+len(s.wordAt(i+n+1)), String)
		}
	}
	return 0
}

// hashString reads the #"…"# of Rust and Swift, with any number of #.
func hashString(s *scanner, i int) int {
	rest := s.ahead(i)
	hashes := rest[:len(rest)-len(strings.TrimLeft(rest, "#"))]
	mark := `"`
	if s.has(i+len(hashes), `"""`+"\n") {
		mark = `"""`
	}
	return quote{open: hashes + mark, close: mark + hashes, raw: true}.read(s, i)
}

// cppRawString reads the R"name(…)name" of C++.
func cppRawString(s *scanner, i int) int {
	name, _, found := strings.Cut(s.ahead(i+1), "(")
	if !found || len(name) > 16 {
		return 0
	}
	return quote{open: `"` + name + "(", close: ")" + name + `"`, raw: true}.read(s, i)
}

// dollarString reads the $name$…$name$ of SQL.
func dollarString(s *scanner, i int) int {
	if isWord(s.at(i - 1)) {
		return 0
	}
	return pair("$"+s.wordAt(i+1)+"$").verbatim().read(s, i)
}

// csharpString reads the strings of C#, where @ and $ change how one is read.
func csharpString(s *scanner, i int) int {
	rest := s.ahead(i)
	body := strings.TrimLeft(rest, "@$")
	prefix, quotes := rest[:len(rest)-len(body)], body[:len(body)-len(strings.TrimLeft(body, `"`))]
	q := pair(`"`).line()
	switch {
	case quotes == "":
		return 0
	case strings.Contains(prefix, "@"):
		q = pair(`"`).verbatim()
	case len(quotes) >= 3:
		q = pair(quotes).verbatim()
	}
	q.open = prefix + q.open
	if strings.Count(prefix, "$") == 1 {
		q.interpolation = "{"
	}
	end := q.read(s, i)
	for q.raw && s.at(end) == '"' { // "" stands for one
		q.open = q.close
		next := q.read(s, end)
		if next == 0 {
			break
		}
		end = next
	}
	return end
}

// sigil reads Ruby's %w(…) and Elixir's ~r/…/, which choose their own marks.
func sigil(s *scanner, i int) int {
	name := s.wordAt(i + 1)
	at := i + 1 + len(name)
	mark := string(rune(s.at(at)))
	if !isOneOf(s.at(at), `([{</|!"'`) || s.text[i] == '~' && name == "" ||
		s.text[i] == '%' && (len(name) > 1 || !s.expectsValue(i) && (name == "" || s.at(i-1) > ' ')) {
		return 0
	}
	if triple := strings.Repeat(mark, 3); isOneOf(mark[0], `"'`) && s.has(at, triple) {
		mark = triple
	}
	q := quote{open: s.text[i:at] + mark, close: mark}
	if n := strings.Index("([{<", mark); n >= 0 {
		q.close = ")]}>"[n : n+1]
		if s.text[i] == '%' {
			q.nests = mark
		}
	}
	if s.text[i] == '~' && name[0] >= 'a' || s.text[i] == '%' && len(name) == 1 && strings.ContainsAny(name, "QWIrx") {
		q.interpolation = "#{"
	}
	return q.read(s, i)
}

// heredoc returns the forms for a string that starts on the line after its opener, and ends at a line that names it.
func heredoc(opener, gap, interpolation string) []form {
	opens := func(s *scanner, i int) int {
		if !s.has(i, opener) || s.at(i-1) == '<' {
			return 0
		}
		rest := s.ahead(i + len(opener))
		named := strings.TrimLeft(rest, gap)
		at := i + len(opener) + len(rest) - len(named)
		q := quote{interpolation: interpolation}
		if isOneOf(s.at(at), `'"\`) {
			at++
			if interpolation == "$(" || named[0] == '\'' {
				q.interpolation = ""
			}
		}
		q.close = s.wordAt(at)
		if !isLetter(s.at(at)) {
			return 0
		}
		s.heredocs = append(s.heredocs, q)
		at += len(q.close)
		if isOneOf(s.at(at), `'"`) {
			at++
		}
		return at
	}
	return []form{{"<", opens}, {"\n", heredocBodies}}
}

func heredocBodies(s *scanner, i int) int {
	waiting := s.heredocs
	s.heredocs = nil
	for _, q := range waiting {
		if s.failedSearches == maxFailedSearches {
			break
		}
		end, found := i+1, false
		for line := range strings.Lines(s.text[min(end, len(s.text)):]) {
			rest, named := strings.CutPrefix(strings.TrimSpace(line), q.close)
			if named && (rest == "" || isOneOf(rest[0], ";,)")) {
				found = true
				break
			}
			end += len(line)
		}
		if !found { // the opener was the shift operator
			s.failedSearches++
			continue
		}
		whole := s.text
		s.text = whole[:end]
		quote{close: "\x00", interpolation: q.interpolation}.read(s, i)
		s.text = whole
		i = s.mark(end, s.find(end, q.close)+len(q.close), String)
	}
	return i
}

// blockScalar reads the indented lines after YAML's | or >.
func blockScalar(s *scanner, i int) int {
	header, _, _ := strings.Cut(s.ahead(i+1), "\n")
	if rest := strings.TrimLeft(header, "+-0123456789 "); rest != "" && rest[0] != '#' {
		return 0
	}
	own := s.text[strings.LastIndexByte(s.text[:i], '\n')+1 : i]
	indent := len(own) - len(strings.TrimLeft(own, " -"))
	if indent == len(own) { // an item of a list, and no key's value
		indent = strings.LastIndexByte(own, '-')
	}
	start := s.find(i, "\n")
	if n := strings.IndexByte(header, '#'); n >= 0 {
		s.mark(i+1+n, start, Comment)
	}
	end := start
	for line := range strings.Lines(s.text[start:]) {
		if text := strings.TrimLeft(line, " "); text != "\n" && len(line)-len(text) <= indent {
			break
		}
		end += len(line)
	}
	return s.mark(start, end, String)
}

// startsScalar reports whether a YAML value starts at i. Anywhere else, a quote is only a letter.
func startsScalar(s *scanner, i int) bool {
	before := strings.TrimRight(s.text[:i], " \t")
	return before == "" || isOneOf(before[len(before)-1], "\n[{,") || len(before) < i && isOneOf(before[len(before)-1], ":-?")
}

// cssURL reads CSS's url(…) without quotes, where // starts no comment.
func cssURL(s *scanner, i int) int {
	if isOneOf(s.at(i+1), `"'$@`) {
		return 0
	}
	return quote{open: "(", close: ")", oneLine: true}.read(s, i)
}
