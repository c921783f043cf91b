package files

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"stet/internal/git"
	"stet/internal/scope"
)

// A Listing is the files that a project has now.
type Listing struct {
	*Index
	// NoGit is why git did not list them, or nil if it did.
	NoGit error
	// Complete is false if the walk that stood in for git reached its limit.
	Complete bool

	untracked []string
	sparse    []string // tracked, but git does not keep them on disk
	missing   []change // tracked, but not on disk
}

// List asks git for the files under root that it does not ignore. Failing
// that, it walks the directory, and stops after limit names.
func List(ctx context.Context, root string, fold bool, limit int) *Listing {
	f := &Listing{Complete: true}
	paths, err := f.askGit(ctx, root)
	if err != nil {
		f.NoGit = err
		paths, f.Complete, _ = Below(root, ".", limit)
	}
	f.Index = NewIndex(root, paths, fold)
	return f
}

func (f *Listing) askGit(ctx context.Context, root string) ([]string, error) {
	var deleted string
	var wg sync.WaitGroup
	wg.Go(func() { deleted, _ = git.Run(ctx, root, rawDiff("diff-files", "--diff-filter=D")...) })
	out, err := git.Run(ctx, root, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
	wg.Wait()
	switch {
	case err != nil && git.Top(root) == "":
		return nil, git.ErrNoRepository
	case err != nil:
		return nil, err
	case out == "":
		return nil, errors.New("git lists no file here")
	}
	gone := map[string]bool{}
	for _, s := range parseSteps(deleted) {
		f.missing = s.changes
	}
	for _, c := range f.missing {
		gone[c.from] = true
	}
	paths := git.Fields(out)
	for i, tagged := range paths {
		paths[i] = strings.TrimSuffix(tagged[2:], "/")
		switch tagged[0] {
		case '?':
			f.untracked = append(f.untracked, paths[i])
		case 'S':
			f.sparse = append(f.sparse, paths[i])
		}
	}
	if slices.Contains(paths, ".gitmodules") {
		out, _ := git.Run(ctx, root, "ls-files", "-z", "--recurse-submodules") // without these, OnDisk still looks
		paths = append(paths, git.Fields(out)...)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return gone[path] }), nil
}

// LeftOut reports whether globs cover a file that a sparse checkout leaves off
// the disk. No globs stand for every file.
func (f *Listing) LeftOut(globs ...string) bool {
	covered := f.Compile(globs...)
	return slices.ContainsFunc(f.sparse, func(name string) bool {
		if len(globs) > 0 && !covered.Match(name) {
			return false
		}
		_, err := os.Lstat(filepath.Join(f.root, name))
		return err != nil
	})
}

// Ignored returns those of globs that are for files which git ignores, such as
// a build's output. Whether there are any says nothing about the glob.
func (f *Listing) Ignored(ctx context.Context, globs []string) map[string]bool {
	ignored, bySample := map[string]bool{}, map[string][]string{}
	var input strings.Builder
	for _, g := range globs {
		for _, alternative := range scope.Alternatives(f.root, g) {
			sample := strings.NewReplacer("**/", "", "**", "x", "*", "x", "?", "x").Replace(alternative)
			sample = "./" + strings.TrimSuffix(sample, "/")
			if f.leafAbove(sample[2:]) != "" {
				continue // git refuses the lot for a path beyond a symlink
			}
			for _, s := range []string{sample, sample + "/x"} {
				bySample[s] = append(bySample[s], g)
				input.WriteString(s + "\x00")
			}
		}
	}
	if f.NoGit == nil && input.Len() > 0 {
		out, _ := git.Call{Dir: f.root, Input: input.String()}.Run(ctx, "check-ignore", "-z", "--stdin", "--no-index") // it fails if none is
		for _, sample := range git.Fields(out) {
			for _, g := range bySample[sample] {
				ignored[g] = true
			}
		}
	}
	return ignored
}

// leafAbove returns what is listed at or above name as if it were a file: a
// symlink, a submodule or another repository.
func (f *Listing) leafAbove(name string) string {
	for ; name != "." && name != "/" && name != ""; name = path.Dir(name) {
		if f.Has(name) {
			return name
		}
	}
	return ""
}

// OnDisk reports whether g may match something in a place that the listing
// does not go into: an ignored directory, a symlink or a submodule.
func (f *Listing) OnDisk(g string) bool {
	const limit = 50_000
	return slices.ContainsFunc(scope.Alternatives(f.root, g), func(alternative string) bool {
		base := scope.Base(alternative)
		if top := f.leafAbove(base); top != "" {
			if entries, err := os.ReadDir(filepath.Join(f.root, top)); err == nil && len(entries) == 0 {
				return true // a submodule that is not checked out
			}
		}
		if _, err := os.Lstat(filepath.Join(f.root, base)); err != nil || f.below(f.key(base)).size() > 0 {
			return false
		}
		below, complete, _ := Below(f.root, base, limit)
		return !complete || base == strings.TrimSuffix(alternative, "/") || slices.ContainsFunc(below, f.Compile(alternative).Match)
	})
}
