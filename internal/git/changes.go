package git

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/plain"
	"stet/internal/safefile"
)

// A Dir is a directory in a checkout. Git is always run at the top: inside a git
// hook GIT_DIR is set, and git then takes its working directory for the top.
type Dir struct {
	Top string
	// Prefix leads from the top to the directory. It is empty or ends in a slash.
	Prefix string
	// Unreadable has git's words for each directory that it could not look into.
	Unreadable []string
}

// A Version is a file as it is now, and where it came from. Paths are from the directory.
type Version struct {
	Path, Blob       string     // an empty Blob means the file on disk
	OldPath, OldBlob string     // empty for a new file
	Incoming         []Incoming // during a merge, a cherry-pick or a rebase
}

// Open fails if dir is not in a checkout.
func Open(dir string) (*Dir, error) {
	dir = safefile.Resolve(dir)
	top := Top(dir)
	if top == "" {
		return nil, ErrNoRepository
	}
	rel, err := filepath.Rel(top, dir)
	return &Dir{Top: top, Prefix: strings.TrimPrefix(filepath.ToSlash(rel)+"/", "./")}, err
}

func (c *Dir) pathspec() string { return ":(literal)./" + c.Prefix }

// All returns what git tracks or does not ignore. A submodule is one name.
func (c *Dir) All(ctx context.Context) ([]Version, error) { return c.list(ctx, "--cached") }

func (c *Dir) list(ctx context.Context, flags ...string) (all []Version, err error) {
	args := slices.Concat([]string{"ls-files", "-z", "--others", "--exclude-standard"}, flags, []string{"--", c.pathspec()})
	var warnings strings.Builder
	out, err := Call{Dir: c.Top, Env: []string{"LC_ALL=C"}, Warnings: &warnings}.Run(ctx, args...)
	for line := range strings.Lines(warnings.String()) {
		if strings.Contains(line, "could not open directory") {
			c.Unreadable = append(c.Unreadable, strings.TrimSpace(strings.TrimPrefix(line, "warning:")))
		}
	}
	for _, name := range slices.Compact(Fields(out)) { // a conflict lists a file thrice
		if !strings.HasSuffix(name, "/") { // another repository
			all = append(all, Version{Path: strings.TrimPrefix(name, c.Prefix)})
		}
	}
	return all, err
}

// Staged returns the files that differ between HEAD and the index.
func (c *Dir) Staged(ctx context.Context) ([]Version, error) {
	base, err := Run(ctx, c.Top, "rev-parse", "--quiet", "--verify", "HEAD")
	if err != nil { // before the first commit
		if base, err = Run(ctx, c.Top, "hash-object", "-t", "tree", "--stdin"); err != nil {
			return nil, err
		}
	}
	changed, _, err := c.diff(ctx, nil, strings.TrimSpace(base), "--cached", "--ita-invisible-in-index", "-M")
	if err != nil {
		return nil, err
	}
	return changed, c.addIncoming(ctx, changed)
}

// StagedNames returns every name that the next commit changes, from the top.
func (c *Dir) StagedNames(ctx context.Context) ([]string, error) {
	out, err := Run(ctx, c.Top, "diff", "--cached", "--name-only", "--no-ext-diff", "--no-renames", "-z")
	return Fields(out), err
}

// Since returns the files on disk that may differ from the merge base of ref and HEAD.
func (c *Dir) Since(ctx context.Context, ref string) ([]Version, error) {
	base, err := c.mergeBase(ctx, ref)
	if err != nil {
		return nil, err
	}
	changed, deleted, err := c.diff(ctx, nil, base, "--no-renames")
	if err != nil {
		return nil, err
	}
	untracked, err := c.list(ctx)
	if err != nil {
		return nil, err
	}
	changed = append(changed, untracked...)
	var fresh strings.Builder
	for i, v := range changed {
		changed[i].Blob = ""
		if deleted[v.Path] != "" { // it only left the index
			changed[i].OldPath, changed[i].OldBlob = v.Path, deleted[v.Path]
		} else if v.OldBlob == "" {
			fresh.WriteString(":(literal)" + c.Prefix + v.Path + "\x00")
		}
	}
	if len(deleted) == 0 || fresh.Len() == 0 {
		return changed, nil
	}
	renamed, err := c.renames(ctx, base, fresh.String())
	for i, v := range changed {
		if from, ok := renamed[v.Path]; ok {
			changed[i].OldPath, changed[i].OldBlob = from.OldPath, from.OldBlob
		}
	}
	return changed, err
}

