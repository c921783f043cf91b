package canon

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"stet/internal/safefile"
	"stet/internal/session"
)

// Git work can take the queue away (clean, stash, sparse-checkout) and bring an
// old one back (stash pop). So the queue has a backup of hard links in the git
// directory, and each of its directories has a .gitignore with two jobs. It
// hides the directory on every branch. And it is a witness: while it is there
// with the time that stet gave it, a missing item was removed on purpose.

const (
	ignoreName = ".gitignore"
	// stampName is a file in the backup. It has the time of pending/ while the two agree.
	stampName = "stamp"

	// gitSettles lets git finish deleting, since half of that looks like a removal by hand.
	gitSettles = 100 * time.Millisecond
	// mendPatience is how long a reader waits for another process to put the queue back.
	mendPatience = 700 * time.Millisecond
)

// ownTime is a time that no file has by chance.
var ownTime = time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC)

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

// inStep reports, in two system calls, whether no open item has come or gone
// since [Store.syncQueue]. A project with no private state needs no backup.
func (s *Store) inStep() bool {
	if s.backup == "" {
		return true
	}
	stamp, pending := modTime(filepath.Join(s.backup, stampName)), modTime(s.ItemDir(Pending, ""))
	switch {
	case s.hasOwnQueue():
		return false
	case !pending.IsZero():
		return stamp.Equal(pending)
	case !stamp.IsZero():
		return stamp.Equal(ownTime)
	}
	return !slices.ContainsFunc([]string{session.Dirs(s.state)[0], s.lockFile(), s.ItemDir(Decided, "")}, safefile.Exists)
}

// swept returns the statuses that have a backup, and whose witness is gone or was put there by git.
func (s *Store) swept(among ...Status) (swept []Status) {
	for _, status := range among {
		if s.backup != "" && !modTime(s.ItemDir(status, ignoreName)).Equal(ownTime) && safefile.IsDir(s.backupDir(status, "")) {
			swept = append(swept, status)
		}
	}
	return swept
}

// mend is [Store.syncQueue] for a reader, which waits for the lock only if open
// items have been swept away. If they cannot be put back, it reads the backup.
func (s *Store) mend() {
	if !s.onBackup.Load() && s.inStep() {
		return
	}
	stashed := s.isStashed()
	s.onBackup.Store(stashed)
	if stashed {
		return
	}
	lost := func() bool { return len(s.swept(Pending)) > 0 && len(s.missing(Pending)) > 0 }
	patience := time.Duration(0)
	if lost() {
		patience = mendPatience
	} else if !s.canBackUp() {
		_ = s.hideAll()
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if unlock, err := s.lockClone(ctx); err == nil {
		_ = s.syncQueue()
		unlock()
	}
	if lost() {
		s.onBackup.Store(true)
	}
}

// mendIfSwept serves a store that was opened before the git work. It reports whether there was any.
func (s *Store) mendIfSwept(among ...Status) bool {
	if len(s.swept(among...)) == 0 {
		return false
	}
	s.mend()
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

// hideAll is for private directories made by hand or by an earlier release.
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
	return slices.DeleteFunc(without(ids, here), s.holds)
}

func (s *Store) holds(id string) bool {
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
		time.Sleep(gitSettles)
	}
	if s.isStashed() {
		s.onBackup.Store(true)
		return nil
	}
	if err := s.restoreSwept(); err != nil {
		return err // the backup has what the queue lacks, and must stay as it is
	}
	err := errors.Join(s.gatherOwnQueue(), s.dropStale(), s.hideAll())
	for _, status := range statuses {
		if witness := s.ItemDir(status, ignoreName); safefile.Exists(witness) && !modTime(witness).Equal(ownTime) {
			err = errors.Join(err, os.Chtimes(witness, ownTime, ownTime))
		}
	}
	if !s.canBackUp() {
		return err
	}
	s.forgetStashes()
	return errors.Join(err, s.git.MakeKnown(), s.backUp())
}

func (s *Store) restoreSwept() error {
	for _, status := range s.swept(statuses...) {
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

// dropStale sets aside an item that git brought back to where it once was: the
// queue also has it where the backup says that it is.
func (s *Store) dropStale() (err error) {
	for _, status := range statuses {
		here, _ := idsIn(s.ItemDir(status, ""))
		backedUp, _ := idsIn(s.backupDir(status, ""))
		for _, id := range without(here, backedUp) {
			if slices.ContainsFunc(statuses, func(other Status) bool {
				return isItemDir(s.backupDir(other, id)) && sameAsking(s.ItemDir(status, id), s.ItemDir(other, id))
			}) {
				err = errors.Join(err, s.setAside(status, id))
			}
		}
	}
	return err
}

// sameAsking tells two copies of an item from two questions that had one id.
func sameAsking(a, b string) bool {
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
	stamp := ownTime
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
	if len(s.swept(statuses...)) > 0 { // git is at work again
		return err
	}
	for _, dir := range gone {
		err = errors.Join(err, os.RemoveAll(dir))
	}
	return errors.Join(err, os.Chtimes(stampFile, stamp, stamp))
}

// hasOwnQueue reports whether a linked worktree has items that were not yet
// gathered. Earlier releases kept them there in a bare clone.
func (s *Store) hasOwnQueue() bool {
	if !s.git.Linked() {
		return false
	}
	info, err := os.Lstat(filepath.Join(s.root, dirName, string(Pending)))
	return err == nil && info.IsDir() && !info.ModTime().Equal(ownTime)
}

// gatherOwnQueue copies those items to the clone's queue. Git may track the
// originals, so they stay.
func (s *Store) gatherOwnQueue() error {
	if !s.hasOwnQueue() {
		return nil
	}
	own := Unstarted(s.root)
	if err := own.checkLinks(); err != nil {
		return err
	}
	for _, status := range statuses {
		ids, _ := idsIn(own.ItemDir(status, ""))
		for _, id := range slices.DeleteFunc(ids, s.holds) {
			dir := s.ItemDir(status, id)
			if err := errors.Join(s.makeQueueDir(status), linkTree(own.ItemDir(status, id), dir, false)); err != nil {
				return err
			}
			if it, err := readItem(dir); err == nil {
				it.Checkout = s.root
				if err := writeItem(dir, it); err != nil {
					return err
				}
			}
		}
	}
	return errors.Join(own.hideAll(), os.Chtimes(own.ItemDir(Pending, ""), ownTime, ownTime))
}

// linkTree gives to the regular files that from has, as hard links where it can.
func linkTree(from, to string, replace bool) error {
	return filepath.WalkDir(from, func(path string, e fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := e.Info()
		if err != nil {
			return err
		}
		target := filepath.Join(to, path[len(from):])
		had, _ := os.Lstat(target)
		switch {
		case e.IsDir() && had == nil:
			return os.Mkdir(target, info.Mode().Perm()|0o700)
		case e.IsDir() && !had.IsDir():
			return fs.SkipDir
		case !e.Type().IsRegular(), filepath.Ext(path) == ".stet-tmp":
			return nil
		case had == nil:
		case !replace, had.Size() == info.Size() && had.ModTime().Equal(info.ModTime()) && (os.SameFile(had, info) || time.Since(had.ModTime()) > 2*time.Second):
			return nil
		default:
			_ = os.Remove(target)
		}
		if os.Link(path, target) == nil {
			return nil
		}
		data, err := safefile.Read(path, info.Size())
		if err != nil {
			return err
		}
		return errors.Join(safefile.WriteOwn(target, data, info.Mode().Perm()), os.Chtimes(target, time.Time{}, info.ModTime()))
	})
}
