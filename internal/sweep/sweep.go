// Package sweep runs the rules' checks over a project's files, or over what
// git says has changed in them.
//
// Start with [Run]. Whatever could not be checked is returned as an error or
// listed in the report's Errors, so it is never taken for a pass. This is the
// work of "stet check".
package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"stet/canon"
	"stet/internal/check"
	"stet/internal/git"
	"stet/internal/plain"
)

// Options say what to check. With none, that is every line of every file.
type Options struct {
	Paths  []string // from the working directory
	Base   string   // only what was added since the merge base with this
	Staged bool     // only what the index adds to HEAD, and to the commits being merged or picked
	// PreCommit says that the pre-commit framework named the paths, and that its mode decides what is checked.
	PreCommit bool

	Draft *canon.Entry // a rule of the root's project to check in place of all others
	// Unstarted tries the draft in a root that has no project yet.
	Unstarted bool
	Limit     time.Duration // if set, the files that are not reached in this time are left out
}

// A Violation is one place that breaks a rule. A file that lacks a required
// pattern is reported at line 1. JSON loses the bytes of a path that are not
// UTF-8; the text and SARIF formats keep them.
type Violation struct {
	Rule    string   `json:"rule"` // the id
	N       int      `json:"n"`
	Path    string   `json:"path"` // from the root
	Line    int      `json:"line"`
	Text    string   `json:"text"`              // of the line
	Message string   `json:"message"`           // the rule's words
	Missing string   `json:"missing,omitempty"` // the required pattern that the file lacks
	Good    string   `json:"good,omitempty"`
	Warn    bool     `json:"warn,omitempty"` // the rule only warns
	Ref     string   `json:"-"`              // what people call the rule
	With    []string `json:"with,omitempty"` // the files of which one had to change too
}

// A Report is what a run found. Its JSON is that of "stet check --json".
type Report struct {
	Violations []Violation `json:"violations"`
	Files      int         `json:"files"` // text files that some check covers
	Checks     int         `json:"checks"`
	Exceptions int         `json:"exceptions"`
	Errors     []string    `json:"errors"` // what could not be checked
	Warnings   []string    `json:"-"`
	Partial    bool        `json:"-"` // the limit was reached

	prefix string // from the top of the git checkout to the root
}

// Passed reports whether everything was checked, and nothing found but warnings.
func (r *Report) Passed() bool { return len(r.Violations)+len(r.Errors) == r.warningCount() }

// warningCount counts the violations that are only warnings.
func (r *Report) warningCount() (count int) {
	for _, v := range r.Violations {
		if v.Warn {
			count++
		}
	}
	return count
}

// A sweep is the state of one [Run].
type sweep struct {
	Report
	root     string
	draft    *canon.Entry
	limit    time.Duration
	began    time.Time
	checkout *git.Dir            // nil without git
	projects map[string]*project // by directory; nil for one in no project
	places   []string            // the paths that were named, from the root
	mu       sync.Mutex          // guards Report and the waiting files while files are read

	// The files that wait for ast-grep, which is started once for them all.
	waiting []git.Version
	changes []check.Change
}

// Run checks the files under root, each against the rules of its nearest project.
func Run(ctx context.Context, root string, opts Options) (*Report, error) {
	s := &sweep{root: root, draft: opts.Draft, limit: opts.Limit, began: time.Now(), projects: map[string]*project{}, Report: Report{Violations: []Violation{}, Errors: []string{}}}
	opts, warning, err := forPreCommit(ctx, opts)
	if err != nil {
		return nil, err
	} else if warning != "" {
		s.Warnings = append(s.Warnings, warning)
	}
	versions, err := s.selectFiles(ctx, opts)
	if err != nil {
		return nil, err
	}
	if err := s.checkWithRules(ctx, opts); err != nil {
		return nil, err
	}
	loaded := len(s.Warnings) // later ones come from several goroutines, and are sorted below
	const batch = 1000        // bounds the blobs in memory
	for some := range slices.Chunk(versions, batch) {
		if err := s.checkBatch(ctx, some); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(s.Violations, func(a, b Violation) int { return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, a.N-b.N) })
	slices.Sort(s.Errors)
	slices.Sort(s.Warnings[min(len(s.Warnings), loaded):])
	s.Partial = s.outOfTime()
	return &s.Report, ctx.Err()
}

