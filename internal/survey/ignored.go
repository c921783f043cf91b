package survey

import (
	"bytes"
	"context"
	"encoding/binary"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"stet/internal/gitcmd"
	"stet/internal/safefile"
	"stet/internal/scope"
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
	return !bytes.Contains(index, entry) && len(WithoutIgnored([]Change{{Name: name}}, root, nil, limit)) == 0
}

// WithoutIgnored drops the changes to files that git ignores, such as a build's
// output, except at or below a base that is itself ignored: a scope that names
// such a place means it. If git does not answer in time, all are kept.
func WithoutIgnored(changes []Change, root string, bases []string, limit time.Duration) []Change {
	if len(changes) == 0 {
		return nil
	}
	var names strings.Builder
	for _, base := range bases {
		if base != "" {
			names.WriteString("./" + base + "\x00")
		}
	}
	for _, c := range changes {
		names.WriteString("./" + c.Name + "\x00")
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	git := gitcmd.In(ctx, root, "check-ignore", "-z", "--stdin")
	git.Stdin = strings.NewReader(names.String())
	out, err := git.Output()
	if err != nil {
		return changes
	}
	ignored := map[string]bool{}
	for name := range strings.SplitSeq(string(out), "\x00") {
		ignored[strings.TrimPrefix(name, "./")] = name != ""
	}
	return slices.DeleteFunc(changes, func(c Change) bool {
		return ignored[c.Name] && !slices.ContainsFunc(bases, func(base string) bool { return ignored[base] && scope.Under(c.Name, base) })
	})
}
