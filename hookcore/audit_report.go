package hookcore

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"stet/internal/check"
	"stet/internal/files"
	"stet/internal/git"
	"stet/internal/plain"
	"stet/internal/session"
)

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

func countKeys(lists ...string) map[string]int {
	counts := map[string]int{}
	for _, keys := range lists {
		for key := range strings.FieldsSeq(keys) {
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
	suspects, unknown := a.subtract(suspects, before)
	unchecked = append(unchecked, unknown...)
	if trustsHead && git.Top(a.p.Root()) != "" {
		suspects, unknown = a.subtract(suspects, atHead)
		unchecked = append(unchecked, unknown...)
	}
	if len(suspects) > 0 {
		moved := countKeys(a.keysOf(removed)...) // a file that is gone may have been renamed
		for _, s := range suspects {
			s.drop(moved)
		}
	}
	if len(unchecked) > 0 {
		what := plain.Clip(plain.Line(unchecked[0]), 100)
		if len(unchecked) > 1 {
			what += " and " + plain.Count(len(unchecked)-1, "more file")
		}
		a.out.warnUnchecked("a command changed " + what + ", which could not be checked: too large, unreadable, or out of time" + findViolations)
	}
	a.describe(suspects)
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

// subtract takes from each suspect the violations in another version of it. It
// returns those that have some left, and the names of those for which that is not known.
func (a *auditor) subtract(suspects []*suspect, version func(*suspect) files.File) (left []*suspect, unknown []string) {
	files := make([]files.File, len(suspects))
	for i, s := range suspects {
		files[i] = version(s)
	}
	for i, keys := range a.keysOf(files) {
		s := suspects[i]
		s.drop(countKeys(keys))
		if keys == "" {
			unknown = append(unknown, s.Name)
		} else if len(s.breaches) > 0 {
			left = append(left, s)
		}
	}
	return left, unknown
}

// keysOf returns the [violationKeys] of each file, or "" where they are not known.
// It asks git for the text of the files that are known by a blob.
func (a *auditor) keysOf(files []files.File) []string {
	lists := make([]string, len(files))
	var blobs []string
	var owners []int
	for i, f := range files {
		switch {
		case f.Blob != "":
			blobs = append(blobs, f.Blob)
			owners = append(owners, i)
		case f.Stamp == "": // it was not there
			lists[i] = violationKeys(nil)
		default:
			lists[i] = f.Memo
		}
	}
	git.ReadBlobs(a.p.Root(), blobs, check.MaxFileBytes, a.began.Add(gitTime), func(i int, data string, found bool) {
		if !found {
			lists[owners[i]] = violationKeys(nil)
		} else if breaches, ok := a.find(files[owners[i]].Name, data); ok {
			lists[owners[i]] = violationKeys(breaches)
		}
	})
	return lists
}

// describe tells the agent of the suspects' new violations, and the person of
// their new exceptions. Each change is reported once.
func (a *auditor) describe(suspects []*suspect) {
	const maxExceptions = 3
	var breaches, exceptions []check.Breach
	for _, s := range suspects {
		if own := a.work.storeAt(filepath.Join(a.p.Root(), filepath.Dir(s.Name))); own == nil || own.Root() != a.p.Root() {
			continue
		}
		changeKey := session.Digest(s.Name + s.Now.Stamp) // calls may overlap
		if len(s.breaches) == 0 || a.p.state.ChangesReported[changeKey] {
			continue
		}
		a.p.state.ChangesReported[changeKey] = true
		for _, b := range s.breaches {
			breaches, exceptions = a.p.classifyBreach(b, breaches, exceptions)
		}
	}
	for i, b := range exceptions[:min(len(exceptions), maxExceptions)] {
		text := "a command added an exception to " + ruleLabel(b.Check.Rule) + ", at " + b.Name + ":" + strconv.Itoa(b.Found[0].Line) + "; take it out unless you agree"
		if rest := len(exceptions) - maxExceptions; rest > 0 && i == maxExceptions-1 {
			text = plain.Count(rest, "more file") + " gained one too, and " + text
		}
		a.p.tellOnce(text)
	}
	if len(breaches) > 0 {
		a.out.add("stet: a command changed files in a way that breaks a rule. Nothing was reverted; fix it now.")
		describeBreaches(a.out, breaches)
	}
}
