package check

import (
	"bytes"
	"path"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"stet/internal/lexical"
)

// forbiddenIn matches each line on which a pattern starts in code, in a comment or in a string.
type forbiddenIn struct {
	forbidden
	kind lexical.Kind
	// later finds a match after the first character, which is there for ^ and \b to see.
	later func() *regexp.Regexp
}

func newForbiddenIn(m forbidden, in string) forbiddenIn {
	kind := map[string]lexical.Kind{"code": lexical.Code, "comments": lexical.Comment, "strings": lexical.String}[in]
	return forbiddenIn{m, kind, sync.OnceValue(func() *regexp.Regexp {
		tree, _ := syntax.Parse(m.String(), syntax.Perl) // printed again, it has no open \Q
		later, err := regexp.Compile(".(" + tree.String() + ")")
		if err != nil { // it was nested to the limit
			return nil
		}
		return later
	})}
}

func (m forbiddenIn) added(before, after *Text) ([]Violation, error) {
	if after.kinds == nil && !m.mayMatch(after) {
		return nil, nil
	}
	var scanning sync.WaitGroup
	if before != nil && before != after && before.kinds == nil {
		scanning.Go(before.scan)
	}
	after.scan()
	scanning.Wait()
	if after.kinds == nil {
		found, _ := m.forbidden.added(before, after)
		for i := range found {
			found[i].unchecked = "stet does not know the comments and strings of " + kindOfFile(after.name) + "; leave them out of the rule's globs with a !"
		}
		return found, nil
	}
	if before == nil || before.kinds == nil {
		return m.findIn(after, after.kinds, 1), nil
	}
	was, is, first := after.changedFrom(before)
	head, tail := after.head, len(after.s)-after.head-len(is.s)
	if !bytes.Equal(before.kinds[:head], after.kinds[:head]) || !bytes.Equal(before.kinds[len(before.s)-tail:], after.kinds[len(after.s)-tail:]) {
		was, is, first, head = before, after, 1, 0 // a comment or a string was opened or closed
	}
	found := m.findIn(is, after.kinds[head:], first)
	if len(found) == 0 {
		return nil, nil
	}
	return Without(found, m.findIn(was, before.kinds[head:], first), Violation.Key), nil
}

func (m forbiddenIn) findIn(text *Text, kinds []lexical.Kind, first int) []Violation {
	return m.findWhere(text, first, func(start int, line string) bool { return m.startsIn(line, kinds[start:start+len(line)]) })
}

// startsIn reports whether some match, without its leading space, starts in the right kind of text.
func (m forbiddenIn) startsIn(line string, kinds []lexical.Kind) bool {
	const maxOverlaps = 100 // each may cost a pass over the line
	if bytes.IndexByte(kinds, m.kind) < 0 {
		return false
	}
	at := m.FindStringIndex(line)
	for tries := 0; at != nil; tries++ {
		start := at[0]
		if match := strings.TrimLeft(line[start:at[1]], " \t"); match != "" {
			start = at[1] - len(match)
		}
		if start < len(line) && kinds[start] == m.kind {
			return true
		}
		if tries > maxOverlaps {
			start = max(start, at[1]-1)
		}
		next := bytes.IndexByte(kinds[start:], m.kind)
		if next < 0 || m.later() == nil {
			return false
		}
		from := max(start+next-1, start)
		at = m.later().FindStringSubmatchIndex(line[from:])
		if at != nil {
			at = []int{from + at[2], from + at[3]}
		}
	}
	return false
}

// scan works out the kind of each byte, if the language is known.
func (t *Text) scan() {
	if t.kinds == nil && t.lines == nil {
		if lang := lexical.Language(t.name, t.s); lang != "" {
			t.kinds = lexical.Scan(lang, t.s)
		}
	}
}

func kindOfFile(name string) string {
	if ext := path.Ext(name); ext != "" {
		return ext + " files"
	}
	return "files named " + path.Base(name)
}

// ChooseExampleLanguage chooses the language that examples are read in, since they have no file. It is
// the first in which each of bad is flagged and good is not, of those that the rule's
// globs name or, if they name none, of one from each family. Call it before sharing the check.
func (c *Check) ChooseExampleLanguage(bad []string, good string) {
	if c.Rule.In == "" {
		return
	}
	var names []string
	for _, ext := range extensionsIn(c.Rule.Globs) {
		if lexical.Language(ext, "") != "" {
			names = append(names, "example"+ext)
		}
	}
	if names == nil {
		names = strings.Fields("example.tsx example.go example.py example.rs example.sh example.sql example.html")
	}
	for _, name := range names {
		c.example = name
		if len(c.FindInExample(good)) == 0 && !slices.ContainsFunc(bad, func(text string) bool { return text != "" && len(c.FindInExample(text)) == 0 }) {
			return
		}
	}
	c.example = names[0]
}
