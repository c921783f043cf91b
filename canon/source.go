package canon

import "path/filepath"

// The origins of a rule, other than a pack's name.
const (
	FromProject = "project"
	FromUser    = "user"
)

// PersonalPrefix stands before the number or id of a personal rule, as in "me:3".
const PersonalPrefix = "me:"

// qualifier returns what goes before a number or an id to say whose rule it is.
func qualifier(origin string) string {
	switch origin {
	case "", FromProject:
		return ""
	case FromUser:
		return PersonalPrefix
	}
	return origin + ":"
}

// Source returns a store for another RULES.md, in dir, whose rules hold in this
// project. Its index and its lock go in state. With no origin, its rules count as the project's own.
func (s *Store) Source(origin, dir, state string) *Store {
	source := &Store{root: s.root, dir: dir, state: state, origin: origin}
	source.caseOnce.Do(func() { source.ignoresCase = s.IgnoresCase() })
	return source
}

// displayName is the name of one of the store's files in messages.
func (s *Store) displayName(kind Kind) string {
	switch s.origin {
	case "":
		return kind.displayName()
	case FromUser:
		return s.File(kind)
	}
	name, _ := filepath.Rel(filepath.Dir(filepath.Dir(filepath.Dir(s.dir))), s.File(kind))
	return filepath.ToSlash(name)
}
