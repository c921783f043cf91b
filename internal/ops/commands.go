package ops

import (
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/check"
	"stet/internal/command"
	"stet/internal/plain"
)

// warnCommandLike catches a command that was given as a pattern for the text of files.
func (p *Project) warnCommandLike(rule canon.Entry) {
	if meant := check.AsCommand(rule.Forbid); meant != "" && len(rule.ForbidCommand) == 0 {
		p.warnf("the forbid pattern looks like a command, but only the text of files is checked against it; to deny the command, use: --forbid-command %s", plain.ShellWord(meant))
	}
}

// commandEffect says what a rule does to commands, or returns "".
func commandEffect(rule canon.Entry) string {
	var parts []string
	if len(rule.ForbidCommand) > 0 {
		verb := "denies "
		if rule.Warn {
			verb = "warns of "
		}
		parts = append(parts, verb+strings.Join(rule.ForbidCommand, " and "))
	}
	if on := rule.Commands(); len(on) > 0 {
		parts = append(parts, "comes before "+strings.Join(on, " and "))
	}
	return strings.Join(parts, ", and ")
}

// checkTriggers refuses a note's command or error text if it would never match, or nearly always.
func checkTriggers(e canon.Entry) error {
	if err := check.BrokenCommands(e); err != nil {
		return refusef("%s", plain.Line(err.Error()))
	}
	if slices.Contains(e.On, command.Stop) {
		return refusef("a note cannot come at the end of a turn; name a command, such as 'make test'")
	}
	if e.Error != "" && len(strings.TrimSpace(e.Error)) < 4 {
		return refusef("the error text is so short that most output would hold it; copy a few words that only this error has")
	}
	return nil
}

// coversTriggers reports whether a note is sent for every command and error that e names and, if e has globs, for files too.
func coversTriggers(note, e canon.Entry) bool {
	sentWithFiles := len(note.Globs) > 0 || !note.Waits() && note.Error == ""
	return subset(e.On, note.On) && (e.Error == "" || e.Error == note.Error) && (len(e.Globs) == 0 || sentWithFiles)
}
