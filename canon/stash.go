package canon

import (
	"context"
	"os"
	"path/filepath"
	"strconv"

	"stet/internal/git"
	"stet/internal/safefile"
)

// "git stash pop" fails if a file that it holds is there again. So while a
// stash holds the queue, nothing is put back, and the backup is used in its place.

// Files in the backup.
const (
	stashSeenName = "stash-seen" // its time is that of the stash's log when the queue was last in place
	stashedName   = "stashed"    // holds the size of that log once it was found to hold the queue
)

func (s *Store) stashLog() string { return filepath.Join(s.git.Common, "logs", "refs", "stash") }

// isStashed reports whether the queue is in a stash. It starts git once for each stash.
func (s *Store) isStashed() bool {
	if s.backup == "" || safefile.Exists(filepath.Join(s.state, string(Pending))) {
		return false
	}
	log, err := os.Stat(s.stashLog())
	if err != nil || !safefile.IsDir(s.backupDir(Pending, "")) || log.ModTime().Equal(modTime(filepath.Join(s.backup, stashSeenName))) {
		return false
	}
	record := filepath.Join(s.backup, stashedName)
	if data, err := safefile.Read(record, 32); err == nil {
		size, _ := strconv.ParseInt(string(data), 10, 64)
		return log.Size() >= size // dropping a stash shortens the log
	}
	rel := filepath.Join(".", s.root[len(s.git.Top):], dirName, string(Pending))
	if _, err := git.Run(context.Background(), s.git.Top, "cat-file", "-e", "refs/stash^3:"+filepath.ToSlash(rel)); err != nil {
		return false
	}
	// Where the backup cannot be written, it cannot stand in.
	return safefile.WriteOwn(record, []byte(strconv.FormatInt(log.Size(), 10)), 0o600) == nil
}

// wasStashed reports whether the backup has stood in for the queue, and so is the newer.
func (s *Store) wasStashed() bool { return safefile.Exists(filepath.Join(s.backup, stashedName)) }

// forgetStashes records that the queue is in place, whatever the stashes so far hold.
func (s *Store) forgetStashes() {
	_ = os.Remove(filepath.Join(s.backup, stashedName))
	seen := filepath.Join(s.backup, stashSeenName)
	if at := modTime(s.stashLog()); !at.IsZero() && os.WriteFile(seen, nil, 0o600) == nil {
		_ = os.Chtimes(seen, at, at)
	}
}
