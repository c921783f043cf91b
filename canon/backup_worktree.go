package canon

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
)

// hasWorktreeQueue reports whether a linked worktree has items that are not yet in
// the clone's queue. In a bare clone, earlier releases kept a queue in each worktree.
func (s *Store) hasWorktreeQueue() bool {
	if !s.git.Linked() {
		return false
	}
	info, err := os.Lstat(filepath.Join(s.root, dirName, string(Pending)))
	return err == nil && info.IsDir() && !info.ModTime().Equal(sentinelTime)
}

// importWorktreeQueue copies those items to the clone's queue. Git may track the
// originals, so they stay.
func (s *Store) importWorktreeQueue() error {
	if !s.hasWorktreeQueue() {
		return nil
	}
	own := Unstarted(s.root)
	if err := own.checkLinks(); err != nil {
		return err
	}
	for _, status := range statuses {
		ids, _ := idsIn(own.ItemDir(status, ""))
		for _, id := range slices.DeleteFunc(ids, s.hasItem) {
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
	return errors.Join(own.hideAll(), os.Chtimes(own.ItemDir(Pending, ""), sentinelTime, sentinelTime))
}
