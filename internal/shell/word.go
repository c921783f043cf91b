package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// These marks last only while a word is being expanded.
const (
	openBrace  = "\uFDD3"
	braceComma = "\uFDD4"
	closeBrace = "\uFDD5"
	gap        = "\uFDD6" // between two fields
	quotes     = "\uFDD7" // keeps an empty field
)

// A quoting says how the parts of a word are taken.
type quoting int

const (
	bare     quoting = iota // split, with braces and wildcards
	assigned                // unquoted, but taken whole
	doubled                 // in double quotes
	document                // in a heredoc
)

// fields expands words into arguments.
func (r *reader) fields(words ...*syntax.Word) []string {
	var out []string
	for _, w := range words {
		s := r.expand(w, bare)
		if s != "" && exact(s) {
			out = append(out, s)
			continue
		}
		for _, s := range r.braces(s) {
			for field := range strings.SplitSeq(s, gap) {
				if !r.spend(1) {
					return append(out, hole)
				}
				if field != "" {
					out = append(out, literalBrackets(strings.ReplaceAll(field, quotes, "")))
				}
			}
		}
	}
	return out
}

// text expands a word that is not split.
func (r *reader) text(w *syntax.Word) string { return unsplit(r.expand(w, assigned)) }

func unsplit(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, quotes, ""), gap, " ")
}

func (r *reader) expand(w *syntax.Word, q quoting) string {
	if w == nil {
		return ""
	}
	if !r.enter() {
		return hole
	}
	defer r.leave()
	var b strings.Builder
	for i, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok && i == 0 && q <= assigned && strings.HasPrefix(lit.Value, "~") {
			user, rest, slash := strings.Cut(lit.Value[1:], "/")
			if slash || len(w.Parts) == 1 {
				b.WriteString(r.tilde(user))
				if slash {
					r.add(&b, literal("/"+rest, q))
				}
				continue
			}
		}
		r.add(&b, r.part(part, q))
	}
	return b.String()
}

func (r *reader) tilde(user string) string {
	switch user {
	case "":
		return at(r.lookUp(r.vars, "HOME").values, 0)
	case "+":
		return orHole(r.dir)
	case "-":
		return orHole(r.oldDir)
	}
	return hole
}

func (r *reader) expandUser(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return r.tilde("") + "/" + rest
	}
	return name
}

func (r *reader) part(part syntax.WordPart, q quoting) string {
	if !r.spend(1) {
		return hole
	}
	switch p := part.(type) {
	case *syntax.Lit:
		return literal(p.Value, q)
	case *syntax.SglQuoted:
		if p.Dollar {
			return quotes + unescape(p.Value, false)
		}
		return quotes + p.Value
	case *syntax.DblQuoted:
		if len(p.Parts) == 1 {
			if e, ok := p.Parts[0].(*syntax.ParamExp); ok && isList(e) {
				return r.part(e, doubled) // "$@" may come to no field at all
			}
		}
		return quotes + r.expand(&syntax.Word{Parts: p.Parts}, doubled)
	case *syntax.ParamExp:
		values := r.param(p)
		if q == bare {
			return r.split(strings.Join(values, " "))
		}
		if isList(p) && len(values) > 0 {
			return quotes + strings.Join(values, gap+quotes)
		}
		return strings.Join(values, " ")
	case *syntax.CmdSubst:
		out := strings.TrimRight(r.subshell(p.Stmts, hole), "\n")
		if len(p.Stmts) == 1 && p.Stmts[0].Cmd == nil { // $(<file)
			out = hole
		}
		if q == bare {
			return r.split(out)
		}
		return out
	case *syntax.ProcSubst:
		name := "/dev/fd/" + strconv.Itoa(r.work) + tempPath
		r.files[name] = r.subshell(p.Stmts, hole)
		return name
	case *syntax.ExtGlob:
		return wild + "*"
	}
	r.followNested(part)
	return hole
}

// literal takes out backslashes, and marks the characters that are special.
func literal(s string, q quoting) string {
	if !strings.ContainsAny(s, `\*?[{,}`) {
		return s
	}
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\' && i+1 < len(s):
			next := s[i+1]
			if q <= assigned || strings.IndexByte("$`\\\n", next) >= 0 || q == doubled && next == '"' {
				i++
				if next != '\n' {
					b.WriteByte(next)
				}
			} else {
				b.WriteByte(c)
			}
		case q != bare:
			b.WriteByte(c)
		case c == '{':
			b.WriteString(openBrace)
		case c == ',':
			b.WriteString(braceComma)
		case c == '}':
			b.WriteString(closeBrace)
		case c == '*' || c == '?' || c == '[':
			b.WriteString(wild)
			fallthrough
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}

// split marks the gaps and wildcards in the result of an unquoted expansion.
func (r *reader) split(s string) string {
	separators := at(r.lookUp(r.vars, "IFS").values, 0)
	if !known(separators) {
		separators = " \t\n"
	}
	if len(separators) > blockSize || !r.spend(len(s)/blockSize) {
		return hole
	}
	var b strings.Builder
	for _, c := range s {
		if strings.ContainsRune(separators, c) {
			b.WriteString(gap)
		} else {
			b.WriteRune(c)
		}
	}
	return markWild(b.String())
}

// markWild makes the wildcards in s live, for a program that expands them itself.
func markWild(s string) string {
	s = unmarkWild(s)
	for _, c := range []string{"*", "?", "["} {
		s = strings.ReplaceAll(s, c, wild+c)
	}
	return s
}

// literalBrackets takes a bracket literally if it is never closed, or if it
// begins a name such as [id] or [...slug].tsx, as web frameworks have them.
func literalBrackets(s string) string {
	if !strings.Contains(s, wild+"[") {
		return s
	}
	names := strings.Split(s, "/")
	for i, name := range names {
		inner, _, closed := strings.Cut(unmarkWild(name), "]")
		word := strings.TrimLeft(inner, "[.")
		route := strings.HasPrefix(inner, "[") && len(word) > 1 &&
			strings.TrimFunc(word, func(c rune) bool { return c == '_' || c < 128 && isLetter(byte(c)) }) == ""
		if !closed || route {
			names[i] = strings.ReplaceAll(name, wild+"[", "[")
		}
	}
	return strings.Join(names, "/")
}

func (r *reader) heredoc(rd *syntax.Redirect) string {
	if rd.Hdoc == nil {
		return ""
	}
	quoted := rd.Word.Lit() == "" || strings.Contains(rd.Word.Lit(), `\`)
	var b strings.Builder
	for i, part := range rd.Hdoc.Parts {
		lit, ok := part.(*syntax.Lit)
		if !ok {
			r.add(&b, unsplit(r.part(part, document)))
			continue
		}
		text := lit.Value
		if rd.Op == syntax.DashHdoc {
			var trimmed strings.Builder
			atStart := i == 0
			for line := range strings.Lines(text) {
				if atStart {
					line = strings.TrimLeft(line, "\t")
				}
				trimmed.WriteString(line)
				atStart = true
			}
			text = trimmed.String()
		}
		if !quoted {
			text = literal(text, document)
		}
		r.add(&b, text)
	}
	return b.String()
}
