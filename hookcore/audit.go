package hookcore

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"stet/canon"
	"stet/internal/check"
	"stet/internal/files"
	"stet/internal/git"
	"stet/internal/safefile"
	"stet/internal/session"
)

// An auditor finds the violations that a watched call added. Beforehand it records
// the violations of the files that git has no copy of. Afterwards it reads the
// files that changed, and asks git for the old text of those that break a rule.
type auditor struct {
	*watcher
	p      *project
	checks *check.Runner // see load
	digest string        // of the checks; a memo made under other checks is not used
}

// auditorOf widens an area to all that checks may govern. It returns nil for a project with no checks.
func (r *watcher) auditorOf(p *project, area *files.Area) *auditor {
	outline, err := p.book.CheckOutline()
	p.report(canon.Rule, canon.Listing{Problems: outline.Problems}, err)
	if outline.Digest == "" {
		return nil
	}
	for _, place := range outline.Places {
		area.Add(place.Scope(p.IgnoresCase()))
	}
	return &auditor{watcher: r, p: p, digest: outline.Digest}
}

// load readies the checks of these files, in place of any others.
func (a *auditor) load(names []string) {
	const maxLookups = 50 // for more files, it is quicker to load every check
	filter := canon.Filter{Checks: true}
	if len(names) <= maxLookups {
		filter = canon.Filter{Names: names, UnscopedChecks: true}
	}
	rules, _ := a.p.rules(filter)
	a.checks = a.p.runner(rules, files.NewArea(a.p.Root(), a.p.IgnoresCase()), a.began.Add((readTime+gitTime)/2))
}

// find returns the violations in a file's text, and whether those are all.
func (a *auditor) find(name, data string) (breaches []check.Breach, ok bool) {
	text := check.NewText(data)
	breaches = a.checks.Run(check.Change{Names: []string{name}, After: text})
	return breaches, !text.Unfinished()
}

// read returns the violations in a file on disk. ok is false if the file may be
// text and cannot be read whole.
func (a *auditor) read(name string) (breaches []check.Breach, ok bool) {
	path := filepath.Join(a.p.Root(), name)
	data, err := safefile.Read(path, check.MaxFileBytes)
	switch {
	case err == nil:
		return a.find(name, string(data))
	case errors.Is(err, safefile.ErrTooLarge):
		return nil, isBinary(path)
	}
	return nil, !errors.Is(err, fs.ErrPermission) // or else it is gone, or no regular file
}

func isBinary(path string) bool {
	f, _, err := safefile.Open(path, math.MaxInt64)
	if err != nil {
		return false
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, 8<<10))
	return check.NewText(string(start)).Binary()
}

func violationKey(c *check.Check, v check.Violation) string {
	return session.Digest(c.Rule.ID + v.Key())
}

// violationKeys lists the keys of a file's violations, for its [files.File.Memo].
// The list starts with a space, since an empty one means that the file was not read.
func violationKeys(breaches []check.Breach) string {
	var keys strings.Builder
	keys.WriteByte(' ')
	for _, b := range breaches {
		for _, v := range b.Found {
			keys.WriteString(violationKey(b.Check, v) + " ")
		}
	}
	return keys.String()
}

// recordViolations sets the memo of each listed file that git has no copy of, and reports
// whether it had the time. It reads only those that have changed since the last audit.
func (a *auditor) recordViolations(state files.Snapshot) (complete bool) {
	last := sync.OnceValue(func() files.Snapshot {
		if data, ok := strings.CutPrefix(session.LastAudit(a.p.StateDir(), a.p.Root()), a.digest+"\n"); ok {
			return files.Decode(data)
		}
		return files.Snapshot{}
	})
	var unread []*files.File
	var names []string
	for i := range state.Files {
		f := &state.Files[i]
		if f.Blob != "" || f.Stamp == "" {
			continue
		}
		if old, _ := last().Find(f.Name); old.Same(*f) && old.Memo != "" {
			f.Memo = old.Memo
		} else {
			unread = append(unread, f)
			names = append(names, f.Name)
		}
	}
	if len(unread) == 0 {
		return true
	}
	a.load(names)
	governed := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !a.checks.Governs(name) })
	var ignored map[string]bool
	if len(governed) > 50 { // they may be a build's output
		ignored = git.Ignored(a.p.Root(), governed, a.began.Add(listTime))
	}
	done := files.InParallel(len(unread), a.began.Add(readTime), func(i int) {
		if ignored[names[i]] || !a.checks.Governs(names[i]) {
			unread[i].Memo = violationKeys(nil)
		} else if breaches, ok := a.read(names[i]); ok {
			unread[i].Memo = violationKeys(breaches)
		}
	})
	a.out.onceSent(func() {
		session.LeaveAudit(a.p.StateDir(), a.p.Root(), append([]byte(a.digest+"\n"), state.Encode()...))
	})
	return done == len(unread)
}
