package sweep

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"stet/canon"
	"stet/internal/check"
	"stet/internal/plain"
	"stet/internal/rulebook"
)

// A project is the checks of one canon. As in the hook, a file is checked only
// against its nearest project.
type project struct {
	prefix string // from the sweep's root; empty or ending in a slash
	checks *check.Runner
	store  *canon.Store
	with   []canon.Entry // the rules about files that change together
}

func violation(rule canon.Entry, name string, v check.Violation) Violation {
	found := Violation{Rule: cmp.Or(rule.ID, rule.Ref()), N: rule.N, Ref: rule.Ref(), Path: name, Line: v.Line, Text: strings.Clone(v.Text), Message: rule.Text, Good: rule.Good, Warn: rule.Warn}
	if v.Missing {
		found.Missing = rule.Require
	}
	return found
}

// projectOf returns a file's project, or nil. The first call for a directory
// loads the project; only later calls are safe to make in parallel.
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

// load compiles a project's checks or, if there is a draft, only that.
func (s *sweep) load(store *canon.Store, prefix string) *project {
	unsure := func(rule canon.Entry, name string, why error) {
		subject := "rule " + rule.Ref()
		if s.draft != nil && rule.N == 0 { // a draft that has no number yet
			subject = "it"
		}
		text := plain.Line(fmt.Sprintf("%s could not be checked in %s: %v", subject, Show(prefix+name), why))
		s.mu.Lock()
		defer s.mu.Unlock()
		if rule.Warn {
			s.Warnings = append(s.Warnings, text)
		} else {
			s.Errors = append(s.Errors, text)
		}
	}
	if s.draft != nil {
		var rules []canon.Entry
		if prefix == "" {
			rules = append(rules, *s.draft)
		}
		opts := check.Options{Unsure: unsure}
		if s.limit > 0 {
			opts.Deadline = s.began.Add(s.limit + time.Second) // the files that were reached are searched last
		}
		return &project{prefix: prefix, checks: check.NewRunner(store, rules, opts)}
	}
	rules, err := rulebook.Committed(store).All()
	if err != nil {
		s.failf("the rules in %s.stet were not checked: %v", prefix, err)
	}
	for _, problem := range rules.Problems {
		s.Warnings = append(s.Warnings, problem.String())
	}
	broken := func(rule canon.Entry, err error) {
		if rule.Origin != canon.FromProject {
			s.failf("%s.stet/packs/%s/RULES.md:%d: in rule %s, %v; mend it at its source, or: stet rule off %[4]s --because TEXT", prefix, rule.Origin, rule.Line, rule.Ref(), err)
			return
		}
		s.failf("%s.stet/RULES.md:%d: in rule %s, %v; see: stet doctor", prefix, rule.Line, rule.Ref(), err)
	}
	checks := check.NewRunner(store, rules.Entries, check.Options{BadGlob: broken, BadPattern: broken, Unsure: unsure})
	s.Checks += checks.CompileAll()
	p := &project{prefix: prefix, checks: checks, store: store}
	for _, rule := range rules.Entries {
		if len(rule.With) == 0 {
			continue
		}
		if err := check.StepsFault(store, rule); err != nil {
			broken(rule, err)
			continue
		}
		p.with = append(p.with, rule)
		if !rule.Enforced() { // otherwise CompileAll has counted it
			s.Checks++
		}
	}
	return p
}
