// Package check finds where text breaks a rule's patterns. The hook, the
// judge and "stet check" all use it, so they agree.
//
// Start with [NewRunner], then [Runner.Run]. A forbidden pattern is matched
// against one line at a time, and a required one against the whole file. Each
// kind of check is a matcher, which [Compile] makes from the rule's fields.
package check

import (
	"cmp"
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
	Rule               canon.Entry
	forbid, require    *pattern
	unless, unlessFile *pattern
	structure          *structure
	matchers           []matcher
	allowances         []allowance
	example            string // the file name under which examples are read
}

// A matcher finds one kind of violation.
type matcher interface {
	// added returns the violations in after that before does not have. Before may be nil.
	// An error says why it could not tell. Each text has its file's name, but an example has none.
	added(before, after *Text) ([]Violation, error)
}

// A Violation is one place that breaks a rule.
type Violation struct {
	Line    int    // from 1; for a missing pattern, 1
	Text    string // the line, without its line end; empty for a missing pattern
	Missing bool   // the file lacks the required pattern
	// Excused is the reason in an exception that names the rule. Such a violation is allowed.
	Excused string
	// Approved says that the exception is one of the rule's own, so a person has agreed to it.
	Approved bool
	unsure   string // why it may be no violation
	code     string // all that an ast-grep pattern matched, without its spaces
}

// Key is the same for a violation that has only moved or been indented.
func (v Violation) Key() string {
	if v.Missing {
		return "\n" + v.Excused
	}
	return cmp.Or(v.code, strings.TrimSpace(v.Text))
}

// Compile returns a rule's check. A pattern that is broken is left out and
// named in the error; the other one still works.
func Compile(rule canon.Entry) (*Check, error) {
	forbid, errF := compile("forbid", rule.Forbid)
	require, errR := compile("require", rule.Require)
	unless, errU := compile("unless", rule.Unless)
	unlessFile, errW := compile("unless-file", rule.UnlessFile)
	allowances, errA := parseAllowances(rule.Allow)
	c := &Check{Rule: rule, forbid: forbid, require: require, unless: unless, unlessFile: unlessFile, allowances: allowances}
	if errU != nil || errW != nil { // without its exemptions, the check would stop too much
		return c, errors.Join(errF, errR, errU, errW)
	}
	if require != nil {
		c.matchers = append(c.matchers, required{require, c.excuse})
	}
	if lines := (forbidden{forbid, unless, c.excuse}); forbid != nil && rule.In != "" {
		c.matchers = append(c.matchers, newPlaced(lines, rule.In))
	} else if forbid != nil {
		c.matchers = append(c.matchers, lines)
	}
	return c, errors.Join(errF, errR, errA, c.addStructure())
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
func (c *Check) Find(text *Text) []Violation { return c.Added(nil, text) }

// Added returns the violations in after that before does not have. A nil before
// is a new file. A line that only moved is not new, and one that was rewritten is.
func (c *Check) Added(before, after *Text) []Violation {
	found, _ := c.added(before, after)
	return found
}

// added also says why there may be more.
func (c *Check) added(before, after *Text) (found []Violation, unsure error) {
	if after.binary || c.unlessFile.foundIn(after) {
		return nil, nil
	} else if before != nil && c.unlessFile.foundIn(before) {
		before = nil // the file has lost its exemption
	}
	for _, m := range c.matchers {
		more, err := m.added(before, after)
		found, unsure = append(found, more...), cmp.Or(unsure, err)
	}
	found = slices.DeleteFunc(found, func(v Violation) bool { return !v.Missing && c.unless.matches(v.Text) })
	c.approve(after.name, found)
	return found, unsure
}

func (p *pattern) matches(line string) bool { return p != nil && p.MatchString(line) }

func (p *pattern) foundIn(text *Text) bool {
	return p != nil && p.mayMatch(text) && p.MatchString(text.s)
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

// required matches a file that lacks a pattern.
type required struct {
	*pattern
	excuse func(line string) string
}

func (m required) added(before, after *Text) ([]Violation, error) {
	found := m.find(after)
	if len(found) > 0 && before != nil {
		// Taking an exception away breaks the rule; a file that never kept it is an old violation.
		if old := m.find(before); len(old) > 0 && old[0].Excused == found[0].Excused {
			return nil, nil
		}
	}
	return found, nil
}

func (m required) find(text *Text) []Violation {
	if text.binary || m.foundIn(text) {
		return nil
	}
	v := Violation{Line: 1, Missing: true}
	for line := range strings.Lines(text.s) {
		if v.Excused = m.excuse(strings.TrimSuffix(line, "\n")); v.Excused != "" {
			break
		}
	}
	return []Violation{v}
}

// forbidden matches each line that holds a pattern.
type forbidden struct {
	*pattern
	unless *pattern
	excuse func(line string) string
}

func (m forbidden) added(before, after *Text) ([]Violation, error) {
	if before == nil {
		return after.inFile(m.find(after, 1)), nil
	}
	was, is, first := after.changedFrom(before)
	found := after.inFile(m.find(is, first))
	if len(found) == 0 {
		return nil, nil
	}
	return Without(found, m.find(was, first), Violation.Key), nil
}

// find numbers the text's lines from first.
func (m forbidden) find(text *Text, first int) []Violation {
	return m.findWhere(text, first, func(_ int, line string) bool { return m.MatchString(line) })
}

// findWhere puts each line that could match to a test, with its offset.
func (m forbidden) findWhere(text *Text, first int, breaks func(start int, line string) bool) (found []Violation) {
	counted := 0
	for start, line := range m.candidates(text) {
		if breaks(start, line) && !m.unless.matches(line) {
			first, counted = first+strings.Count(text.s[counted:start], "\n"), start
			found = append(found, Violation{Line: first, Text: line, Excused: m.excuse(line)})
		}
	}
	return found
}
