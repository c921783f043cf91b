package rulebook

import (
	"slices"
	"strconv"
	"strings"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/said"
)

// Shown is text that a model was given by some route other than the hook, such
// as a tool's result. In doubt it answers no, since a repeat costs less than a gap.
type Shown struct {
	text    string
	letters said.Text
}

// NewShown prepares text for comparing.
func NewShown(text string) Shown { return Shown{text, said.Letters(text)} }

// Refs returns the words of the text that could be an entry's number or id.
func (s Shown) Refs() map[string]bool {
	refs := map[string]bool{}
	for word := range strings.FieldsFuncSeq(s.text, said.IsBoundary) {
		if len(word) <= 10 {
			refs[word] = true
		}
	}
	return refs
}

// Lists reports whether the text has all that the hook would send of an entry's
// words, directly after its number or id, as stet's listings do in text or as JSON.
func (s Shown) Lists(e canon.Entry) bool {
	labels := []string{e.Ref(), e.ID, e.Ref() + " rule", e.ID + " n " + strconv.Itoa(e.N) + " text"}
	return said.Letters(e.Text) != "" && s.letters.Has(sentDetail(e)) &&
		slices.ContainsFunc(labels, func(label string) bool { return s.letters.Has(label + " " + e.Text) })
}

// sentDetail returns the part of an entry's body that a delivery holds, in whole words.
func sentDetail(e canon.Entry) string {
	detail := []rune(e.Detail())
	if len(detail) < agenttext.ShortDetail || e.Passage != "" {
		return string(detail)
	}
	cut := string(detail[:agenttext.ShortDetail-1])
	if i := strings.LastIndexByte(cut, ' '); i > 0 {
		return cut[:i]
	}
	return cut
}

// InFile returns the rules that a file of instructions, named from the root,
// gives whoever loads it: those that its generated block has as they now read,
// and those that it [Book.States].
func (b *Book) InFile(name string) []canon.Entry {
	text := said.Read(b.project.Root(), name)
	if text == "" {
		return nil
	}
	refs, lines := map[string]bool{}, map[said.Text]bool{}
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(line, agenttext.RulePrefix); ok {
			ref, _, _ := strings.Cut(rest, ": ")
			refs[ref[strings.IndexByte(ref, ':')+1:]] = true // a source knows its rules by their bare numbers
			lines[said.Letters(line)] = true
		}
	}
	list, _ := b.Select(canon.Filter{Refs: refs, Source: name, Unscoped: true})
	return slices.DeleteFunc(list.Entries, func(rule canon.Entry) bool {
		if len(lines) > 0 && lines[said.Letters(agenttext.MarkdownRule(rule))] {
			return false
		}
		// Several files may say an unscoped rule, and only the first is recorded.
		return rule.Source != name && len(rule.Globs) > 0 || !b.States(name, rule)
	})
}

// States reports whether a rule was imported, and what people wrote in a file,
// named from the root, has its words. A Book reads each such file once.
func (b *Book) States(name string, rule canon.Entry) bool {
	if rule.Source == "" {
		return false
	}
	own, known := b.files[name]
	if !known {
		own = said.Own(said.Read(b.project.Root(), name))
		b.files[name] = own
	}
	if rule.Passage != "" { // its headings may lie apart
		return own.Has(rule.Body) && !slices.ContainsFunc(strings.Split(rule.Text, said.HeadingJoint), func(heading string) bool {
			return !own.States(heading) && said.Letters(heading) != "" && heading != rule.Source
		})
	}
	// Earlier releases gathered a body from headings and lines that lie apart.
	rule.Body = strings.ReplaceAll(strings.ReplaceAll(rule.Body, said.Under, ""), said.Counterexample, "")
	body := strings.Fields(sentDetail(rule))
	return own.States(rule.Text) && !slices.ContainsFunc(body, func(word string) bool { return !own.Has(word) })
}
