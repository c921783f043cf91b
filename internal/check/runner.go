package check

import (
	"errors"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"stet/canon"
	"stet/internal/markdown"
	"stet/internal/scope"
)

// A Runner holds one project's checks. It alone says which files they govern
// and what they flag there. Goroutines may share it.
type Runner struct {
	index     Index
	checks    map[int][]func() *Check // by the index's number for their scope; each compiles on first use
	unchecked func(rule *canon.Entry, name string, why error)

	searches bool // some check has an ast-grep pattern
	deadline time.Time
}

// An Index finds the scopes that cover a file.
type Index interface {
	Add(*scope.Scope) (number int)
	Covering(name string) iter.Seq[int]
}

// Options are for [NewRunner].
type Options struct {
	Index Index // nil tries each scope in turn
	// BadGlob and BadPattern, if set, are told of what does not compile, one call at a time. The rest of the rule still works.
	BadGlob, BadPattern func(rule canon.Entry, err error)
	// Unsure, if set, is told in the same way of each file that a rule could not be checked against.
	Unsure func(rule canon.Entry, name string, why error)
	// Deadline, if set, is when a check that runs ast-grep gives up.
	Deadline time.Time
}

// NewRunner takes the checks among a project's rules.
func NewRunner(store *canon.Store, rules []canon.Entry, opts Options) *Runner {
	r := &Runner{index: opts.Index, checks: map[int][]func() *Check{}, deadline: opts.Deadline}
	if r.index == nil {
		r.index = new(scopeList)
	}
	var telling sync.Mutex
	tell := func(to func(canon.Entry, error), rule *canon.Entry, err error) {
		if err != nil && to != nil {
			telling.Lock()
			defer telling.Unlock()
			to(*rule, err)
		}
	}
	r.unchecked = func(rule *canon.Entry, name string, why error) {
		if opts.Unsure != nil {
			tell(func(rule canon.Entry, why error) { opts.Unsure(rule, name, why) }, rule, why)
		}
	}
	type numbered struct {
		number int
		err    error
	}
	scopes := map[string]numbered{}
	for i := range rules {
		rule := &rules[i]
		if !rule.Enforced() {
			continue
		}
		r.searches = r.searches || rule.Pattern != ""
		globs := strings.Join(rule.Globs, "\n")
		s, known := scopes[globs]
		if !known {
			compiled, err := scope.Compile(store.Root(), rule.Globs, store.IgnoresCase())
			s = numbered{r.index.Add(compiled), err}
			scopes[globs] = s
		}
		tell(opts.BadGlob, rule, s.err)
		r.checks[s.number] = append(r.checks[s.number], sync.OnceValue(func() *Check {
			c, err := Compile(*rule)
			tell(opts.BadPattern, rule, err)
			return c
		}))
	}
	return r
}

type scopeList []*scope.Scope

func (l *scopeList) Add(s *scope.Scope) int {
	*l = append(*l, s)
	return len(*l) - 1
}

func (l *scopeList) Covering(name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, s := range *l {
			if s.Match(name) && !yield(i) {
				return
			}
		}
	}
}

// CompileAll compiles each check now, so that every broken one is told of, and returns how many there are.
func (r *Runner) CompileAll() (count int) {
	for _, checks := range r.checks {
		for _, compile := range checks {
			compile()
			count++
		}
	}
	return count
}

// covering returns the numbers of the scopes whose checks govern a file.
func (r *Runner) covering(names ...string) (numbers []int) {
	if inStetOrGit(names[0]) {
		return nil
	}
	for _, name := range names {
		for number := range r.index.Covering(name) {
			if r.checks[number] != nil && !slices.Contains(numbers, number) {
				numbers = append(numbers, number)
			}
		}
	}
	return numbers
}

// inStetOrGit reports whether a file is in a .stet or .git directory, where no check looks.
func inStetOrGit(name string) bool {
	return strings.Contains("/"+name, "/.stet/") || strings.Contains("/"+name, "/.git/")
}

// Governs reports whether any check looks at a file, given by its names from the project's root.
func (r *Runner) Governs(names ...string) bool { return len(r.covering(names...)) > 0 }

// A Change is what becomes of one file.
type Change struct {
	Names         []string // from the project's root; a link gives a file several
	Before, After *Text    // with no Before, all of After is new
	// Moved, if set, is the text of the file From, which takes this one's place.
	// The checks that already governed From compare with it, in place of Before.
	From  string
	Moved *Text
}

// nameTexts gives each of the change's texts the name of its file.
func (c Change) nameTexts() {
	c.Before.Named(c.Names[0])
	c.After.Named(c.Names[0])
	c.Moved.Named(c.From)
}

// A Breach is where one file breaks one rule.
type Breach struct {
	Check *Check
	Name  string
	Found []Violation
}

// Run returns the violations that a change adds. The blocks that stet writes have none, since they quote the rules.
func (r *Runner) Run(change Change) (breaches []Breach) {
	change.nameTexts()
	name := change.Names[0]
	scopes := r.covering(change.Names...)
	r.wantPatterns(change, scopes)
	generated := sync.OnceValue(func() func(Violation) bool { return inBlocks(name, change.After.s) })
	var before []int
	if change.Moved != nil {
		before = r.covering(change.From)
	}
	for _, number := range scopes {
		was := change.Before
		if slices.Contains(before, number) {
			was = change.Moved
		}
		for _, compiled := range r.checks[number] {
			found, why := compiled().added(was, change.After)
			if len(found) > 0 {
				found = slices.DeleteFunc(found, generated())
			}
			doubted := func(v Violation) bool { return v.unchecked != "" && v.Excused == "" }
			if i := slices.IndexFunc(found, doubted); i >= 0 {
				why = errors.New(found[i].unchecked)
				found = slices.DeleteFunc(found, doubted)
			}
			r.unchecked(&compiled().Rule, name, why)
			if len(found) > 0 {
				breaches = append(breaches, Breach{compiled(), name, found})
			}
		}
	}
	return breaches
}

// inBlocks returns a test of whether a violation is in one of stet's blocks.
// Only Markdown and other tools' rule files can have one.
func inBlocks(name, text string) func(Violation) bool {
	var lines [][2]int
	if slices.Contains([]string{".md", ".mdc", ".cursorrules", ".windsurfrules"}, path.Ext(name)) {
		blocks, _ := markdown.Blocks(text) // a damaged block counts as the person's text
		for _, b := range blocks {
			lines = append(lines, [2]int{1 + strings.Count(text[:b.Start], "\n"), 1 + strings.Count(text[:b.End], "\n")})
		}
	}
	return func(v Violation) bool {
		return !v.Missing && slices.ContainsFunc(lines, func(l [2]int) bool { return l[0] <= v.Line && v.Line <= l[1] })
	}
}
