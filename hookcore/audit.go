package hookcore

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"stet/canon"
	"stet/internal/check"
	"stet/internal/files"
	"stet/internal/git"
	"stet/internal/plain"
	"stet/internal/safefile"
	"stet/internal/session"
)

// An auditor finds the violations that a watched call added. Beforehand it notes
// the violations of the files that git has no copy of. Afterwards it reads the
// files that changed, and asks git for the old text of those that break a rule.
type auditor struct {
	*watcher
	p      *project
	checks *check.Runner // see load
	digest string        // of the checks; notes made under others say nothing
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

// read returns the violations in a file on disk, unless it may be text and cannot be read whole.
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

// noteOf lists the keys of a file's violations. It is never empty, as the note of an unread file is.
func noteOf(breaches []check.Breach) string {
	var note strings.Builder
	note.WriteByte(' ')
	for _, b := range breaches {
		for _, v := range b.Found {
			note.WriteString(violationKey(b.Check, v) + " ")
		}
	}
	return note.String()
}

// noteViolations gives a note to each listed file that git has no copy of, and reports
// whether it had the time. It reads only those that have changed since it last did.
func (a *auditor) noteViolations(state files.Snapshot) (complete bool) {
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
		if old, _ := last().Find(f.Name); old.Same(*f) && old.Note != "" {
			f.Note = old.Note
		} else {
			unread, names = append(unread, f), append(names, f.Name)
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
			unread[i].Note = noteOf(nil)
		} else if breaches, ok := a.read(names[i]); ok {
			unread[i].Note = noteOf(breaches)
		}
	})
	a.out.onceSent(func() {
		session.LeaveAudit(a.p.StateDir(), a.p.Root(), append([]byte(a.digest+"\n"), state.Encode()...))
	})
	return done == len(unread)
}

// A suspect is a changed file that has violations.
type suspect struct {
	files.Change
	breaches []check.Breach
}

// drop takes out one violation for each count of its key, and uses up that count.
func (s *suspect) drop(counts map[string]int) {
	for i, b := range s.breaches {
		s.breaches[i].Found = slices.DeleteFunc(b.Found, func(v check.Violation) bool {
			key := violationKey(b.Check, v)
			counts[key]--
			return counts[key] >= 0
		})
	}
	s.breaches = slices.DeleteFunc(s.breaches, func(b check.Breach) bool { return len(b.Found) == 0 })
}

func countKeys(notes ...string) map[string]int {
	counts := map[string]int{}
	for _, note := range notes {
		for key := range strings.FieldsSeq(note) {
			counts[key]++
		}
	}
	return counts
}

// report tells the agent of the violations that the changes added. At Stop, that gives it another turn.
// If trustsHead, those that HEAD has are not the agent's.
func (a *auditor) report(changes []files.Change, trustsHead bool) {
	var written []files.Change
	var removed []files.File
	for _, c := range changes {
		if c.What == files.Removed {
			removed = append(removed, c.Before)
		} else if !trustsHead || !c.Committed() {
			written = append(written, c)
		}
	}
	suspects, unchecked := a.suspects(written)
	before := func(s *suspect) files.File { return s.Before }
	atHead := func(s *suspect) files.File { return files.File{Name: s.Name, Blob: git.AtHead(s.Name)} }
	suspects, unknown := a.without(suspects, before)
	unchecked = append(unchecked, unknown...)
	if trustsHead && git.Top(a.p.Root()) != "" {
		suspects, unknown = a.without(suspects, atHead)
		unchecked = append(unchecked, unknown...)
	}
	if len(suspects) > 0 {
		moved := countKeys(a.notes(removed)...) // a file that is gone may have been renamed
		for _, s := range suspects {
			s.drop(moved)
		}
	}
	if len(unchecked) > 0 {
		what := plain.Clip(plain.Line(unchecked[0]), 100)
		if len(unchecked) > 1 {
			what += " and " + plain.Count(len(unchecked)-1, "more file")
		}
		a.out.gaveUp("a command changed " + what + ", which could not be checked: too large, unreadable, or out of time" + findViolations)
	}
	a.tell(suspects)
}

// suspects reads the files, and also returns the names of those that it could not.
func (a *auditor) suspects(changes []files.Change) (suspects []*suspect, unread []string) {
	found, read := make([][]check.Breach, len(changes)), make([]bool, len(changes))
	files.InParallel(len(changes), a.began.Add(readTime), func(i int) { found[i], read[i] = a.read(changes[i].Name) })
	for i, c := range changes {
		if !read[i] {
			unread = append(unread, c.Name)
		} else if len(found[i]) > 0 {
			suspects = append(suspects, &suspect{c, found[i]})
		}
	}
	return suspects, unread
}

// without takes from each suspect the violations in another version of it. It
// returns those that have some left, and the names of those for which that is not known.
func (a *auditor) without(suspects []*suspect, version func(*suspect) files.File) (left []*suspect, unknown []string) {
	files := make([]files.File, len(suspects))
	for i, s := range suspects {
		files[i] = version(s)
	}
	for i, note := range a.notes(files) {
		s := suspects[i]
		s.drop(countKeys(note))
		if note == "" {
			unknown = append(unknown, s.Name)
		} else if len(s.breaches) > 0 {
			left = append(left, s)
		}
	}
	return left, unknown
}

// notes returns the note of each file, asking git for those that are known by a blob.
func (a *auditor) notes(files []files.File) []string {
	notes := make([]string, len(files))
	var blobs []string
	var owners []int
	for i, f := range files {
		switch {
		case f.Blob != "":
			blobs, owners = append(blobs, f.Blob), append(owners, i)
		case f.Stamp == "": // it was not there
			notes[i] = noteOf(nil)
		default:
			notes[i] = f.Note
		}
	}
	git.ReadBlobs(a.p.Root(), blobs, check.MaxFileBytes, a.began.Add(gitTime), func(i int, data string, found bool) {
		if !found {
			notes[owners[i]] = noteOf(nil)
		} else if breaches, ok := a.find(files[owners[i]].Name, data); ok {
			notes[owners[i]] = noteOf(breaches)
		}
	})
	return notes
}

// tell words what is new in the suspects, unless it has been told.
func (a *auditor) tell(suspects []*suspect) {
	const maxExceptions = 3
	var breaches, exceptions []check.Breach
	for _, s := range suspects {
		if own := a.work.storeAt(filepath.Join(a.p.Root(), filepath.Dir(s.Name))); own == nil || own.Root() != a.p.Root() {
			continue
		}
		told := session.Digest(s.Name + s.Now.Stamp) // calls may overlap
		if len(s.breaches) == 0 || a.p.state.Escapes[told] {
			continue
		}
		a.p.state.Escapes[told] = true
		for _, b := range s.breaches {
			breaches, exceptions = a.p.sortInto(b, breaches, exceptions)
		}
	}
	for i, b := range exceptions[:min(len(exceptions), maxExceptions)] {
		text := "a command added an exception to " + ruleLabel(b.Check.Rule) + ", at " + b.Name + ":" + strconv.Itoa(b.Found[0].Line) + "; take it out unless you agree"
		if rest := len(exceptions) - maxExceptions; rest > 0 && i == maxExceptions-1 {
			text = plain.Count(rest, "more file") + " gained one too, and " + text
		}
		a.p.notify(text)
	}
	if len(breaches) > 0 {
		a.out.add("stet: a command changed files in a way that breaks a rule. Nothing was reverted; fix it now.")
		describeBreaches(a.out, breaches)
	}
}
