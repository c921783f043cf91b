package wiring

import (
	"regexp"
	"runtime"
	"slices"
	"strings"

	"stet/internal/plain"
)

// A guard ends a hook's shell line, so that it exits 0 where stet is missing.
// Some clients deny every tool call after any other exit, and Copilot CLI, which
// is one, also runs the hooks of Claude Code.
const (
	orTrue   = " || true"
	thenExit = "; exit 0"                  // the only one that every PowerShell reads
	keepWake = " || [ $? != 2 ] || exit 2" // the waker's, whose exit 2 is its message
	orSay    = ` || echo '{"systemMessage":"stet-hook is missing or did not start, so the rules of this project are not delivered or enforced. Install stet and put it on PATH."}'`
)

var guardPattern = regexp.MustCompile(`\s*(?:\|\| true|; exit 0|\|\| \[ \$\? != 2 \] \|\| exit 2|\|\| echo '\{"systemMessage":"[^']*"\}')(` + ownerMark + `)?$`)

func (c call) isGuarded() bool { return c.Args == nil && guardPattern.MatchString(c.Command) }

// then returns the shell line c with text at its end.
func (c call) then(text string) call {
	line, marked := strings.CutSuffix(c.Command, ownerMark)
	c.Command = line + text
	if marked {
		c.Command += ownerMark
	}
	return c
}

// inShell returns a call that has no arguments as a shell line.
func (c call) inShell() call {
	if c.Args != nil {
		c.Command, c.Args = plain.ShellWord(c.Command), nil
	}
	return c
}

func isStart(event string) bool { return strings.EqualFold(event, "SessionStart") }

// forPowerShell reports whether to write only guards that PowerShell reads. They
// suit every shell, so they are kept once they are among the hooks found.
func forPowerShell(found []hook) bool {
	return runtime.GOOS == "windows" || slices.ContainsFunc(found, func(h hook) bool {
		return isStart(h.Event) && strings.Contains(h.Command, thenExit)
	})
}

// needsArgs reports whether c runs something else in a client that drops "args"
// and gives the command to a shell, as Copilot CLI does.
func (c call) needsArgs() bool {
	return c.Args != nil && !slices.Equal(c.argv(noEnv), call{Command: c.Command}.argv(noEnv))
}
