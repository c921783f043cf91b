package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/safefile"
)

// An Incoming is a file as a commit that is being merged or picked has it, and as
// it was where that work began. A blob is empty if the file was not there.
type Incoming struct{ Blob, BaseBlob string }

// addIncoming fills in the staged versions' Incoming.
func (c *Dir) addIncoming(ctx context.Context, staged []Version) error {
	if len(staged) == 0 {
		return nil
	}
	merged, picked, err := c.inProgress(ctx)
	if err != nil {
		return err
	}
	for _, commit := range slices.Concat(merged, picked) {
		findBase := []string{"rev-parse", "--quiet", "--verify", commit + "^"}
		if slices.Contains(merged, commit) {
			findBase = []string{"merge-base", "HEAD", commit}
		}
		theirs, err := c.blobsAt(ctx, commit, staged)
		if err != nil {
			return err
		}
		began := make([]string, len(staged))
		if base, none := Run(ctx, c.Top, findBase...); none == nil {
			if began, err = c.blobsAt(ctx, strings.TrimSpace(base), staged); err != nil {
				return err
			}
		}
		for i, blob := range theirs {
			if blob != "" {
				staged[i].Incoming = append(staged[i].Incoming, Incoming{blob, began[i]})
			}
		}
	}
	return nil
}

// inProgress returns the commits that the next one merges, and those that it replays.
func (c *Dir) inProgress(ctx context.Context) (merged, picked []string, err error) {
	dir, err := Run(ctx, c.Top, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return nil, nil, err
	}
	dir = strings.TrimSuffix(dir, "\n")
	has := func(name string) bool { return safefile.Exists(filepath.Join(dir, name)) }
	commitsIn := func(name string) []string {
		data, _ := safefile.Read(filepath.Join(dir, name), 1<<20)
		return strings.Fields(string(data))
	}
	merged = commitsIn("MERGE_HEAD")
	picked = commitsIn("CHERRY_PICK_HEAD")
	// A merge with no conflict runs its hook before it writes MERGE_HEAD, and names the commits so.
	for _, variable := range os.Environ() {
		if rest, ok := strings.CutPrefix(variable, "GITHEAD_"); ok && !has("MERGE_HEAD") {
			commit, _, _ := strings.Cut(rest, "=")
			merged = append(merged, commit)
		}
	}
	// REBASE_HEAD can outlast a rebase, and at a stop to amend it is in HEAD already.
	if len(picked) == 0 && (has("rebase-merge") || has("rebase-apply")) && !has("rebase-merge/amend") {
		picked = commitsIn("REBASE_HEAD")
	}
	return merged, picked, nil
}

// blobsAt returns each staged file's blob in a commit, through renames.
func (c *Dir) blobsAt(ctx context.Context, commit string, staged []Version) ([]string, error) {
	changed, _, err := c.diff(ctx, nil, commit, "--cached", "--ita-invisible-in-index", "-M")
	old := map[string]string{}
	for _, v := range changed {
		old[v.Path] = v.OldBlob
	}
	blobs := make([]string, len(staged))
	for i, v := range staged {
		blob, differs := old[v.Path]
		if !differs {
			blob = v.Blob
		}
		blobs[i] = blob
	}
	return blobs, err
}
