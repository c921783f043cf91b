package canon

import "fmt"

// A Problem is something in a canon file that a person should look at.
type Problem struct {
	File    string
	Line    int
	Message string
	Kind    ProblemKind
	ID      string // of the entry, if the problem is with one
}

func (p Problem) String() string { return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message) }

// A ProblemKind says what is wrong. Programs go by it, since messages get reworded.
type ProblemKind string

// The kinds of problem in a [Listing].
const (
	UnreadEntry    ProblemKind = "unread-entry"    // text that looks like an entry, and is not read as one
	UnreadScope    ProblemKind = "unread-scope"    // the same, for globs
	UnreadField    ProblemKind = "unread-field"    // the same, for a check or an anchor
	StillApplies   ProblemKind = "still-applies"   // an entry that someone tried to switch off
	RewrittenGlobs ProblemKind = "rewritten-globs" // a formatter changed them, and they are read as they probably were
	BadGlob        ProblemKind = "bad-glob"
	StrayLine      ProblemKind = "stray-line" // one of stet's lines that belongs to no entry
	TwoVersions    ProblemKind = "two-versions"
	NewerFormat    ProblemKind = "newer-format"
)

// The kinds of problem that [Store.Untidy] finds.
const (
	ConflictMarkers ProblemKind = "conflict-markers"
	SharedNumber    ProblemKind = "shared-number"
	MergeLeftovers  ProblemKind = "merge-leftovers"
)

// report records a problem at a line.
func (d *document) report(kind ProblemKind, lineIndex int, format string, args ...any) {
	d.lines[lineIndex].reported = true
	d.problems = append(d.problems, Problem{File: d.kind.displayName(), Line: d.lines[lineIndex].number, Message: fmt.Sprintf(format, args...), Kind: kind})
}

// reportOf is report for an entry, whose name opens the message.
func (d *document) reportOf(g *group, kind ProblemKind, lineIndex int, format string, args ...any) {
	d.report(kind, lineIndex, "%s %s %s", d.kind, g.ref(), fmt.Sprintf(format, args...))
	d.problems[len(d.problems)-1].ID = g.id
}
