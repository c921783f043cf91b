package field

import (
	"errors"
	"slices"
)

// HasSteps reports whether the rule is about which files change and what is run, whatever the files hold.
func (o Options) HasSteps() bool { return o.Protect || len(o.With) > 0 || o.Needs != "" }

// StepsFault says why a rule's steps could never work, and what to give instead.
func (s Set) StepsFault(globs []string) error {
	hasGlobs := len(globs) > 0
	switch {
	case s.Protect && !hasGlobs:
		return errors.New("--protect needs the files to protect, as in: stet rule TEXT --protect --globs 'gen/**'")
	case len(s.With) > 0 && !hasGlobs:
		return errors.New("--with needs the files whose change calls for another, as in: stet rule TEXT --globs 'api/**' --with docs/api.md")
	case len(s.With) > 0 && !slices.ContainsFunc(globs, func(glob string) bool { return !slices.Contains(s.With, glob) }):
		return errors.New("--with names the rule's own files, so every change would pass; name the other ones, as in: stet rule TEXT --globs 'api/**' --with docs/api.md")
	case s.Needs != "" && len(s.On) == 0:
		return errors.New("--needs takes --on, to say what must wait, as in: stet rule TEXT --needs 'make lint' --on 'git commit' (or --on stop)")
	case s.Needs == "" && slices.Contains(s.On, "stop"):
		return errors.New("--on stop takes --needs, to say what must succeed first, as in: stet rule TEXT --needs 'make test' --on stop")
	}
	return nil
}