// renames finds which of the fresh files were renamed. Git detects that only for
// files in an index, so they are added to a temporary one. By git's default, a file
// of which less than half is unchanged is new, and so are all its violations.
func (c *Dir) renames(ctx context.Context, base, fresh string) (map[string]Version, error) {
	dir, err := os.MkdirTemp("", "stet-index-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(dir, "index")}
	settings := []string{"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.hooksPath=" + dir}
	for _, args := range [][]string{{"read-tree", base}, {"add", "--force", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul"}} {
		if _, err := (Call{Dir: c.Top, Input: fresh, Env: env}).Run(ctx, slices.Concat(settings, args)...); err != nil {
			return nil, fmt.Errorf("cannot look for renames: %w", err)
		}
	}
	moved, _, err := c.diff(ctx, env, base, "-M", "--diff-filter=R")
	renamed := map[string]Version{}
	for _, v := range moved {
		renamed[v.Path] = v
	}
	return renamed, err
}

func (c *Dir) mergeBase(ctx context.Context, ref string) (string, error) {
	shallow, err := isShallow(ctx, c.Top)
	if err != nil {
		return "", err
	}
	advice := ""
	if shallow {
		advice = "; this clone is shallow, so fetch the base with its history: git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*' (in GitHub Actions, check out with fetch-depth: 0)"
	}
	commit, err := Run(ctx, c.Top, "rev-parse", "--quiet", "--verify", "--end-of-options", ref+"^{commit}")
	if err != nil && advice == "" {
		return "", fmt.Errorf("git knows no commit %q; see the branches with: git branch --all", ref)
	} else if err != nil {
		return "", fmt.Errorf("git knows no commit %q%s", ref, advice)
	}
	base, err := Run(ctx, c.Top, "merge-base", strings.TrimSpace(commit), "HEAD")
	if err != nil {
		return "", fmt.Errorf("%q and HEAD have no commit in common%s", ref, advice)
	}
	return strings.TrimSpace(base), nil
}

// diff returns the regular files that changed, and the blobs of those deleted.
func (c *Dir) diff(ctx context.Context, env []string, base string, flags ...string) (changed []Version, deleted map[string]string, err error) {
	args := slices.Concat([]string{"diff-index", "--raw", "-z", "--no-abbrev", "-l0", "--ignore-submodules"}, flags, []string{base, "--", c.pathspec()})
	out, err := Call{Dir: c.Top, Env: env}.Run(ctx, args...)
	if err != nil {
		return nil, nil, err
	}
	return parseDiffIndex(out, c.Prefix)
}

// parseDiffIndex reads the output of git diff-index --raw -z, and takes prefix off its paths.
func parseDiffIndex(out, prefix string) (changed []Version, deleted map[string]string, err error) {
	deleted = map[string]string{}
	for rest := Fields(out); len(rest) > 0; {
		meta, names := strings.Fields(rest[0]), 1 // two modes, two blobs and a status
		if len(meta) == 5 && meta[4][0] == 'R' {
			names = 2
		}
		if len(meta) != 5 || len(rest) <= names {
			return nil, nil, fmt.Errorf("cannot read git's list of changes at %q", plain.Clip(rest[0], 100))
		}
		from, v := strings.TrimPrefix(rest[1], prefix), Version{Path: strings.TrimPrefix(rest[names], prefix), Blob: meta[3]}
		rest = rest[1+names:]
		if strings.HasPrefix(meta[0], ":100") {
			v.OldPath, v.OldBlob = from, meta[2]
		}
		switch {
		case meta[4] == "U":
			return nil, nil, fmt.Errorf("%q has a merge conflict; settle it, then: git add", v.Path)
		case meta[4] == "D":
			deleted[from] = v.OldBlob
		case strings.HasPrefix(meta[1], "100"):
			changed = append(changed, v)
		}
	}
	return changed, deleted, nil
}

// Blobs returns the contents of the versions' blobs, old and new, by id.
func (c *Dir) Blobs(ctx context.Context, versions []Version) (map[string]string, error) {
	var ids []string
	for _, v := range versions {
		ids = append(ids, strings.Fields(v.Blob+" "+v.OldBlob)...)
		for _, in := range v.Incoming {
			ids = append(ids, strings.Fields(in.Blob+" "+in.BaseBlob)...)
		}
	}
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	blobs := map[string]string{}
	err := Call{Dir: c.Top}.readBlobs(ctx, ids, math.MaxInt, func(i int, data string, found bool) {
		if found {
			blobs[ids[i]] = data
		}
	})
	for _, id := range ids {
		if _, found := blobs[id]; !found {
			return nil, errors.Join(fmt.Errorf("this clone lacks the contents %s; if it is partial, clone it again without --filter", id), err)
		}
	}
	return blobs, nil
}

func isShallow(ctx context.Context, dir string) (bool, error) {
	out, err := Run(ctx, dir, "rev-parse", "--is-shallow-repository")
	return strings.HasPrefix(out, "true"), err
}
