package git

import (
	"errors"
	"path/filepath"
	"strings"
	"time"
)

// What to say of a file for which [IsUnmadeLink] holds, and how to put it right.
const (
	UnmadeLink = "a link in git, checked out as a plain file"
	MakeLinks  = "set git's core.symlinks to true and check the file out again"
)

// ErrUnmadeLink names the problem and the remedy.
var ErrUnmadeLink = errors.New("it is " + UnmadeLink + "; " + MakeLinks)

// IsUnmadeLink reports whether the file at path, which holds text, is a link in
// git. With core.symlinks off, as is usual on Windows, git checks a link out as a
// file that holds its target's name, and commits any edit as a new target.
// Git is started only if text could be such a name.
func IsUnmadeLink(path, text string) bool {
	const longestPath = 4096
	if text == "" || len(text) > longestPath || text[0] == '{' || strings.Contains(text, "\n") {
		return false
	}
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return false
	}
	listed, _ := Call{Dir: filepath.Dir(path)}.Until(time.Now().Add(10*time.Second), "-c", "core.fsmonitor=", "ls-files", "--stage", "--", ":(literal)"+filepath.Base(path))
	return strings.HasPrefix(listed, "120000 ")
}
