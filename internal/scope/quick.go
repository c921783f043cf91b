package scope

// MayMatch is a quick test of one stored glob that neither compiles nor
// allocates. False means that the glob surely misses path.
func MayMatch(g []byte, path string, fold bool) bool {
	return endsAgree(g, path, fold) || !tidy(g) || fold && (!ascii(g) || !ascii(path))
}

// endsAgree compares the fixed start and end of a glob with path.
func endsAgree(g []byte, path string, fold bool) bool {
	i := 0
	for i < len(g) && i < len(path) && !special[g[i]] && same(g[i], path[i], fold) {
		i++
	}
	switch {
	case i == len(g):
		return i == 0 || i == len(path) || path[i] == '/' || g[i-1] == '/'
	case g[i] != '*':
		return special[g[i]] || i == len(path) && g[i] == '/'
	}
	for i, j := len(g)-1, len(path)-1; !special[g[i]] && g[i] != '/'; i, j = i-1, j-1 {
		if j < 0 || !same(g[i], path[j], fold) {
			return false
		}
	}
	return true
}

// tidy reports whether g includes rather than excludes, and cleaning leaves it alone.
func tidy(g []byte) bool {
	last := byte('/')
	for i, c := range g {
		if c <= '\\' && (c == '\\' || c == ':' || c == '!' ||
			last == '/' && (c == '/' || c == '.' && (i+1 == len(g) || g[i+1] == '/' || g[i+1] == '.'))) {
			return false
		}
		last = c
	}
	return true
}

// MayBeInvalid is a quick test like [MayMatch]: false means that g surely compiles.
func MayBeInvalid(g []byte) bool {
	stars, commas, inBraces, inRoute := 0, 0, false, false
	for i, c := range g {
		switch {
		case c == '*':
			stars++
		case c == ',':
			commas++
		case c == '{' && !inBraces, c == '}' && inBraces:
			inBraces = !inBraces
		case c == '[' && !inRoute && !inBraces, c == ']' && inRoute && g[i-1] != '[':
			inRoute = !inRoute
		case special[c] && c != '?', c == '.' && (inBraces || i > 0 && (g[i-1] == '.' || g[i-1] == '}')):
			return true
		}
		if inRoute && c != '[' && (c|0x20 < 'a' || c|0x20 > 'z' || c == '^') {
			return true
		}
	}
	// Six commas make at most 64 alternatives.
	return inBraces || inRoute || stars > maxWildcards || commas > 6 || len(g) == 0 || len(g) > 256 || !tidy(g)
}

var special = [256]bool{'*': true, '?': true, '[': true, ']': true, '{': true, '}': true}

func same(a, b byte, fold bool) bool {
	return a == b || fold && a|0x20 == b|0x20 && a|0x20 >= 'a' && a|0x20 <= 'z'
}

func ascii[T string | []byte](s T) bool {
	for i := range len(s) {
		if s[i] >= 0x80 {
			return false
		}
	}
	return true
}
