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

// Base returns the part of one of the [Alternatives] before its first name with a
// wildcard, such as "src" for "src/*.go". The project's root is "".
func Base(alternative string) string {
	p, _ := compileOne(alternative)
	return p.base
}

// Pieces returns the literal parts of one of the [Alternatives], such as "/src/" and
// ".go/" for "src/*.go". Every path that it covers contains them all, once the
// path has a slash added at each end.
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
