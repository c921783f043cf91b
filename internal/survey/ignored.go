package survey

import (
	"bytes"
	"encoding/binary"
	"path/filepath"
	"strings"
	"time"

	"stet/internal/safefile"
)

// Ignores reports whether git ignores one file. Starting git would double the
// hook's time, so it is not asked about a file that is plainly tracked.
func Ignores(root, name string, limit time.Duration) bool {
	top := safefile.CheckoutTop(root)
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
	if len(names) == 0 || safefile.CheckoutTop(safefile.Resolve(root)) == "" {
		return nil
	}
	// With the index, git would search all of it for each name.
	out, err := runGit(root, "./"+strings.Join(names, "\x00./")+"\x00", deadline, "check-ignore", "-z", "--stdin", "--no-index")
	if err != nil { // as it is if none matches
		return nil
	}
	ignored, args := map[string]bool{}, []string{"--literal-pathspecs", "ls-files", "-z", "--"}
	matched := strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
	for _, name := range matched {
		ignored[strings.TrimPrefix(name, "./")] = true
	}
	if len(matched) <= maxPathspecs {
		args = append(args, matched...)
	}
	tracked, err := runGit(root, "", deadline, args...)
	if err != nil {
		return nil
	}
	for name := range strings.SplitSeq(tracked, "\x00") {
		for place := range upwards(name) {
			delete(ignored, place)
		}
	}
	return ignored
}
