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

// ForbiddenCalls returns those of a command's calls that break a rule. One is exempt if
// the rule's Unless matches it or a wrapper around it, as "uv run" is around pytest.
func ForbiddenCalls(rule canon.Entry, calls []shell.Call) []shell.Call {
	found := command.Matching(rule.ForbidCommand, calls)
	if len(found) == 0 {
		return nil
	}
	unless, _ := compile("unless", rule.Unless) // a broken one exempts nothing
	words := func(c shell.Call) string { return strings.Join(append([]string{c.Program}, c.Args...), " ") }
	return slices.DeleteFunc(found, func(call shell.Call) bool {
		return unless != nil && slices.ContainsFunc(calls, func(outer shell.Call) bool {
			return strings.HasSuffix(words(outer), words(call)) && unless.MatchString(words(outer))
		})
	})
}

// CommandExcuse returns the reason in a command's exception to a rule, or "".
func CommandExcuse(rule canon.Entry, text string) string {
	for line := range strings.SplitSeq(text, "\n") {
		if reason := (&Check{Rule: rule}).excuse(line); reason != "" {
			return reason
		}
	}
	return ""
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

// proveCommands tries a rule's examples on its command patterns. It returns the
// fields without the examples that were about commands; the rest are about files.
func proveCommands(c canon.Fields) (canon.Fields, error) {
	var rule canon.Entry
	rule.SetFields(c)
	if err := BrokenCommands(rule); err != nil {
		return c, err
	}
	if c.Terms() == (canon.Fields{Options: canon.Options{On: c.On}}).Terms() {
		rule.ForbidCommand = rule.Commands() // with only --on, the bad example is a command that the rule comes before
	}
	if len(rule.ForbidCommand) == 0 {
		return c, nil
	}
	onlyCommands := !rule.Enforced()
	matches := func(example string) bool {
		effects := shell.Read(example, shell.Env{})
		return len(ForbiddenCalls(rule, effects.Started())) > 0
	}
	switch {
	case matches(c.Good):
		return c, fmt.Errorf("the command pattern matches the good example: %s", plain.Clip(plain.Line(c.Good), 80))
	case matches(c.Bad):
		c.Bad, c.Good = "", ""
	case onlyCommands && c.Bad != "":
		return c, fmt.Errorf("the command pattern misses the bad example: %s", plain.Clip(plain.Line(c.Bad), 80))
	case onlyCommands:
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
