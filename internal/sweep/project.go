package sweep

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strings"

	"stet/canon"
	"stet/internal/check"
	"stet/internal/rulebook"
	"stet/internal/scope"
)

// A project is the checks of one canon. As at the write, a file answers only to the nearest.
type project struct {
	prefix string // from the sweep's root; empty or ending in a slash
	checks []scoped
}

type scoped struct {
	*check.Check
	scope *scope.Scope
}

func (p *project) covers(c scoped, name string) bool { return c.scope.Match(name[len(p.prefix):]) }

func (c scoped) violation(name string, v check.Violation) Violation {
	rule := c.Rule
	found := Violation{Rule: cmp.Or(rule.ID, rule.Ref()), N: rule.N, Ref: rule.Ref(), Path: name, Line: v.Line, Text: strings.Clone(v.Text), Message: rule.Text, Good: rule.Good}
	if v.Missing {
		found.Missing = rule.Require
	}
	return found
}

// projectOf loads a file's project the first time, and after that only reads.
func (s *sweep) projectOf(name string) *project { return s.projectIn(path.Dir(name)) }

func (s *sweep) projectIn(dir string) *project {
	p, known := s.projects[dir]
	if known {
		return p
	}
	abs := filepath.Join(s.root, dir)
	if info, err := os.Stat(filepath.Join(abs, ".stet")); dir != "." && (err != nil || !info.IsDir()) {
		p = s.projectIn(path.Dir(dir))
	} else if store, err := canon.Open(abs); err == nil {
		p = s.load(store, strings.TrimPrefix(dir+"/", "./"))
	}
	s.projects[dir] = p
	return p
}

func (s *sweep) load(store *canon.Store, prefix string) *project {
	p := &project{prefix: prefix}
	rules, err := rulebook.Open(store).All()
	if err != nil {
		s.failf("the rules in %s.stet were not checked: %v", prefix, err)
	}
	for _, problem := range rules.Problems {
		s.Warnings = append(s.Warnings, problem.String())
	}
	for _, rule := range rules.Entries {
		if !rule.Enforced() {
			continue
		}
		c, badPattern := check.Compile(rule)
		covered, badGlob := scope.Compile(store.Root(), rule.Globs, store.IgnoresCase())
		for _, err := range []error{badPattern, badGlob} {
			if err != nil {
				s.failf("%s.stet/RULES.md:%d: in rule %s, %v; see: stet doctor", prefix, rule.Line, rule.Ref(), err)
			}
		}
		p.checks = append(p.checks, scoped{c, covered})
	}
	s.Checks += len(p.checks)
	return p
}
