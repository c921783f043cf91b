// Package check finds where text breaks a rule's patterns. The hook, the
// judge and "stet check" all use it, so they agree.
//
// Start with [Compile], then [Check.Added]. A forbidden pattern is matched
// against one line at a time, and a required one against the whole file.
package check

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/plain"
)

// MaxFileBytes is the size above which a file is not checked.
const MaxFileBytes = 32 << 20

// A Check is a rule with its patterns compiled. Goroutines may share it.
type Check struct {
	Rule            canon.Entry
	forbid, require *pattern
}

// A Violation is one place that breaks a rule.
type Violation struct {
	Line    int    // from 1; for a missing pattern, 1
	Text    string // the line, without its line end; empty for a missing pattern
	Missing bool   // the file lacks the required pattern
	// Excused is the reason in an exception that names the rule. Such a violation is allowed.
	Excused string
}

// Key is the same for a violation that has only moved or been indented.
func (v Violation) Key() string {
	if v.Missing {
		return "\n" + v.Excused
	}
	return strings.TrimSpace(v.Text)
}

// Compile returns a rule's check. A pattern that is broken is left out and
// named in the error; the other one still works.
func Compile(rule canon.Entry) (*Check, error) {
	forbid, errF := compile("forbid", rule.Forbid)
	require, errR := compile("require", rule.Require)
	return &Check{rule, forbid, require}, errors.Join(errF, errR)
}

type pattern struct {
	*regexp.Regexp
	needles []needle // every match holds one of these; none if that is not known
}

func compile(name, source string) (*pattern, error) {
	const maxSize = 5000 // of the program, which repeats multiply
	if source == "" {
		return nil, nil
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		why := bad.Code.String() + ": " + plain.Clip(bad.Expr, 40)
		if bad.Code == syntax.ErrInvalidPerlOp || bad.Code == syntax.ErrInvalidNamedCapture || bad.Code == syntax.ErrInvalidEscape {
			why += " (RE2 has no lookaround or backreferences)"
		}
		err = errors.New(why)
	} else if err == nil && size(tree) > maxSize {
		err = errors.New("it repeats too much")
	}
	var compiled *regexp.Regexp
	if err == nil {
		compiled, err = regexp.Compile("(?m)" + source)
	}
	if err != nil {
		return nil, fmt.Errorf("the %s pattern is broken: %w", name, err)
	}
	return &pattern{compiled, needlesOf(tree)}, nil
}

func size(re *syntax.Regexp) int {
	n := 1
	for _, sub := range re.Sub {
		n += size(sub)
	}
	return n * max(1, re.Min, re.Max)
}

// Find returns every violation in a text, by line.
func (c *Check) Find(text *Text) []Violation {
	return slices.Concat(c.missing(text), text.inFile(c.forbidden(text, 1)))
}

// Added returns the violations in after that before does not have. A nil before
// is a new file. A line that only moved is not new, and one that was rewritten is.
func (c *Check) Added(before, after *Text) []Violation {
	if before == nil {
		return c.Find(after)
	}
	found := c.missing(after)
	if len(found) > 0 {
		// Taking an exception away breaks the rule; a file that never kept it is an old violation.
		if old := c.missing(before); len(old) > 0 && (old[0].Excused == "" && found[0].Excused == "" || old[0].Excused == found[0].Excused) {
			found = nil
		}
	}
	if c.forbid == nil {
		return found
	}
	was, is, first := after.changedFrom(before)
	added := after.inFile(c.forbidden(is, first))
	if len(added) == 0 {
		return found
	}
	return append(found, Without(added, c.forbidden(was, first), Violation.Key)...)
}

// Without takes from list one item for each of old that has the same key.
func Without[T any](list, old []T, key func(T) string) []T {
	had := map[string]int{}
	for _, item := range old {
		had[key(item)]++
	}
	return slices.DeleteFunc(list, func(item T) bool {
		had[key(item)]--
		return had[key(item)] >= 0
	})
}

func (c *Check) missing(text *Text) []Violation {
	if c.require == nil || text.binary || c.require.mayMatch(text) && c.require.MatchString(text.s) {
		return nil
	}
	v := Violation{Line: 1, Missing: true}
	for line := range strings.Lines(text.s) {
		if v.Excused = c.excuse(strings.TrimSuffix(line, "\n")); v.Excused != "" {
			break
		}
	}
	return []Violation{v}
}

// forbidden numbers the text's lines from first.
func (c *Check) forbidden(text *Text, first int) (found []Violation) {
	if c.forbid == nil || text.binary {
		return nil
	}
	counted := 0
	for start, line := range c.forbid.candidates(text) {
		if c.forbid.MatchString(line) {
			first, counted = first+strings.Count(text.s[counted:start], "\n"), start
			found = append(found, Violation{Line: first, Text: line, Excused: c.excuse(line)})
		}
	}
	return found
}
