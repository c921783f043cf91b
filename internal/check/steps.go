package check

import (
	"errors"
	"path"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/command"
	"stet/internal/scope"
	"stet/internal/shell"
)

// FirstCovered returns the first of names that globs cover, or "". No globs cover every file but stet's and git's own.
func FirstCovered(store *canon.Store, globs, names []string) string {
	covered, _ := scope.Compile(store.Root(), globs, store.IgnoresCase()) // a bad glob matches nothing
	for _, name := range names {
		if (len(globs) == 0 || covered.Match(name)) && !inStetOrGit(name) {
			return name
		}
	}
	return ""
}

// ChangedAlone returns one of a rule's files that changed although none of its --with files did, or "".
func ChangedAlone(store *canon.Store, rule canon.Entry, changed []string) string {
	if len(rule.With) == 0 || len(rule.Globs) == 0 || FirstCovered(store, rule.With, changed) != "" {
		return ""
	}
	return FirstCovered(store, rule.Globs, changed)
}

// StepsFault says why the steps of a rule, as a hand edit left them, cannot work.
func StepsFault(store *canon.Store, rule canon.Entry) error {
	_, err := scope.Compile(store.Root(), rule.With, store.IgnoresCase())
	return errors.Join(err, needsFault(rule), rule.Fields().StepsFault(rule.Globs))
}

// needsFault refuses a needed command that does not parse, or that the rule itself would never let run.
func needsFault(rule canon.Entry) error {
	if rule.Needs == "" {
		return nil
	}
	if _, err := command.Parse(rule.Needs); err != nil {
		return err
	}
	words := strings.Fields(rule.Needs)
	run := []shell.Call{{Program: path.Base(words[0]), Args: words[1:]}}
	if rule.Needs == command.Stop || slices.Contains(slices.Concat(rule.On, rule.ForbidCommand), rule.Needs) ||
		len(command.Matching(rule.On, run))+len(ForbiddenCalls(rule, run)) > 0 {
		return errors.New("--needs names a command that could never run first; give one that is neither waiting nor forbidden, as in: stet rule TEXT --needs 'make lint' --on 'git commit'")
	}
	return nil
}
