package scope

import "strings"

// Alternatives returns a stored glob as it is matched: cleaned, with its brace
// lists multiplied out. A glob that cannot be used has none.
func Alternatives(root, g string) []string {
	g = clean(root, g)
	if _, why := compile(g, false); why != "" {
		return nil
	}
	alternatives, _ := expand(g)
	return alternatives
}

// Base returns the longest fixed path at or above all that one of
// [Alternatives] covers. The project's root is "".
func Base(alternative string) string {
	p, _ := compileOne(alternative)
	return p.base
}

// Pieces returns bits of text, each of which is in some name of every path that
// one of [Alternatives] covers, if that name is written between two slashes.
func Pieces(alternative string) []string {
	var pieces []string
	for _, name := range strings.Split(alternative, "/") {
		if strings.Contains(name, "[") { // a class may run over a slash, so stop here
			name, _, _ = strings.Cut(name, "[")
			return append(pieces, strings.FieldsFunc("/"+name, isWildcard)...)
		}
		if name != "" {
			pieces = append(pieces, strings.FieldsFunc("/"+name+"/", isWildcard)...)
		}
	}
	return pieces
}

func isWildcard(r rune) bool { return r == '*' || r == '?' }
