package scope

import (
	"slices"
	"strings"

	"github.com/gobwas/glob"
)

// Limits on one glob, which bound the cost of matching it.
const (
	maxLength       = 1000
	maxWildcards    = 8
	maxAlternatives = 64
	maxClass        = 512
)

// compile turns one cleaned glob into patterns, or says why it cannot.
func compile(g string, fold bool) (patterns []pattern, why string) {
	switch {
	case g == "":
		return nil, "it is empty"
	case len(g) > maxLength:
		return nil, "it is over 1,000 bytes long"
	}
	alternatives, why := expand(Key(g, fold))
	for _, alt := range alternatives {
		if slices.Contains(strings.Split(alt, "/"), "..") {
			return nil, "it leaves the project"
		}
		p, why := compileOne(alt)
		if why != "" {
			return nil, why
		}
		patterns = append(patterns, p)
	}
	return patterns, why
}

// expand multiplies out brace lists. Braces with no comma are part of a name,
// as in "{{project}}/setup.py".
func expand(g string) (alternatives []string, why string) {
	for open := 0; open < len(g); open++ {
		if g[open] != '{' {
			continue
		}
		end := closing(g, open)
		if end < 0 {
			return nil, "a { is not closed"
		}
		choices := splitOutsideBraces(g[open+1 : end])
		if len(choices) < 2 {
			continue
		}
		for _, choice := range choices {
			more, why := expand(g[:open] + strings.TrimSpace(choice) + g[end+1:])
			if why != "" {
				return nil, why
			}
			alternatives = append(alternatives, more...)
			if len(alternatives) > maxAlternatives {
				return nil, "its braces give more than 64 alternatives"
			}
		}
		return alternatives, ""
	}
	return []string{g}, ""
}

// closing returns the index of the brace that closes the one at open, or -1.
func closing(g string, open int) int {
	depth := 0
	for i := open; i < len(g); i++ {
		switch g[i] {
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}

// compileOne translates a glob without brace lists into the library's syntax.
func compileOne(g string) (p pattern, why string) {
	g, isDir := strings.CutSuffix(g, "/")
	p.text, p.literal = g, g
	var b strings.Builder
	wildcards, fixedDirs, fixedChars := 0, 0, 0
	varies := false // there has been a ? or a class
	for i := 0; i < len(g); i++ {
		switch c := g[i]; {
		case c == '*':
			run := len(g[i:]) - len(strings.TrimLeft(g[i:], "*"))
			b.WriteString("**"[:min(run, 2)])
			i += run - 1
			wildcards++
		case c == '?':
			b.WriteByte(c)
			varies = true
		case c == '[' && !isRoute(g, i):
			end := strings.IndexByte(g[i:], ']')
			if end < 0 {
				return p, "a [ is not closed"
			}
			class, why := translateClass(g[i+1 : i+end])
			if why != "" {
				return p, why
			}
			b.WriteString(class)
			i += end
			varies = true
		default:
			b.WriteString(glob.QuoteMeta(g[i : i+1]))
			if c != '/' {
				fixedChars++
			} else if wildcards == 0 {
				fixedDirs++
				if !varies {
					p.base = g[:i]
				}
			}
		}
	}
	isPlain := wildcards == 0 && !varies
	if isPlain {
		p.base = g
		fixedDirs++
	}
	p.weight = fixedDirs*maxLength + fixedChars
	if isPlain {
		return p, ""
	}
	if wildcards > maxWildcards {
		return p, "it has more than 8 wildcards"
	}
	if wildcards > 0 {
		p.literal = ""
	}
	if isDir {
		b.WriteString("/**")
	} else if wildcards > 0 {
		p.ending = g[strings.LastIndexAny(g, "*?]/")+1:]
	}
	p.wildcards = wildcards
	p.linear = linearMatcher(b.String())
	var err error
	if p.glob, err = (glob.Compiler{Separators: []rune{'/'}, Globstar: true}).Compile(b.String()); err != nil {
		return p, err.Error()
	}
	return p, ""
}

// isRoute reports whether the bracket at g[i] opens a web framework's route
// parameter, such as [slug], [id].tsx or [[...path]], rather than a class.
func isRoute(g string, i int) bool {
	end := strings.IndexByte(g[i:], ']')
	if end < 0 {
		return false
	}
	name, after := g[i+1:i+end], g[i+end+1:]
	if strings.HasPrefix(name, "[") || strings.HasPrefix(name, "...") {
		return true
	}
	if name == "" || name[0] == '!' || name[0] == '^' || len(name) >= 3 && name[1] == '-' || name[0] >= '0' && name[0] <= '9' {
		return false
	}
	startsName := i == 0 || strings.IndexByte("/[-)@", g[i-1]) >= 0
	endsName := after == "" || strings.IndexByte("/].-", after[0]) >= 0
	return startsName && endsName
}

// translateClass spells a class out, since the library takes one range at most.
func translateClass(class string) (translated, why string) {
	var members []rune
	prefix := "["
	if strings.HasPrefix(class, "!") || strings.HasPrefix(class, "^") {
		class, prefix, members = class[1:], "[!", []rune{'/'}
	}
	runes := []rune(class)
	if len(runes) == 0 {
		return "", "it has an empty []"
	}
	for i := 0; i < len(runes); i++ {
		low, high := runes[i], runes[i]
		if i+2 < len(runes) && runes[i+1] == '-' {
			high = runes[i+2]
			i += 2
		}
		if high < low || int(high-low)+len(members) > maxClass {
			return "", "a range in [] is backwards or too wide"
		}
		for r := low; r <= high; r++ {
			members = append(members, r)
		}
	}
	var b strings.Builder
	for _, r := range members {
		b.WriteByte('\\')
		b.WriteRune(r)
	}
	return prefix + b.String() + "]", ""
}
