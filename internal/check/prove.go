package check

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"

	"stet/canon"
	"stet/internal/plain"
)

// Prove compiles a check that is about to be stored. It refuses a pattern that
// could not tell good text from bad, and one that its examples contradict.
// The globs, if known, tell the examples' language.
func Prove(c canon.Fields, globs ...string) (*Check, error) {
	c, err := proveCommands(c)
	if err != nil {
		return nil, err
	}
	rule := canon.Entry{Globs: globs}
	rule.SetFields(c)
	if !rule.Enforced() && c.Bad+c.Good != "" {
		return nil, errors.New("an example needs a pattern to prove: give --forbid, --require, --pattern or --forbid-command")
	}
	if err := c.Idle(); err != nil {
		return nil, err
	}
	if err := needsFault(rule); err != nil {
		return nil, err
	}
	compiled, err := Compile(rule)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(compiled.forbid.checkSelective("forbid"), compiled.require.checkSelective("require"),
		compiled.unless.checkSelective("unless"), compiled.unlessFile.checkSelective("unless-file")); err != nil {
		return nil, err
	}
	if tree, err := syntax.Parse(c.Forbid, syntax.Perl); err == nil && needsLineEnd(tree) {
		return nil, errors.New("the forbid pattern needs a line end, but it is matched against one line at a time; use $ for the end of a line")
	}
	compiled.ChooseExampleLanguage([]string{c.Bad}, c.Good)
	if err := compiled.structure.prove(c.Bad, c.Good); err != nil {
		return nil, err
	}
	if c.Bad != "" && len(compiled.FindInExample(c.Bad)) == 0 {
		return nil, fmt.Errorf("the check misses the bad example: %s", plain.Clip(plain.Line(c.Bad), 80))
	}
	if found := compiled.FindInExample(c.Good); c.Good != "" && len(found) > 0 {
		return nil, fmt.Errorf("the check flags the good example: %s", found[0].Brief())
	}
	return compiled, nil
}

// FindInExample returns the violations in a text that no exception excuses.
func (c *Check) FindInExample(text string) []Violation {
	return slices.DeleteFunc(c.Find(NewText(text).Named(c.example)), func(v Violation) bool { return v.Excused != "" })
}

// Brief says in a few words what was flagged.
func (v Violation) Brief() string {
	if v.Missing {
		return "it lacks the required pattern"
	}
	return plain.Clip(plain.Line(v.Text), 80)
}

// checkSelective refuses a pattern that matches an empty line, or any line at all.
func (p *pattern) checkSelective(name string) error {
	switch {
	case p == nil:
	case p.MatchString(""):
		return fmt.Errorf("the %s pattern matches an empty line; make it match some text", name)
	case !slices.ContainsFunc([]string{"x", "Q", "7", "});", "the quick fox"}, func(line string) bool { return !p.MatchString(line) }):
		return fmt.Errorf("the %s pattern matches everything; make it narrower", name)
	}
	return nil
}

// needsLineEnd reports whether every match of re holds a line feed.
func needsLineEnd(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral:
		return slices.Contains(re.Rune, '\n')
	case syntax.OpCharClass:
		return slices.Equal(re.Rune, []rune("\n\n")) || slices.Equal(re.Rune, []rune("\n\n\r\r"))
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		return slices.ContainsFunc(re.Sub, needsLineEnd)
	case syntax.OpRepeat:
		return re.Min > 0 && needsLineEnd(re.Sub[0])
	case syntax.OpAlternate:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !needsLineEnd(sub) })
	}
	return false
}
