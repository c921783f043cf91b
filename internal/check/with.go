package check

import (
	"errors"
	"strings"

	"stet/canon"
	"stet/internal/command"
	"stet/internal/scope"
)

// FirstOf returns the first of names that globs cover, or "". No globs cover every file but stet's and git's own.
func FirstOf(store *canon.Store, globs, names []string) string {
	covered, _ := scope.Compile(store.Root(), globs, store.IgnoresCase()) // a bad glob matches nothing
	for _, name := range names {
		if inside := "/" + name; (len(globs) == 0 || covered.Match(name)) && !strings.Contains(inside, "/.stet/") && !strings.Contains(inside, "/.git/") {
			return name
		}
	}
	return ""
}

// Alone returns a changed file of a rule's, if none of the files that must change with it did.
func Alone(store *canon.Store, rule canon.Entry, changed []string) string {
	if len(rule.With) == 0 || len(rule.Globs) == 0 || FirstOf(store, rule.With, changed) != "" {
		return ""
	}
	return FirstOf(store, rule.Globs, changed)
}

// StepsFault says why the steps of a rule, as a hand edit left them, cannot work.
func StepsFault(store *canon.Store, rule canon.Entry) error {
	_, err := scope.Compile(store.Root(), rule.With, store.IgnoresCase())
	return errors.Join(err, needsFault(rule.Needs), rule.Fields().StepsFault(len(rule.Globs) > 0))
}

func needsFault(pattern string) (err error) {
	if pattern != "" {
		_, err = command.Parse(pattern)
	}
	return err
}
