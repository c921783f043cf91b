package canon

import (
	"slices"

	"stet/internal/command"
)

// Commands returns the patterns of the commands that the entry comes with. The end of a turn is not one.
func (e Entry) Commands() []string {
	return slices.DeleteFunc(slices.Clone(e.On), func(pattern string) bool { return pattern == command.Stop })
}

// Waits reports whether the entry is sent only when a command runs, and not at the
// start of a session. A waiting rule's globs narrow where it holds. A waiting note
// is also sent with the files in its globs. A rule that checks files never waits.
func (e Entry) Waits() bool { return len(e.Commands()) > 0 && !e.Enforced() }

// programs returns the keys by which [Filter.Programs] picks the entry.
func (e *Entry) programs() []string { return command.Programs(slices.Concat(e.On, e.ForbidCommand)...) }

func (f *Filter) picksProgram(e *Entry) bool {
	return len(f.Programs) > 0 && slices.ContainsFunc(e.programs(), func(name string) bool {
		return name == command.AnyProgram || slices.Contains(f.Programs, name)
	})
}