// checkBatch checks files on every core, and then runs ast-grep once for those that need it.
func (s *sweep) checkBatch(ctx context.Context, versions []git.Version) error {
	var blobs map[string]string
	if s.checkout != nil {
		var err error
		if blobs, err = s.checkout.Blobs(ctx, versions); err != nil {
			return err
		}
	}
	var next atomic.Int64
	var wg sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		wg.Go(func() {
			for i := next.Add(1); i <= int64(len(versions)) && ctx.Err() == nil && !s.outOfTime(); i = next.Add(1) {
				s.examine(versions[i-1], blobs)
			}
		})
	}
	wg.Wait()
	check.SearchTogether(s.changes)
	for i, v := range s.waiting {
		s.runChecks(v, s.changes[i], blobs)
	}
	s.waiting, s.changes = nil, nil
	return nil
}

// outOfTime reports whether the time limit has passed.
func (s *sweep) outOfTime() bool { return s.limit > 0 && time.Since(s.began) > s.limit }

// failf records something that could not be checked.
func (s *sweep) failf(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Errors = append(s.Errors, plain.Line(fmt.Sprintf(format, args...)))
}

// examine reads a file and checks it, or leaves it waiting for ast-grep.
func (s *sweep) examine(v git.Version, blobs map[string]string) {
	data, regular := blobs[v.Blob], true
	if v.Blob == "" {
		var err error
		if data, regular, err = read(filepath.Join(s.root, v.Path)); err != nil {
			s.failf("cannot read %s: %v", Show(v.Path), cmp.Or(errors.Unwrap(err), err))
			return
		}
	}
	if !regular || v.OldPath == v.Path && blobs[v.OldBlob] == data {
		return
	}
	after := check.NewText(data)
	if after.Binary() {
		return
	} else if len(data) > check.MaxFileBytes {
		s.failf("%s is over %d MB, too large to check; leave it out of the rules' globs with a !", Show(v.Path), check.MaxFileBytes>>20)
		return
	}
	p := s.projectOf(v.Path)
	change := check.Change{Names: []string{v.Path[len(p.prefix):]}, After: after}
	if v.OldBlob != "" && s.projectOf(v.OldPath) == p {
		change.From = v.OldPath[len(p.prefix):]
		change.Moved = check.NewText(blobs[v.OldBlob])
	}
	if !p.checks.NeedsSearch(change) {
		s.runChecks(v, change, blobs)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting = append(s.waiting, v)
	s.changes = append(s.changes, change)
}

// runChecks adds a file's violations to the report.
func (s *sweep) runChecks(v git.Version, change check.Change, blobs map[string]string) {
	p, after := s.projectOf(v.Path), change.After
	var found []Violation
	excused := 0
	for _, b := range p.checks.Run(change) {
		for _, added := range withoutIncoming(b, after, v.Incoming, blobs) {
			if added.Excused != "" {
				excused++
			} else {
				found = append(found, violation(b.Check.Rule, v.Path, added))
			}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Files++
	s.Exceptions += excused
	s.Violations = append(s.Violations, found...)
}

// withoutIncoming drops the violations that come with a commit being merged or picked.
func withoutIncoming(b check.Breach, after *check.Text, incoming []git.Incoming, blobs map[string]string) []check.Violation {
	added, c := b.Found, b.Check
	for _, in := range incoming {
		if len(added) == 0 {
			break
		}
		theirs := check.NewText(blobs[in.Blob]).Named(b.Name)
		var base *check.Text
		if in.BaseBlob != "" {
			base = check.NewText(blobs[in.BaseBlob]).Named(b.Name)
		}
		// Both sides may have added the same line, and then neither alone has them all.
		added = check.Without(added, c.Added(base, theirs), check.Violation.Key)
		theyHave := check.Without(slices.Clone(added), c.Added(theirs, after), check.Violation.Key)
		added = check.Without(added, theyHave, check.Violation.Key)
	}
	return added
}

// read returns a regular file, up to a byte more than can be checked. One that is gone is no error.
func read(name string) (data string, regular bool, err error) {
	info, err := os.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return "", false, nil
	} else if err != nil || !info.Mode().IsRegular() {
		return "", false, err
	}
	f, err := os.Open(name)
	if err != nil {
		return "", false, err
	}
	defer f.Close()
	buf := make([]byte, min(info.Size(), check.MaxFileBytes+1))
	_, err = io.ReadFull(f, buf)
	return string(buf), true, err
}
