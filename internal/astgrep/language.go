package astgrep

import (
	"encoding/json"
	"fmt"
	"path"
	"strconv"
	"strings"
	"unicode"
)

// A Language is one that ast-grep parses.
type Language struct {
	Name       string
	extensions string // with a space on each side; ast-grep knows the first
	// Common says that a pattern may be taken for this language when nothing names one.
	// Those for data and markup would accept almost any text.
	Common bool
	// body is a function around a call, for a language in which a bare call reads as something else.
	body string
}

// Languages has the likeliest first.
var Languages = [...]Language{
	{Name: "tsx", extensions: " tsx ", Common: true},
	{Name: "python", extensions: " py pyi ", Common: true},
	{Name: "go", extensions: " go ", Common: true, body: "func _() { %s }"},
	{Name: "rust", extensions: " rs ", Common: true},
	{Name: "java", extensions: " java ", Common: true},
	{Name: "csharp", extensions: " cs ", Common: true},
	{Name: "cpp", extensions: " cpp cc cxx hpp hh ", Common: true},
	{Name: "ruby", extensions: " rb rake gemspec ", Common: true},
	{Name: "php", extensions: " php ", Common: true},
	{Name: "kotlin", extensions: " kt kts ", Common: true},
	{Name: "swift", extensions: " swift ", Common: true},
	{Name: "typescript", extensions: " ts mts cts "},
	{Name: "javascript", extensions: " js jsx mjs cjs "},
	{Name: "c", extensions: " c h ", body: "void _() { %s; }"},
	{Name: "bash", extensions: " sh bash "},
	{Name: "css", extensions: " css "},
	{Name: "dart", extensions: " dart "},
	{Name: "elixir", extensions: " ex exs "},
	{Name: "haskell", extensions: " hs "},
	{Name: "hcl", extensions: " hcl tf "},
	{Name: "html", extensions: " html htm "},
	{Name: "json", extensions: " json "},
	{Name: "lua", extensions: " lua "},
	{Name: "nix", extensions: " nix "},
	{Name: "scala", extensions: " scala sc "},
	{Name: "solidity", extensions: " sol "},
	{Name: "yaml", extensions: " yml yaml "},
}

// LanguageOf returns the language of a file, or nil.
func LanguageOf(name string) *Language {
	extension := " " + strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")) + " "
	for i := range Languages {
		if strings.Contains(Languages[i].extensions, extension) {
			return &Languages[i]
		}
	}
	return nil
}

func (l *Language) extension() string { return strings.Fields(l.extensions)[0] }

// Example returns a name and a text for a few words of code, as a file would hold them.
func (l *Language) Example(code string) (name, text string) {
	if l.body != "" {
		code += "\n;" // or else a call at the end is not taken for a statement
	}
	return "example." + l.extension(), code + "\n"
}

// rules returns a rule for each pattern, with its index as the id. JSON is YAML too.
func (l *Language) rules(patterns []string) string {
	documents := make([]string, len(patterns))
	for i, source := range patterns {
		var pattern any = source
		if l.body != "" && isCall(source) {
			pattern = map[string]string{"context": fmt.Sprintf(l.body, source), "selector": "call_expression"}
		}
		data, _ := json.Marshal(map[string]any{"id": strconv.Itoa(i), "language": l.Name, "rule": map[string]any{"pattern": pattern}})
		documents[i] = string(data)
	}
	return strings.Join(documents, "\n---\n")
}

func inName(r rune) bool { return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// outline returns a pattern without its quoted text and what its brackets hold, and whether they all close.
func outline(pattern string) (outer string, closed bool) {
	depth := 0
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; c {
		case '\\':
			i++
		case '"', '\'', '`':
			i += quotedLength(pattern[i:])
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
			if depth == 0 {
				outer += string(c)
			}
		default:
			if depth == 0 {
				outer += pattern[i : i+1]
			}
		}
	}
	return outer, depth == 0
}

// quotedLength returns the index of the quote that closes the one at the start, or 0.
func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case text[0]:
			return i
		case '\\':
			i++
		}
	}
	return 0
}

// isCall reports whether a pattern is only a call, such as a.B(c).D($$$).
func isCall(pattern string) bool {
	outer, _ := outline(strings.TrimSpace(pattern))
	return strings.HasSuffix(outer, ")") && !strings.HasSuffix(outer, ".)") && inName(rune(outer[0])) &&
		!strings.ContainsFunc(outer, func(r rune) bool { return !inName(r) && !strings.ContainsRune(".)]", r) })
}

// Unclosed reports whether a pattern's brackets do not pair up. ast-grep may
// take such a pattern, and then match nothing.
func Unclosed(pattern string) bool {
	_, closed := outline(pattern)
	// What looks like a quote may be none, as in Rust's lifetimes.
	_, closedUnquoted := outline(strings.ReplaceAll(pattern, "'", ""))
	return !closed && !closedUnquoted
}

// Words returns the words that any match of a pattern holds.
func Words(pattern string) (words []string) {
	for word := range strings.FieldsFuncSeq(pattern, func(r rune) bool { return !inName(r) }) {
		if !strings.Contains(word, "$") {
			words = append(words, word)
		}
	}
	return words
}
