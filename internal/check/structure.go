package check

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"stet/internal/astgrep"
)

// structure matches the code that fits an ast-grep pattern.
type structure struct {
	pattern    string
	words      []string // every match holds them all
	extensions []string // that the rule's globs name
	unless     *pattern
	excuse     func(line string) string
	examples   *astgrep.Language // see prove
}

// addStructure gives the check a matcher for its rule's ast-grep pattern, if it has one that can work.
func (c *Check) addStructure() error {
	pattern := c.Rule.Pattern
	if pattern == "" {
		return nil
	} else if astgrep.Unclosed(pattern) {
		return errors.New("the pattern is broken: its brackets do not pair up")
	} else if (strings.HasPrefix(pattern, "*.") || strings.Contains(pattern, "/*")) && !strings.ContainsAny(pattern, " ($") {
		return errors.New("the pattern is broken: it looks like a glob, but must be code; name files with --globs")
	} else if _, err := astgrep.Program(); err != nil {
		return err
	}
	c.structure = &structure{pattern: pattern, words: astgrep.Words(pattern), extensions: extensionsIn(c.Rule.Globs), unless: c.unless, excuse: c.excuse}
	c.matchers = append(c.matchers, c.structure)
	return nil
}

// extensionsIn returns the endings that globs ask for, as in *.go and *.{ts,tsx}.
func extensionsIn(globs []string) (extensions []string) {
	for _, glob := range globs {
		if strings.HasPrefix(glob, "!") || strings.HasPrefix(path.Base(glob), ".") {
			continue
		}
		for ending := range strings.FieldsFuncSeq(path.Ext(glob), func(r rune) bool { return strings.ContainsRune(".{, }", r) }) {
			if !strings.ContainsAny(ending, "*?[") {
				extensions = append(extensions, "."+ending)
			}
		}
	}
	return extensions
}

// mayMatch reports whether a text has all the pattern's words.
func (m *structure) mayMatch(text *Text) bool {
	return !slices.ContainsFunc(m.words, func(word string) bool {
		if strings.HasSuffix(text.name, ".php") { // whose keywords have any case
			return !strings.Contains(text.s, word) && !strings.Contains(text.folded(), strings.ToLower(word))
		}
		return !strings.Contains(text.s, word)
	})
}

func (m *structure) added(before, after *Text) ([]Violation, error) {
	found, err := m.find(after)
	if len(found) == 0 || before == nil {
		return found, err
	}
	old, err := m.find(before)
	if err != nil {
		return nil, err
	}
	// Of matches that are alike, those in the lines that changed are the new ones.
	_, is, first := after.changedFrom(before)
	last := first + strings.Count(strings.TrimSuffix(is.s, "\n"), "\n")
	var kept, changed []Violation
	for _, v := range found {
		if first <= v.Line && v.Line <= last {
			changed = append(changed, v)
		} else {
			kept = append(kept, v)
		}
	}
	found = Without(append(kept, changed...), old, Violation.Key)
	slices.SortStableFunc(found, func(a, b Violation) int { return a.Line - b.Line })
	return found, nil
}

func (m *structure) find(text *Text) (found []Violation, err error) {
	if !m.mayMatch(text) {
		return nil, nil
	}
	if text.name == "" {
		name, code := cmp.Or(m.examples, &astgrep.Languages[0]).Example(text.s)
		text = &Text{name: name, s: code}
	}
	if astgrep.LanguageOf(text.name) == nil {
		// Prose holds no code to match. A file that does, or that the rule asks for by name, must not pass unread.
		if ext := path.Ext(text.name); slices.Contains(m.extensions, ext) || slices.Contains([]string{".vue", ".svelte", ".astro", ".ipynb"}, ext) {
			return nil, fmt.Errorf("ast-grep does not read %s files; leave them out with the glob '!**/*%[1]s'", ext)
		}
		return nil, nil
	}
	if _, done := text.searched[m.pattern]; !done {
		text.want(m)
		search([]*Text{text})
	}
	result := text.searched[m.pattern]
	line, counted := 1, 0
	for _, match := range result.matches {
		line += strings.Count(text.s[counted:match.Start], "\n")
		counted = match.Start
		v := Violation{Line: line, Text: lineAt(text.s, match.Start)}
		if m.unless.matches(v.Text) { // left out of the old text too, so that losing the exemption adds a match
			continue
		}
		v.Excused = cmp.Or(m.excuse(v.Text), m.excuse(lineAt(text.s, max(match.Start, match.End-1))))
		v.code = strings.Join(strings.Fields(text.s[match.Start:match.End]), "") + "\n" + v.Excused
		found = append(found, v)
	}
	return found, result.err
}

func lineAt(text string, offset int) string {
	line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:offset], '\n')+1:], "\n")
	return line
}

// prove refuses a pattern that parses in no language of the rule's files, and chooses the
// language in which examples are read: of those that it parses in, the first that they fit best.
func (m *structure) prove(bad, good string) error {
	if m == nil {
		return nil
	}
	var languages []*astgrep.Language
	for _, extension := range m.extensions {
		if l := astgrep.LanguageOf(extension); l != nil {
			languages = append(languages, l)
		}
	}
	if len(languages) == 0 && len(m.extensions) > 0 {
		return fmt.Errorf("ast-grep does not read %s files; use --forbid for them", m.extensions[0])
	}
	for i := range astgrep.Languages {
		if l := &astgrep.Languages[i]; l.Common && len(m.extensions) == 0 {
			languages = append(languages, l)
		}
	}
	var unparsed error
	for _, l := range languages {
		_, badText := l.Example(bad)
		_, goodText := l.Example(good)
		matches, err := astgrep.Search(noDeadline, l, []string{m.pattern}, []string{badText, goodText})
		if errors.Is(err, astgrep.ErrPattern) {
			unparsed = cmp.Or(unparsed, err)
			continue
		} else if err != nil {
			return err
		}
		flags := func(text int) bool {
			return slices.ContainsFunc(matches, func(match astgrep.Match) bool { return match.Text == text })
		}
		if (bad == "" || flags(0)) && !flags(1) {
			m.examples = l
			return nil
		} else if m.examples == nil || flags(0) {
			m.examples = l
		}
	}
	if m.examples == nil && len(m.extensions) == 0 {
		return errors.New("ast-grep cannot parse the pattern; write one whole expression or statement, and name its language in the globs, as in '**/*.ts'")
	} else if m.examples == nil {
		return fmt.Errorf("%w; write one whole expression or statement, with $NAME for any part and $$$ for any list", unparsed)
	}
	return nil
}
