package git

import (
	"bytes"
	"encoding/binary"
	"path/filepath"
	"strings"
	"time"

	"stet/internal/safefile"
)

// MaxPathspecs is how many places git should be given by name. It tries each on every file.
const MaxPathspecs = 16

// Ignores reports whether git ignores one file. Starting git would double the
// hook's time, so it is not asked about a file that is plainly tracked.
func Ignores(root, name string, limit time.Duration) bool {
	top := Top(root)
	if top == "" {
		return false
	}
	index, _ := safefile.Read(filepath.Join(top, ".git", "index"), 1<<20)
	path, _ := filepath.Rel(top, filepath.Join(root, name))
	// An entry ends with the length of its path in two bytes, the path and a NUL.
	entry := append(binary.BigEndian.AppendUint16(nil, uint16(len(path))), filepath.ToSlash(path)+"\x00"...)
	return !bytes.Contains(index, entry) && Ignored(root, []string{name}, time.Now().Add(limit))[name]
}

// Ignored returns those of the names that git ignores, such as a build's output.
// If git does not answer in time, there are none.
func Ignored(root string, names []string, deadline time.Time) map[string]bool {
	if len(names) == 0 || Top(safefile.Resolve(root)) == "" {
		return nil
	}
	matched := MatchIgnores(root, names, deadline)
	if len(matched) == 0 {
		return nil
	}
	ignored, args := map[string]bool{}, []string{"--literal-pathspecs", "ls-files", "-z", "--"}
	for _, name := range matched {
		ignored[name] = true
	}
	if len(matched) <= MaxPathspecs {
		args = append(args, matched...)
	}
	tracked, err := Call{Dir: root}.Until(deadline, args...)
	if err != nil {
		return nil
	}
	for name := range strings.SplitSeq(tracked, "\x00") {
		for ; name != ""; name = name[:max(0, strings.LastIndexByte(name, '/'))] {
			delete(ignored, name)
		}
	}
	return ignored
}

// MatchIgnores returns those of the names that an ignore file matches, tracked or
// not. If git fails, as it does for a name beyond a symlink, there are none.
func MatchIgnores(root string, names []string, deadline time.Time) []string {
	// With the index, git would search all of it for each name.
	out, err := Call{Dir: root, Input: "./" + strings.Join(names, "\x00./") + "\x00"}.Until(deadline, "check-ignore", "-z", "--stdin", "--no-index")
	if err != nil { // as it is if none matches
		return nil
	}
	matched := Fields(out)
	for i, name := range matched {
		matched[i] = strings.TrimPrefix(name, "./")
	}
	return matched
}
