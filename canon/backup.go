package canon

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"stet/internal/safefile"
	"stet/internal/session"
)

// Git work can take the queue away (clean, stash, sparse-checkout) and bring an
// old one back (stash pop). So the queue has a backup of hard links in the git
// directory.
//
// Each directory of the queue has a .gitignore, which hides it on every branch.
// That file also shows who removed an item. stet gives it a sentinel time. If it
// is gone or has another time, git has been at work and the backup is restored.
// Otherwise a missing item was removed on purpose.

const (
	ignoreName = ".gitignore"
	// stampName is a file in the backup. It has the time of pending/ while the two agree.
	stampName = "stamp"

	// gitDeleteWait is how long git gets to finish deleting. Halfway, its work looks like a removal by hand.
	gitDeleteWait = 100 * time.Millisecond
	// repairWait is how long a reader waits for another process to put the queue back.
	repairWait = 700 * time.Millisecond
)

// sentinelTime is a time that no file has by chance.
var sentinelTime = time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC)

// modTime returns the zero time for a path that is not there.
func modTime(path string) time.Time {
	info, err := os.Lstat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func (s *Store) backupDir(status Status, id string) string {
	return filepath.Join(s.backup, string(status), id)
}

func (s *Store) hasOpenBackup() bool {
	ids, _ := idsIn(s.backupDir(Pending, ""))
	return len(ids) > 0
}

// makeQueueDir makes the directory of a status, hidden from git if there is any.
func (s *Store) makeQueueDir(status Status) error {
	if err := os.MkdirAll(s.ItemDir(status, ""), 0o777); err != nil || s.backup == "" {
		return err
	}
	return hideFromGit(s.ItemDir(status, ""))
}

func hideFromGit(dir string) error {
	if path := filepath.Join(dir, ignoreName); !safefile.Exists(path) {
		return safefile.WriteOwn(path, []byte("*\n"), 0o666)
	}
	return nil
}

// backupIsCurrent reports, in two system calls, whether no open item has come or gone
// since [Store.syncQueue]. A project with no private state needs no backup.
func (s *Store) backupIsCurrent() bool {
	if s.backup == "" {
		return true
	}
	stamp, pending := modTime(filepath.Join(s.backup, stampName)), modTime(s.ItemDir(Pending, ""))
	switch {
	case s.hasWorktreeQueue():
		return false
	case !pending.IsZero():
		return stamp.Equal(pending)
	case !stamp.IsZero():
		return stamp.Equal(sentinelTime)
	}
	return !slices.ContainsFunc([]string{session.Dirs(s.state)[0], s.lockFile(), s.ItemDir(Decided, "")}, safefile.Exists)
}

// disturbedByGit returns the statuses that have a backup, and whose .gitignore git has removed or replaced.
func (s *Store) disturbedByGit(among ...Status) (found []Status) {
	for _, status := range among {
		if s.backup != "" && !modTime(s.ItemDir(status, ignoreName)).Equal(sentinelTime) && safefile.IsDir(s.backupDir(status, "")) {
			found = append(found, status)
		}
	}
	return found
}

// repairQueue is [Store.syncQueue] for a reader, which waits for the lock only if git
// has removed open items. If they cannot be put back, it reads the backup.
func (s *Store) repairQueue() {
	if !s.onBackup.Load() && s.backupIsCurrent() {
		return
	}
	stashed := s.isStashed()
	s.onBackup.Store(stashed)
	if stashed {
		return
	}
	lost := func() bool { return len(s.disturbedByGit(Pending)) > 0 && len(s.missing(Pending)) > 0 }
	patience := time.Duration(0)
	if lost() {
		patience = repairWait
	} else if !s.canBackUp() {
		_ = s.hideAll() // a reader goes on, even where it cannot write
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if unlock, err := s.lockClone(ctx); err == nil {
		_ = s.syncQueue() // whether it worked is checked below
		unlock()
	}
	if lost() {
		s.onBackup.Store(true)
	}
}

// repairIfDisturbed repairs the queue if git has disturbed it since the store was opened, and reports whether it had.
func (s *Store) repairIfDisturbed(among ...Status) bool {
	if len(s.disturbedByGit(among...)) == 0 {
		return false
	}
	s.repairQueue()
	return true
}

// canBackUp makes the backup's directory, and reports whether it can be written.
func (s *Store) canBackUp() bool {
	if !safefile.Exists(filepath.Join(s.git.Common, "HEAD")) || os.MkdirAll(s.backup, 0o700) != nil {
		return false
	}
	f, err := safefile.OpenToAppend(filepath.Join(s.backup, stampName))
	return err == nil && f.Close() == nil
}

// hideAll adds the .gitignore that a private directory lacks if a person or an earlier release made it.
func (s *Store) hideAll() error {
	err := session.HideFromGit(s.state)
	for _, status := range statuses {
		if dir := s.ItemDir(status, ""); isItemDir(dir) {
			err = errors.Join(err, hideFromGit(dir))
		}
	}
	return err
}

// missing returns the items that the backup has with a status, and the queue has with none.
func (s *Store) missing(status Status) []string {
	ids, _ := idsIn(s.backupDir(status, ""))
	here, _ := idsIn(s.ItemDir(status, ""))
	return slices.DeleteFunc(without(ids, here), s.hasItem)
}

func (s *Store) hasItem(id string) bool {
	return slices.ContainsFunc(statuses, func(status Status) bool { return isItemDir(s.ItemDir(status, id)) })
}

// without returns the ids that are not among others, which is sorted.
func without(ids, others []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		_, found := slices.BinarySearch(others, id)
		return found
	})
}

