package agentsmd

import (
	"context"
	"path"

	"stet/canon"
	"stet/internal/git"
	"stet/internal/safefile"
)

// IsCanon reports whether a path that git names is RULES.md or NOTES.md.
func IsCanon(name string) bool { return path.Base(path.Dir(name)) == ".stet" }

// MergeCanon merges a canon file as git's driver, into ours. It never conflicts.
func MergeCanon(ctx context.Context, base, ours, theirs Side) error {
	union, _, err := git.MergeFile(ctx, "--union", ours.Path, base.Path, theirs.Path)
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
	return safefile.Write(ours.Path, []byte(canon.AfterUnion(union, texts[0], texts[1], texts[2])), 0o666)
}
