package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/command"
	"stet/internal/plain"
	"stet/internal/shell"
)

// CommandExcuse returns the reason in a command's exception to a rule, or "".
func CommandExcuse(rule canon.Entry, text string) (reason string) {
	for line := range strings.SplitSeq(text, "\n") {
		if reason = (&Check{Rule: rule}).excuse(line); reason != "" {
			break
		}
	}
	return reason
}

// BrokenCommands names each of an entry's command patterns that does not parse.
func BrokenCommands(e canon.Entry) (err error) {
	for _, pattern := range slices.Concat(e.On, e.ForbidCommand) {
		_, broken := command.Parse(pattern)
		err = errors.Join(err, broken)
	}
	if slices.Contains(e.ForbidCommand, command.Stop) {
		err = errors.Join(err, errors.New("the end of a turn is not a command, and cannot be forbidden"))
	}
	return err
}

// proveCommands tries a rule's examples on its command patterns, and returns the
// rule with only the examples that are left for its other terms to prove.
func proveCommands(c canon.Fields) (canon.Fields, error) {
	var rule canon.Entry
	rule.SetFields(c)
	patterns, others := c.ForbidCommand, c
	others.On, others.ForbidCommand = nil, nil
	alone := others.Terms() == ""
	if len(patterns) == 0 && alone {
		patterns = rule.Commands()
	}
	if err := BrokenCommands(rule); err != nil || len(patterns) == 0 {
		return c, err
	}
	matches := func(example string) bool {
		effects := shell.Read(example, shell.Env{})
		return len(command.Matching(patterns, effects.Started())) > 0
	}
	switch {
	case matches(c.Good):
		return c, fmt.Errorf("the command pattern matches the good example: %s", plain.Clip(plain.Line(c.Good), 80))
	case matches(c.Bad):
		c.Bad, c.Good = "", ""
	case alone && c.Bad != "":
		return c, fmt.Errorf("the command pattern misses the bad example: %s", plain.Clip(plain.Line(c.Bad), 80))
	case alone:
		c.Good = ""
	}
	return c, nil
}

// AsCommand returns the command pattern that a forbid pattern seems to mean, or "".
func AsCommand(forbid string) string {
	words := strings.Fields(strings.NewReplacer(`\s+`, " ", `\s*`, " ", `\s`, " ", " +", " ", ".*", " ", `\b`, "", `\-`, "-", "^", "", "$", "", "(?:", "", "(", "", ")", "").Replace(forbid))
	text := strings.Join(words, " ")
	if _, err := command.Parse(text); err != nil || !shell.LooksTyped(words) {
		return ""
	}
	return text
}
