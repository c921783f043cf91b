package rulebook

import (
	"slices"

	"stet/canon"
	"stet/internal/english"
)

// Twin returns the index of the first of rules that e duplicates, as
// [canon.Entry.Repeats] decides, or -1.
func Twin(rules []canon.Entry, e canon.Entry) int { return slices.IndexFunc(rules, e.Repeats) }

// Says reports whether text would repeat a rule, were their scopes the same.
func Says(rule canon.Entry, text string) bool {
	return canon.Entry{Text: text, Globs: rule.Globs}.Repeats(rule)
}

// An Index finds twins among many rules, without comparing each with all.
type Index map[string][]canon.Entry

// Add puts a rule in the index.
func (x Index) Add(rule canon.Entry) {
	for _, key := range slices.Compact([]string{english.Key(rule.Text), english.Key(rule.Text + " " + rule.Detail())}) {
		x[key] = append(x[key], rule)
	}
}

func (x Index) alike(text string) []canon.Entry { return x[english.Key(text)] }

// Twin returns the first rule that has a text's words and that scope.
func (x Index) Twin(text string, globs []string) (canon.Entry, bool) {
	alike := x.alike(text)
	if i := Twin(alike, canon.Entry{Text: text, Globs: globs}); i >= 0 {
		return alike[i], true
	}
	return canon.Entry{}, false
}
