package copies

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"stet/internal/safefile"
)

// A fileState is the state of a file and of git when an entry was last known to be in the file.
type fileState struct {
	Time    int64 `json:"time"`    // the later of the file's and its directory's, in nanoseconds
	DirTime int64 `json:"dirTime"` // the directory's alone
	Reflog  int64 `json:"reflog"`  // the size of HEAD's reflog
}

func modTime(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.ModTime().UnixNano()
}

func (c clone) reflog(p Place) string {
	return filepath.Join(c.Sibling(p.Worktree).GitDir, "logs", "HEAD")
}

func (c clone) stateOf(p Place, file string) (s fileState) {
	dir := c.canonDir(p)
	if dir == "" {
		return s
	}
	path := safefile.Resolve(filepath.Join(dir, file))
	s.DirTime = modTime(filepath.Dir(path))
	s.Time = max(s.DirTime, modTime(path))
	if info, err := os.Stat(c.reflog(p)); err == nil && c.Common != "" {
		s.Reflog = info.Size()
	}
	return s
}

// editedInPlace reports whether the file has changed since then while its directory has not.
// Many editors save that way. Git never does: it makes a new file, which changes the directory.
func (s fileState) editedInPlace(then fileState) bool {
	const (
		finishing = 2 * time.Second        // stet itself may change the directory this long after a write
		making    = 250 * time.Millisecond // a new file may be this much younger than its directory
	)
	return s.Time > then.Time && time.Duration(s.DirTime-then.DirTime) < finishing && time.Duration(s.Time-s.DirTime) > making
}

// byHand reports whether a person, and not git, took an entry out of a file
// that is still there. The text alone cannot tell: deleting the one new entry
// leaves just what was committed. If alone is set, no other entry went at the same time.
//
// It is known to be wrong in three cases. It blames git when an editor saves by
// renaming, the deletion leaves exactly what was committed, and either several
// entries went or "git status" ran since. It blames the person when
// "git restore --source" takes one entry and leaves exactly what is staged, and
// when they edit and stage the file after git took the entry.
func (h *history) byHand(w parsedCopy, alone bool) bool {
	if h.Common == "" || h.now().editedInPlace(w.Seen) {
		return true
	}
	commits, moved := h.commitsSince(w.Seen.Reflog)
	// The index has the time at which git last wrote the file, or took it as it was.
	if indexed := h.indexTime(); indexed < w.Seen.Time {
		return !h.wroteUnindexed(w, alone, indexed == 0, moved) && h.err == nil
	}

	// Git has recorded the file as it now is. The person may still have made the change, and then added or committed it.
	var steps []*version
	for _, commit := range commits {
		steps = append(steps, h.version(commit+":"))
	}
	if !moved {
		if len(steps) == 0 {
			steps = append(steps, h.version("HEAD:"))
		}
		if index := h.version(":"); !slices.Contains(h.branches(), index) {
			steps = append(steps, index)
		}
	}
	if len(steps) < 2 || h.err != nil {
		return false
	}
	first, last := steps[0], steps[len(steps)-1]
	if last.digest == "" || last.entries().has(w) {
		return false
	}
	return last != first && !slices.Contains(w.Before, last.digest) || slices.ContainsFunc(steps, func(v *version) bool { return v.entries().has(w) })
}

// wroteUnindexed reports whether git wrote the file although the index does not
// show it: "restore --source" leaves the index alone, and "stash pop" and "reset" clear its time.
func (h *history) wroteUnindexed(w parsedCopy, alone, cleared, moved bool) bool {
	switch text := h.onDisk(); {
	case text == h.version(":").digest:
		return cleared && moved || !alone // people seldom undo several writes to the byte
	case text == h.version("HEAD:").digest && h.staged().has(w):
		return false
	case cleared:
		return strings.Contains(h.run(h.run("", "hash-object", "--", h.path), "cat-file", "--batch-check"), " blob ")
	default:
		return slices.ContainsFunc(slices.Concat(h.branches(), h.stashes(), h.recent()), func(v *version) bool { return v.digest == text })
	}
}

// commitsSince reads HEAD's reflog from an offset. It returns a run of commits
// made here, after their parent, and whether HEAD then moved in a way that can discard changes.
func (h *history) commitsSince(offset int64) (commits []string, moved bool) {
	f, info, err := safefile.Open(h.reflog(h.at), maxLogBytes)
	if err != nil {
		return nil, false
	}
	defer f.Close()
	if info.Size() < offset {
		return nil, false
	}
	data, _ := io.ReadAll(io.NewSectionReader(f, offset, info.Size()-offset))
	for line := range strings.Lines(string(data)) {
		head, action, _ := strings.Cut(line, "\t")
		ids := strings.Fields(head)
		switch {
		case len(ids) < 2:
		case strings.HasPrefix(action, "commit"):
			if len(commits) == 0 {
				commits = append(commits, ids[0])
			}
			commits = append(commits, ids[1])
		case strings.HasPrefix(action, "merge"), strings.HasPrefix(action, "pull"): // which overwrite no change
			commits = nil
		case ids[0] != ids[1] || !strings.HasPrefix(action, "checkout"): // a new branch moves nothing
			return commits, true
		}
	}
	return commits, false
}

// readIndexTime returns the modification time that the index has for the file, or 0.
func (h *history) readIndexTime() int64 {
	for line := range strings.Lines(h.run("", "ls-files", "--debug", "--", h.path)) {
		var seconds, nanos int64
		if n, _ := fmt.Sscanf(strings.TrimSpace(line), "mtime: %d:%d", &seconds, &nanos); n == 2 {
			return seconds*1e9 + nanos
		}
	}
	return 0
}
