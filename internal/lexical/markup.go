package lexical

import "strings"

// jsx reads an element in JavaScript. The text between its tags is a string.
func jsx(s *scanner, i int) int {
	name := s.wordAt(i + 1)
	rest := s.ahead(i + 1 + len(name))
	generic := strings.HasPrefix(rest, ",") || strings.HasPrefix(rest, " extends ") || strings.HasPrefix(rest, " = ") ||
		strings.HasPrefix(rest, ">(") && !strings.Contains(rest, "</"+name)
	if generic || !isLetter(s.at(i+1)) && s.at(i+1) != '>' || !s.expectsValue(i) {
		return 0
	}
	for open := 0; i < len(s.text); {
		switch {
		case s.has(i, "</"):
			open--
			i = s.find(i, ">") + 1
		case s.text[i] == '<':
			i = s.tag(i, true)
			if s.at(i-2) != '/' || s.kinds[i-2] != Code {
				open++
			}
		case s.text[i] == '{':
			i = s.interpolation(i, false)
		default:
			i = s.mark(i, i+1, String)
		}
		if open <= 0 {
			break
		}
	}
	return i
}

// tag reads from < to >. With script, braces hold code and there may be comments.
func (s *scanner) tag(i int, script bool) int {
	attribute := i
	for open := 0; i < len(s.text); {
		switch c := s.text[i]; {
		case (c == '"' || c == '\'') && s.at(s.previous(i)) == '=':
			end := s.find(i+1, string(rune(c)))
			if name := s.text[attribute:i]; !script && (name != "" && isOneOf(name[0], "@:") || strings.HasPrefix(name, "v-")) {
				s.embed("ts", i+1, end) // a directive of Vue
			} else {
				s.mark(i, end+1, String)
			}
			i = end + 1
		case script && c == '{':
			i = s.interpolation(i, false)
		case script && (s.has(i, "//") || s.has(i, "/*")):
			i = s.step(i)
		default:
			i++
			switch {
			case c <= ' ':
				attribute = i
			case c == '<' && (script || open == 0):
				open++
			case c == '>':
				open--
				if open == 0 {
					return i
				}
			}
		}
	}
	return len(s.text)
}

// embed reads a stretch in another language.
func (s *scanner) embed(lang string, from, to int) int {
	scan(lang, s.text[from:to], s.kinds[from:to], s.depth)
	return to
}

// markup returns the forms of HTML and its kin. With braces, as in Svelte, those hold code.
func markup(braces bool) []form {
	// inScript reads with JavaScript's forms, but from outside a script.
	script := formsOf("ts")
	inScript := func(s *scanner, read func() int) int {
		forms, starts := s.forms, s.starts
		s.use(script)
		defer func() { s.forms, s.starts = forms, starts }()
		return read()
	}
	element := func(s *scanner, i int) int {
		if !isLetter(s.at(i + 1)) {
			return 0
		}
		name := s.wordAt(i + 1)
		end := inScript(s, func() int { return s.tag(i, braces) })
		lang := ""
		switch opening := s.text[i:end]; {
		case strings.HasSuffix(opening, "/>") || s.at(i+1+len(name)) == '-':
		case strings.EqualFold(name, "script"):
			lang = "ts"
		case strings.EqualFold(name, "style") && strings.Contains(opening, "lang="):
			lang = "scss"
		case strings.EqualFold(name, "style"):
			lang = "css"
		}
		if lang != "" {
			return s.embed(lang, end, s.find(end, "</"+name))
		}
		return end
	}
	expression := func(s *scanner, i int) int {
		if !braces || s.at(i+1) == '/' {
			return 0
		}
		return inScript(s, func() int { return s.interpolation(i, false) })
	}
	return []form{
		quote{open: "<!--", close: "-->", comment: true, raw: true}.form(),
		quote{open: "<![CDATA[", close: "]]>", raw: true}.form(),
		{"<", element}, {"{", expression},
	}
}

// mustache reads Vue's {{ … }}.
func mustache(s *scanner, i int) int {
	if !s.has(i, "{{") {
		return 0
	}
	return s.embed("ts", i+2, s.find(i+2, "}}"))
}

// phpHTML reads the HTML around PHP's code.
func phpHTML(s *scanner, i int) int {
	if s.has(i, "?>") || i == 0 && !s.has(i, "<?") && strings.Contains(s.text, "<?") {
		return s.embed("html", i, s.find(i+1, "<?"))
	}
	return 0
}

// phpComment ends with its line, or with the code.
func phpComment(open string) form {
	return form{open[:1], func(s *scanner, i int) int {
		if !s.has(i, open) {
			return 0
		}
		end := i
		for end < len(s.text) && s.text[end] != '\n' && !s.has(end, "?>") {
			end++
		}
		return s.mark(i, end, Comment)
	}}
}
