package wiring

import (
	"regexp"
	"runtime"
	"slices"
	"strings"

	"stet/internal/plain"
)

// An exit suffix ends a hook's shell line, so that it exits 0 where stet is missing.
// Some clients deny every tool call after any other exit, and Copilot CLI, which
// is one, also runs the hooks of Claude Code.
//
// A committed line must suit sh and Windows PowerShell 5.1, which cannot parse "||".
// So what is for sh alone is text for eval, and PowerShell exits before that
// runs, on reaching [powerShellExit].
// No line suits cmd.exe, which Codex uses only where it finds no PowerShell.
const (
	exitZero             = "; exit 0"
	exitZeroUnlessWaking = `; eval 'test $? != 2 || exit 2' ` + powerShellExit // for the waker, which exits 2 to wake the session
	exitZeroWithWarning  = `; eval 'test $? = 0 || echo "{\"systemMessage\":\"` + notStarted + `\"}"' ` + powerShellExit

	// powerShellExit ends PowerShell with the hook's status, or with 0 if it is missing. In sh it expands to nothing, and keeps $?.
	powerShellExit = "$(exit $LASTEXITCODE)"
	notStarted     = "stet-hook is missing or did not start, so the rules of this project are not delivered or enforced. Install stet and put it on PATH."

	// shSuffixes matches those that earlier versions wrote, for sh alone.
	shSuffixes = `\|\| true|\|\| \[ \$\? != 2 \] \|\| exit 2|\|\| echo '\{"systemMessage":"[^']*"\}'`
)

var (
	exitSuffixPattern = regexp.MustCompile(`\s*(?:` + exitZero + `|; eval 'test \$\? [^']*' ` + regexp.QuoteMeta(powerShellExit) + `|` + shSuffixes + `)(` + ownerMark + `)?$`)
	shSuffixPattern   = regexp.MustCompile(shSuffixes)
)

func (c call) hasExitSuffix() bool { return c.Args == nil && exitSuffixPattern.MatchString(c.Command) }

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

// checkPowerShell reports, on Windows, a hook that only sh can start.
func (s *Status) checkPowerShell(hooks []hook) {
	if runtime.GOOS != "windows" {
		return
	}
	for _, h := range hooks {
		switch where := "the " + h.Event + " hook in " + h.doc.name; {
		case h.Args != nil:
		case shSuffixPattern.MatchString(h.Command):
			s.fail(s.rewire(), `%s has "||", which Windows PowerShell cannot read`, where)
			return
		case strings.HasPrefix(h.Command, portableHook.Command):
			s.warn("put stet on PATH, then run: stet claude remove --project, and: stet claude --project",
				"%s is started through a variable, which works in Git Bash and not in PowerShell", where)
			return
		}
	}
}

// needsArgs reports whether c runs something else in a client that drops "args"
// and gives the command to a shell, as Copilot CLI does.
func (c call) needsArgs() bool {
	return c.Args != nil && !slices.Equal(c.argv(noEnv), call{Command: c.Command}.argv(noEnv))
}
