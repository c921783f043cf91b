package scope

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"stet/internal/plain"
	"stet/internal/safefile"
)

// Split cuts a list of globs at the commas outside braces.
func Split(list string) []string {
	var globs []string
	for _, g := range splitOutsideBraces(list) {
		g = strings.TrimSpace(g)
		if g != "" {
			globs = append(globs, g)
		}
	}
	return globs
}

// SplitTyped is [Split] for a list in a file that a person typed, who may have
// used quotation marks, semicolons or JSON's brackets.
func SplitTyped(list string) []string {
	const quotes = "\"'`“”‘’"
	if rest, ok := strings.CutPrefix(list, "["); ok && strings.IndexAny(strings.TrimSpace(rest), quotes) == 0 {
		list = strings.TrimSuffix(rest, "]")
	}
	var globs []string
	for _, g := range Split(strings.ReplaceAll(list, "; ", ",")) {
		g = strings.TrimSpace(strings.Trim(g, quotes))
		if g != "" {
			globs = append(globs, g)
		}
	}
	return globs
}

func splitOutsideBraces(s string) []string {
	var parts []string
	for {
		part, rest := CutGlob(s)
		parts = append(parts, part)
		if len(part) == len(s) {
			return parts
		}
		s = rest
	}
}

// CutGlob cuts a list around its first comma outside braces.
func CutGlob[T string | []byte](list T) (first, rest T) {
	depth := 0
	for i := range len(list) {
		switch c := list[i]; {
		case c != ',' && c < '{':
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == ',' && depth == 0:
			return list[:i], list[i+1:]
		}
	}
	return list, rest
}

// Normalize turns lists of globs as typed into the form that is stored:
// split, relative to root, with forward slashes, each once, and all usable.
func Normalize(root string, lists []string) ([]string, error) {
	var globs []string
	for _, list := range lists {
		typed := Split(list)
		if len(typed) == 0 {
			return nil, invalid(list, "it is empty")
		}
		for _, g := range typed {
			stored, err := normalize(root, g)
			if err != nil {
				return nil, err
			}
			if !slices.Contains(globs, stored) {
				globs = append(globs, stored)
			}
		}
	}
	return globs, nil
}

func normalize(root, typed string) (string, error) {
	if strings.ContainsAny(typed, "\t\n`") || strings.ContainsFunc(typed, plain.IsControl) {
		return "", invalid(typed, "it holds a backtick or a control character")
	}
	if !utf8.ValidString(typed) {
		return "", invalid(typed, "it holds bytes that are not UTF-8; write * in their place")
	}
	g, negated := strings.CutPrefix(typed, "!")
	g = strings.ReplaceAll(strings.TrimSpace(g), `\`, "/")
	if outside(root, g) {
		return "", invalid(typed, "it is outside the project at "+root)
	}
	g = clean(root, g)
	// Stored as "!a", "./!a" would be read as an exclusion.
	if g != "" && (g[0] == '!' || outside(root, g) || !slices.Equal(Split(g), []string{g})) {
		return "", invalid(typed, "it would be read differently once stored; write ? for its odd character")
	}
	if _, why := compile(g, false); why != "" {
		return "", invalid(typed, why)
	}
	if negated {
		g = "!" + g
	}
	return g, nil
}

// outside tells "/etc/hosts" from "/src/**", whose slash only means "from the root".
func outside(root, g string) bool {
	if _, ok := relativize(root, g); ok {
		return false
	}
	if len(g) > 2 && g[1:3] == ":/" || strings.HasPrefix(g, "~/") {
		return true
	}
	if !strings.HasPrefix(g, "/") {
		return false
	}
	first, _, _ := strings.Cut(g[1:], "/")
	_, onMachine := os.Lstat("/" + first)
	_, inProject := os.Lstat(filepath.Join(root, first))
	return onMachine == nil && inProject != nil
}

// clean rewrites the spellings of a glob that the matcher would silently miss.
func clean(root, g string) string {
	g = strings.ReplaceAll(strings.TrimSpace(g), `\`, "/")
	if g == "" {
		return ""
	}
	isDir := strings.HasSuffix(g, "/")
	if rel, ok := relativize(root, g); ok {
		g = rel
	}
	g = path.Clean(strings.TrimLeft(g, "/"))
	switch {
	case g == ".":
		return "**"
	case isDir:
		return g + "/"
	}
	return g
}

// relativize strips root from an absolute glob, by either's real or linked name.
func relativize(root, g string) (string, bool) {
	if !filepath.IsAbs(g) {
		return "", false
	}
	g = path.Clean(g)
	root = filepath.ToSlash(root)
	if !Under(g, root) {
		g = filepath.ToSlash(safefile.Resolve(g))
		root = filepath.ToSlash(safefile.Resolve(root))
	}
	return strings.TrimPrefix(g, root), Under(g, root)
}
