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
	Approved  bool
	unchecked string // why stet cannot tell whether it is a violation
	code      string // all that an ast-grep pattern matched, without its spaces
}

// Key is the same for a violation that has only moved or been indented.
func (v Violation) Key() string {
	if v.Missing {
		return "\n" + v.Excused
	}
	return cmp.Or(v.code, strings.TrimSpace(v.Text))
}

// Compile returns a rule's check. A pattern that is broken is left out and
// named in the error; the others still work.
func Compile(rule canon.Entry) (*Check, error) {
	forbid, errForbid := compile("forbid", rule.Forbid)
	require, errRequire := compile("require", rule.Require)
	unless, errUnless := compile("unless", rule.Unless)
	unlessFile, errUnlessFile := compile("unless-file", rule.UnlessFile)
	allowances, errAllow := parseAllowances(rule.Allow)
	c := &Check{Rule: rule, forbid: forbid, require: require, unless: unless, unlessFile: unlessFile, allowances: allowances}
	if errUnless != nil || errUnlessFile != nil { // without its exemptions, the check would stop too much
		return c, errors.Join(errForbid, errRequire, errUnless, errUnlessFile)
	}
	if require != nil {
		c.matchers = append(c.matchers, required{require, c.excuse})
	}
	lines := forbidden{forbid, unless, c.excuse}
	if forbid != nil && rule.In != "" {
		c.matchers = append(c.matchers, newForbiddenIn(lines, rule.In))
	} else if forbid != nil {
		c.matchers = append(c.matchers, lines)
	}
	errPattern := c.addStructure()
	return c, errors.Join(errForbid, errRequire, errAllow, errPattern)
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

// added is [Check.Added], and also says why part of the text could not be checked.
func (c *Check) added(before, after *Text) (found []Violation, unchecked error) {
	if after.binary || c.unlessFile.foundIn(after) {
		return nil, nil
	} else if before != nil && c.unlessFile.foundIn(before) {
		before = nil // the file has lost its exemption
	}
	for _, m := range c.matchers {
		more, err := m.added(before, after)
		found = append(found, more...)
		unchecked = cmp.Or(unchecked, err)
	}
	found = slices.DeleteFunc(found, func(v Violation) bool { return !v.Missing && c.unless.matches(v.Text) })
	c.approve(after.name, found)
	return found, unchecked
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
