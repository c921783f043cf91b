package files

import (
	"math"
	"path/filepath"
	"slices"
	"time"

	"stet/internal/git"
)

// A Change is what happened to one file between two snapshots.
type Change struct {
	Name        string
	What        Event
	Before, Now File
}

// An Event is a kind of change, as the word for it.
type Event string

// The kinds of change.
const (
	Changed Event = "changed"
	Created Event = "created"
	Removed Event = "removed"
)

// Committed reports whether the file is known to be as HEAD has it.
func (c Change) Committed() bool { return c.Now.Blob != "" && c.Now.Blob == c.Now.head }

// Since returns the state of the area now, and by name the changes from an earlier
// one. If either is incomplete it may miss some, but it reports none that did not happen.
func (a *Area) Since(before Snapshot, deadline time.Time) (now Snapshot, changes []Change) {
	var moved map[string]blobPair // by a change of commit
	if before.commit == "" {
		now = a.walk(a.bases(), math.MaxInt, deadline)
	} else {
		var err error
		if now, err = a.askGit(deadline); err == nil {
			moved, err = a.between(before.commit, now.commit, deadline)
		}
		if err != nil {
			return Snapshot{}, nil
		}
	}
	now = a.describe(now, deadline)

	compare := func(old, file File) {
		if what := a.compare(old, &file); what != "" {
			changes = append(changes, Change{file.Name, what, old, file})
		}
	}
	// A file that a snapshot does not list is as that snapshot's commit has it.
	for _, file := range now.Files {
		old, listed := before.Find(file.Name)
		if pair, ok := moved[file.Name]; ok && !listed {
			old.Blob = pair.old
		} else if !listed {
			old.Blob = file.head
		}
		delete(moved, file.Name)
		if listed || before.Complete && old.Blob != unknownBlob {
			compare(old, file)
		}
	}
	if now.Complete {
		for _, old := range before.Files {
			if _, listed := now.Find(old.Name); listed || !a.covers(old.Name) {
				continue
			}
			head := old.head
			if pair, ok := moved[old.Name]; ok {
				head = pair.now
			} else if head == unknownBlob {
				head = ""
			}
			delete(moved, old.Name)
			compare(old, File{Name: old.Name, Blob: head, head: head})
		}
	}
	if now.Complete && before.Complete {
		for name, pair := range moved {
			compare(File{Name: name, Blob: pair.old}, File{Name: name, Blob: pair.now, head: pair.now})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return byName(a.Now, b.Now) })
	return now, a.withoutRestaged(changes, deadline)
}

// compare returns "" for no change. It stamps the file if that is needed to tell.
func (a *Area) compare(old File, now *File) Event {
	if old.Blob != "" && old.Blob == now.Blob {
		return ""
	}
	if now.Stamp == "" {
		now.stamp(a.root)
	}
	existed := old.Blob != "" || old.Stamp != ""
	switch {
	case now.Stamp == "" && (!existed || now.Blob != ""): // the latter is left out by a sparse checkout
		return ""
	case now.Stamp == "":
		return Removed
	case !existed:
		return Created
	case old.sum != "":
		if now.sum == "" {
			now.sum = sum(filepath.Join(a.root, now.Name))
		}
		if old.sum == now.sum {
			return ""
		}
	case old.Stamp == now.Stamp:
		return ""
	}
	return Changed
}

// withoutRestaged drops the files that differ from git's index only because the
// index changed, as after "git reset" or "git rm --cached".
func (a *Area) withoutRestaged(changes []Change, deadline time.Time) []Change {
	var doubtful []string
	for _, c := range changes {
		if c.What == Changed && c.Before.Blob != "" && c.Now.Blob == "" && c.Now.index != c.Before.Blob {
			doubtful = append(doubtful, c.Name)
		}
	}
	blobs := git.HashFiles(a.root, doubtful, deadline)
	return slices.DeleteFunc(changes, func(c Change) bool { return c.Before.Blob != "" && blobs[c.Name] == c.Before.Blob })
}
