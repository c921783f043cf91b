package rulebook

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/plain"
	"stet/internal/safefile"
)

// Shown is text that a model was given by some route other than the hook: a
// tool's result, or a file that its client loaded. It is compared by letters
// and digits alone, so wrapping, escapes and tables make no difference. In
// doubt it answers no, since a repeat costs less than a gap.
type Shown struct {
	text    string
	letters string
}

// NewShown prepares text for comparing.
func NewShown(text string) Shown {
	text = unescape(text)
	return Shown{text, letters(text)}
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if isBoundary(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

func isBoundary(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// Refs returns the words of the text that could be an entry's number or id.
func (s Shown) Refs() map[string]bool {
	refs := map[string]bool{}
	for word := range strings.FieldsFuncSeq(s.text, isBoundary) {
		if len(word) <= 10 {
			refs[word] = true
		}
	}
	return refs
}

// Quotes reports whether the text has all that the hook would send of an entry's words.
func (s Shown) Quotes(e canon.Entry) bool {
	detail := []rune(e.Detail())
	return letters(e.Text) != "" && strings.Contains(s.letters, letters(e.Text)) &&
		strings.Contains(s.letters, letters(string(detail[:min(len(detail), agenttext.ShortDetail-1)])))
}

// Lists reports whether the text quotes an entry under its number, as stet's
// listings do, in text or as JSON.
func (s Shown) Lists(e canon.Entry) bool {
	words := letters(e.Text)
	return (strings.Contains(s.letters, e.Ref()+words) || strings.Contains(s.letters, e.Ref()+"text"+words)) && s.Quotes(e)
}

// InFile returns the rules that a file of instructions, named from the root,
// gives whoever loads it: those that its generated block has as they now read,
// and those that were imported from text that it still holds.
func (b *Book) InFile(name string) []canon.Entry {
	text := b.instructions(name)
	if text == "" {
		return nil
	}
	refs, lines := map[string]bool{}, map[string]bool{}
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(line, agenttext.RulePrefix); ok {
			ref, _, _ := strings.Cut(rest, ":")
			refs[ref], lines[letters(line)] = true, true
		}
	}
	list, _ := b.Select(canon.Filter{Refs: refs, Source: name, Unscoped: true})
	own := sync.OnceValue(func() Shown { return NewShown(plain.Repair(withoutBlock(text))) })
	return slices.DeleteFunc(list.Entries, func(rule canon.Entry) bool {
		if refs[rule.Ref()] && lines[letters(agenttext.MarkdownRule(rule))] {
			return false
		}
		// Several files may say an unscoped rule, and only the first is recorded.
		imported := rule.Source == name || rule.Source != "" && len(rule.Globs) == 0
		return !imported || !own().states(rule)
	})
}

// instructions returns the text of a file of the project, or "".
func (b *Book) instructions(name string) string {
	path := filepath.Join(b.root, name)
	if safefile.LeadsOut(b.root, path) {
		return ""
	}
	data, _ := safefile.Read(path, 1<<20)
	text, _, _ := plain.Decode(data)
	return text
}

// withoutBlock drops the generated block, which repeats rules and is the source of none.
func withoutBlock(text string) string {
	before, rest, _ := strings.Cut(text, "<!-- stet:begin")
	_, after, _ := strings.Cut(rest, "<!-- stet:end")
	return before + after
}

// states reports whether a person's text has a rule's words, and does not reverse them.
func (s Shown) states(rule canon.Entry) bool {
	before, _, _ := strings.Cut(s.letters, letters(rule.Text))
	reversed := slices.ContainsFunc([]string{"never", "dont", "donot"}, func(no string) bool { return strings.HasSuffix(before, no) })
	return s.Quotes(rule) && !reversed
}

// unescape undoes the entities that keep a rule's brackets from being markup.
func unescape(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "&lt;", "<"), "&gt;", ">")
}
