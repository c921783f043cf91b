package agentsmd

import (
	"context"
	"os/exec"
	"path"

	"stet/canon"
	"stet/internal/safefile"
)

// IsCanon reports whether a path that git names is RULES.md or NOTES.md.
func IsCanon(name string) bool { return path.Base(path.Dir(name)) == ".stet" }

// MergeCanon merges a canon file as git's driver, into ours. It never conflicts.
func MergeCanon(ctx context.Context, base, ours, theirs Side) error {
	union, err := exec.CommandContext(ctx, "git", "merge-file", "--union", "-p", ours.Path, base.Path, theirs.Path).Output()
	if err != nil {
		return err
	}
	var texts [3]string
	for i, side := range []Side{base, ours, theirs} {
		data, err := safefile.Read(side.Path, maxFileBytes)
		if err != nil {
			return err
		}
		texts[i] = string(data)
	}
	return safefile.Write(ours.Path, []byte(canon.AfterUnion(string(union), texts[0], texts[1], texts[2])), 0o666)
}