// syncQueue undoes what git work did to the queue, and then brings the backup
// up to date. The caller holds the clone's lock.
func (s *Store) syncQueue() error {
	if s.backup == "" || s.onBackup.Load() {
		return nil
	}
	if len(s.missing(Pending)) > 0 {
		time.Sleep(gitDeleteWait)
	}
	if s.isStashed() {
		s.onBackup.Store(true)
		return nil
	}
	if err := s.restoreDisturbed(); err != nil {
		return err // the backup has what the queue lacks, and must stay as it is
	}
	err := errors.Join(s.importWorktreeQueue(), s.dropStale(), s.hideAll())
	for _, status := range statuses {
		if ignoreFile := s.ItemDir(status, ignoreName); safefile.Exists(ignoreFile) && !modTime(ignoreFile).Equal(sentinelTime) {
			err = errors.Join(err, os.Chtimes(ignoreFile, sentinelTime, sentinelTime))
		}
	}
	if !s.canBackUp() {
		return err
	}
	s.forgetStashes()
	return errors.Join(err, s.git.MakeKnown(), s.backUp())
}

func (s *Store) restoreDisturbed() error {
	for _, status := range s.disturbedByGit(statuses...) {
		if err := s.makeQueueDir(status); err != nil {
			return err
		}
		ids, err := idsIn(s.backupDir(status, ""))
		for _, id := range ids {
			err = errors.Join(err, linkTree(s.backupDir(status, id), s.ItemDir(status, id), s.wasStashed()))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// dropStale discards an old copy of an item that git brought back, such as a
// pending copy of one that is decided. The backup says which status is the real one.
func (s *Store) dropStale() (err error) {
	for _, status := range statuses {
		here, _ := idsIn(s.ItemDir(status, ""))
		backedUp, _ := idsIn(s.backupDir(status, ""))
		for _, id := range without(here, backedUp) {
			if slices.ContainsFunc(statuses, func(other Status) bool {
				return isItemDir(s.backupDir(other, id)) && sameQuestion(s.ItemDir(status, id), s.ItemDir(other, id))
			}) {
				err = errors.Join(err, s.setAside(status, id))
			}
		}
	}
	return err
}

// sameQuestion tells two copies of an item from two questions that had one id.
func sameQuestion(a, b string) bool {
	x, errX := readItem(a)
	y, errY := readItem(b)
	return errX == nil && errY == nil && x.Created == y.Created && x.Question == y.Question
}

// backUp makes the backup agree with the queue. It adds before it removes, so
// that an item which has moved is never in neither place.
func (s *Store) backUp() (err error) {
	stampFile, pending := filepath.Join(s.backup, stampName), s.ItemDir(Pending, "")
	since := modTime(stampFile)
	// A time in the past differs from that of the next change, however coarse the clock.
	past := time.Now().Add(-2 * time.Second)
	stamp := sentinelTime
	if isItemDir(pending) {
		_ = os.Chtimes(pending, past, past) // only its owner may
		stamp = modTime(pending)
	}
	var gone []string
	for _, status := range statuses {
		if !isItemDir(s.ItemDir(status, "")) {
			continue
		}
		here, readErr := idsIn(s.ItemDir(status, ""))
		if err = errors.Join(err, readErr, os.MkdirAll(s.backupDir(status, ""), 0o700)); readErr != nil {
			continue
		}
		backedUp, _ := idsIn(s.backupDir(status, ""))
		for _, id := range here {
			_, known := slices.BinarySearch(backedUp, id)
			if !known || status == Pending || !modTime(s.ItemDir(status, id)).Before(since) {
				err = errors.Join(err, linkTree(s.ItemDir(status, id), s.backupDir(status, id), true))
			}
		}
		for _, id := range without(backedUp, here) {
			gone = append(gone, s.backupDir(status, id))
		}
	}
	if len(s.disturbedByGit(statuses...)) > 0 { // git is at work again
		return err
	}
	for _, dir := range gone {
		err = errors.Join(err, os.RemoveAll(dir))
	}
	return errors.Join(err, os.Chtimes(stampFile, stamp, stamp))
}
