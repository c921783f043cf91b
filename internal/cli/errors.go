package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"stet/canon"
	"stet/internal/ops"
	"stet/internal/safefile"
)

// A usageError is a command line that makes no sense. It exits 2.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

type hintError struct {
	error
	hint string
}

func (e hintError) Unwrap() error { return e.error }

// withHint adds the next step to an error. It returns nil for nil.
func withHint(err error, format string, args ...any) error {
	if err == nil {
		return nil
	}
	return hintError{err, fmt.Sprintf(format, args...)}
}

// An exitStatus ends a command that has already said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// report prints a command's error with its hint, and returns the exit status.
func (c *console) report(err error, command string) int {
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	for line := range strings.Lines(err.Error()) {
		c.warnf("%s", strings.TrimSuffix(line, "\n"))
	}
	_, isUsage := errors.AsType[usageError](err)
	switch hinted, ok := errors.AsType[hintError](err); {
	case ok:
		c.hintf("%s", hinted.hint)
	case isUsage, errors.Is(err, canon.ErrInvalid):
		c.hintf("see: stet help %s", command)
	case errors.Is(err, canon.ErrNoProject):
		c.hintf("%s", ops.NoProjectHint("."))
	case errors.Is(err, safefile.ErrBusy):
		c.hintf("run the command again")
	}
	if isUsage {
		return 2
	}
	return 1
}
