package canon

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"stet/internal/safefile"
)

const lockName = "write.lock"

func (s *Store) lockFile() string { return filepath.Join(s.state, lockName) }

// lock takes the clone's lock and then, in a linked worktree, that of its own
// canon. A sandbox may leave only the worktree writable; the second lock is
// then enough for the canon, and queueLocked is false.
func (s *Store) lock(ctx context.Context) (unlock func(), queueLocked bool, err error) {
	unlockClone, err := s.lockClone(ctx)
	if s.dir == s.state || !safefile.IsDir(s.dir) {
		return unlockClone, true, err
	}
	queueLocked = err == nil
	if isReadOnly(err) {
		unlockClone = func() {}
	} else if err != nil {
		return nil, false, err
	}
	unlockOwn, err := lockIn(ctx, s.dir)
	if err != nil {
		unlockClone()
		return nil, false, err
	}
	return func() { unlockOwn(); unlockClone() }, queueLocked, nil
}

func (s *Store) lockClone(ctx context.Context) (unlock func(), err error) {
	if s.backup != "" && safefile.IsDir(s.git.Common) { // git may have removed the directory, or never made it
		if err := os.MkdirAll(s.state, 0o777); err != nil {
			return nil, err
		}
	}
	return lockIn(ctx, s.state)
}

// lockIn locks a file in dir, and removes it on unlocking: on a branch without
// stet, nothing would keep it from being committed.
func lockIn(ctx context.Context, dir string) (unlock func(), err error) {
	return safefile.LockBriefly(ctx, filepath.Join(dir, lockName))
}

func isReadOnly(err error) bool {
	return errors.Is(err, syscall.EROFS) || errors.Is(err, fs.ErrPermission)
}

// explainReadOnly names the way round a sandbox that leaves only a worktree writable.
func (s *Store) explainReadOnly(err error) error {
	if !s.git.Linked() || !isReadOnly(err) {
		return err
	}
	return fmt.Errorf("%w\nthis worktree shares %s with its clone; if a sandbox forbids writing there, "+
		"use the MCP tool (stet_note, stet_ask or stet_propose), which runs outside it", err, s.state)
}
