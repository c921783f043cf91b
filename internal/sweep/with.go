package sweep

import (
	"context"
	"slices"
	"strings"

	"stet/internal/check"
	"stet/internal/git"
	"stet/internal/scope"
)

// checkWithRules reports the files that changed without those that must change with them.
func (s *sweep) checkWithRules(ctx context.Context, opts Options) (err error) {
	var names []string
	switch {
	case opts.Staged:
		names, err = s.checkout.NamesStaged(ctx)
	case opts.Base != "":
		names, err = s.checkout.NamesSince(ctx, opts.Base)
	default:
		for _, p := range s.projects {
			if p != nil && len(p.with) > 0 {
				s.Warnings = append(s.Warnings, "a rule with --with is about a change, so it was not checked; give --base REF or --staged")
				break
			}
		}
		return nil
	}
	if err != nil {
		return err
	}
	changed, named := map[*project][]string{}, []git.Version{}
	for _, name := range names {
		if p := s.projectOf(name); p != nil && len(p.with) > 0 {
			changed[p] = append(changed[p], name[len(p.prefix):])
			named = append(named, git.Version{Path: name})
		}
	}
	if len(opts.Paths) > 0 {
		named = slices.DeleteFunc(named, func(v git.Version) bool {
			return !slices.ContainsFunc(s.places, func(place string) bool {
				return place == "." || scope.Under(v.Path, place) || scope.Under(strings.ToLower(v.Path), place) && s.projectOf(v.Path).store.IgnoresCase()
			})
		})
	}
	for p, all := range changed {
		var asked []string
		for _, v := range named {
			if s.projectOf(v.Path) == p {
				asked = append(asked, v.Path[len(p.prefix):])
			}
		}
		for _, rule := range p.with {
			if name := check.FirstCovered(p.store, rule.Globs, asked); name != "" && check.ChangedAlone(p.store, rule, all) != "" {
				v := violation(rule, p.prefix+name, check.Violation{Line: 1})
				v.With = rule.With
				s.Violations = append(s.Violations, v)
			}
		}
	}
	return nil
}
