package canon

import (
	"slices"
	"strings"
	"unicode"

	"stet/internal/plain"
	"stet/internal/safefile"
)

// SaidIn reports whether a file's own text, by its name from the root, holds a rule's words.
// A Store reads each such file only once.
func (s *Store) SaidIn(file string, e Entry) bool {
	words := func(text string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, text)
	}
	source, ok := s.sources.Load(file)
	if !ok {
		var text string
		if names := s.Names(file); len(names) > 0 && !safefile.LeadsOut(s.root, s.root+"/"+names[0]) {
			data, _ := safefile.Read(s.root+"/"+names[0], 1<<20)
			text, _, _ = plain.Decode(data)
			// A generated block repeats rules, and is not the source of any.
			if before, rest, found := strings.Cut(text, "<!-- stet:begin"); found {
				_, after, _ := strings.Cut(rest, "<!-- stet:end")
				text = before + after
			}
		}
		source = words(plain.Repair(text))
		s.sources.Store(file, source)
	}
	before, _, said := strings.Cut(source.(string), words(e.Text))
	reversed := slices.ContainsFunc([]string{"never", "dont", "donot"}, func(no string) bool { return strings.HasSuffix(before, no) })
	return said && words(e.Text) != "" && !reversed
}
