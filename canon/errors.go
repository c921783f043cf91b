package canon

import (
	"errors"
	"fmt"
)

// Errors that callers can tell apart with [errors.Is].
var (
	// ErrNoProject reports a path with no .stet directory at or above it.
	ErrNoProject = errors.New("not in a stet project")
	// ErrNotFound reports a number or an id that names nothing.
	ErrNotFound = errors.New("not found")
	// ErrAmbiguous reports a number that a merge gave to two entries.
	ErrAmbiguous = errors.New("ambiguous")
	// ErrInvalid reports an entry, an item or a verdict that cannot be stored.
	ErrInvalid = errors.New("invalid")
	// ErrUnreadable reports a file that cannot be read, or not well enough to rewrite it.
	ErrUnreadable = errors.New("unreadable")
	// ErrWrongStatus reports an item that is not where the operation needs it,
	// such as one that someone else has just decided.
	ErrWrongStatus = errors.New("wrong status")
)

// kindError carries one of the errors above without adding its words.
type kindError struct {
	error
	kind error
}

func (e kindError) Unwrap() []error { return []error{e.error, e.kind} }

func errorf(kind error, format string, args ...any) error {
	return kindError{fmt.Errorf(format, args...), kind}
}
