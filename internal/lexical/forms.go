package lexical

import (
	"strings"
	"unicode/utf8"
)

// A quote is a string, or a comment, that runs from one mark to another.
type quote struct {
	open, close string
	comment     bool
	raw         bool   // a backslash escapes nothing
	oneLine     bool   // the line's end closes it, so that a stray quote spoils no more than that
	nests       string // opens another inside it
	hole        string // opens code inside it, and ends in a bracket
}

func (q quote) form() form { return form{q.open[:1], q.read} }

func (q quote) read(s *scanner, i int) int {
	if !s.has(i, q.open) {
		return 0
	}
	kind, open, from := String, 1, i
	if q.comment {
		kind = Comment
	}
	for i += len(q.open); i < len(s.text); {
		switch c := s.text[i]; {
		case c == q.close[0] && s.has(i, q.close):
			for i += len(q.close); q.raw && q.close == `"""` && s.at(i) == '"'; {
				i++
			}
			if open--; open == 0 {
				return s.mark(from, i, kind)
			}
		case q.nests != "" && s.has(i, q.nests):
			open, i = open+1, i+len(q.nests)
		case q.hole == "{" && s.has(i, "{{"):
			i += 2
		case q.hole != "" && c == q.hole[0] && s.has(i, q.hole):
			s.mark(from, i, kind)
			i = s.hole(i+len(q.hole)-1, q.hole == "{")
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

func (q quote) line() quote            { q.oneLine = true; return q }
func (q quote) verbatim() quote        { q.raw = true; return q }
func (q quote) with(hole string) quote { q.hole = hole; return q }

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
	return f.when(func(s *scanner, i int) bool { return i == 0 || among(s.text[i-1], set) })
}

// prefixed is the form only right after one of some words, in either case.
func (f form) prefixed(words string) form {
	return f.when(func(s *scanner, i int) bool {
		word := s.wordBefore(i)
		return word != "" && strings.Contains(" "+words+" ", " "+strings.ToLower(word)+" ")
	})
}

// escape is a byte of code that takes the meaning from the next, if that is in the set.
func escape(first, set string) form {
	return form{first, func(s *scanner, i int) int {
		if !among(s.at(i+1), set) {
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

// hashed reads the #"…"# of Rust and Swift, with any number of #.
func hashed(s *scanner, i int) int {
	rest := s.ahead(i)
	hashes := rest[:len(rest)-len(strings.TrimLeft(rest, "#"))]
	mark := `"`
	if s.has(i+len(hashes), `"""`+"\n") {
		mark = `"""`
	}
	return quote{open: hashes + mark, close: mark + hashes, raw: true}.read(s, i)
}

// delimited reads the R"name(…)name" of C++.
func delimited(s *scanner, i int) int {
	name, _, found := strings.Cut(s.ahead(i+1), "(")
	if !found || len(name) > 16 {
		return 0
	}
	return quote{open: `"` + name + "(", close: ")" + name + `"`, raw: true}.read(s, i)
}

// dollars reads the $name$…$name$ of SQL.
func dollars(s *scanner, i int) int {
	if isWord(s.at(i - 1)) {
		return 0
	}
	return pair("$"+s.wordAt(i+1)+"$").verbatim().read(s, i)
}

// sharp reads the strings of C#, where @ and $ change how one is read.
func sharp(s *scanner, i int) int {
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
	if q.open = prefix + q.open; strings.Count(prefix, "$") == 1 {
		q.hole = "{"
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
	if !among(s.at(at), `([{</|!"'`) || s.text[i] == '~' && name == "" ||
		s.text[i] == '%' && (len(name) > 1 || !s.expectsValue(i) && (name == "" || s.at(i-1) > ' ')) {
		return 0
	}
	if triple := strings.Repeat(mark, 3); among(mark[0], `"'`) && s.has(at, triple) {
		mark = triple
	}
	q := quote{open: s.text[i:at] + mark, close: mark}
	if n := strings.Index("([{<", mark); n >= 0 {
		if q.close = ")]}>"[n : n+1]; s.text[i] == '%' {
			q.nests = mark
		}
	}
	if s.text[i] == '~' && name[0] >= 'a' || s.text[i] == '%' && len(name) == 1 && strings.ContainsAny(name, "QWIrx") {
		q.hole = "#{"
	}
	return q.read(s, i)
}

// heredoc returns the forms for a string that starts on the line after its opener, and ends at a line that names it.
func heredoc(opener, gap, hole string) []form {
	opens := func(s *scanner, i int) int {
		if !s.has(i, opener) || s.at(i-1) == '<' {
			return 0
		}
		rest := s.ahead(i + len(opener))
		named := strings.TrimLeft(rest, gap)
		at, q := i+len(opener)+len(rest)-len(named), quote{hole: hole}
		if among(s.at(at), `'"\`) {
			if at++; hole == "$(" || named[0] == '\'' {
				q.hole = ""
			}
		}
		if q.close = s.wordAt(at); !isLetter(s.at(at)) {
			return 0
		}
		s.heredocs = append(s.heredocs, q)
		if at += len(q.close); among(s.at(at), `'"`) {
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
		if s.misses == maxMisses {
			break
		}
		end, found := i+1, false
		for line := range strings.Lines(s.text[min(end, len(s.text)):]) {
			rest, named := strings.CutPrefix(strings.TrimSpace(line), q.close)
			if found = named && (rest == "" || among(rest[0], ";,)")); found {
				break
			}
			end += len(line)
		}
		if !found { // it was a shift
			s.misses++
			continue
		}
		whole := s.text
		s.text = whole[:end]
		quote{close: "\x00", hole: q.hole}.read(s, i)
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
	return before == "" || among(before[len(before)-1], "\n[{,") || len(before) < i && among(before[len(before)-1], ":-?")
}

// address reads CSS's url(…) without quotes, where // starts no comment.
func address(s *scanner, i int) int {
	if among(s.at(i+1), `"'$@`) {
		return 0
	}
	return quote{open: "(", close: ")", oneLine: true}.read(s, i)
}
