package git

import (
	"context"
	"slices"
	"strings"
	"time"
)

// NamesSince returns, from the directory, every name that the working tree has
// changed since it left ref: links, modes and both ends of a move too.
func (c *Dir) NamesSince(ctx context.Context, ref string) ([]string, error) {
	base, err := c.mergeBase(ctx, ref)
	if err != nil {
		return nil, err
	}
	out, err := Run(ctx, c.Top, "-c", "diff.autoRefreshIndex=true", "diff", "--name-only", "--no-ext-diff", "--no-renames", "--ignore-submodules=dirty", "-z", base, "--", c.pathspec())
	if err != nil {
		return nil, err
	}
	names := c.inside(Fields(out))
	untracked, err := c.list(ctx)
	for _, v := range untracked {
		names = append(names, v.Path)
	}
	slices.Sort(names)
	return names, err
}

// NamesStaged is [Dir.NamesSince] for the next commit. A merge has none of its own.
func (c *Dir) NamesStaged(ctx context.Context) ([]string, error) {
	if merged, _, err := c.inProgress(ctx); err != nil || len(merged) > 0 {
		return nil, err
	}
	names, err := c.StagedNames(ctx)
	return c.inside(names), err
}

// NamesUnsaved returns, from the directory, the names that differ from HEAD and, with unpushed, those in commits that no remote has.
func (c *Dir) NamesUnsaved(unpushed bool, deadline time.Time) (names []string, err error) {
	out, err := Call{Dir: c.Top}.Until(deadline, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all", "--", c.pathspec())
	for _, record := range Fields(out) {
		names = append(names, record[min(len(record), len("XY ")):])
	}
	if unpushed && err == nil {
		out, err = Call{Dir: c.Top}.Until(deadline, "log", "--format=", "--name-only", "--no-renames", "--no-show-signature", "-z", "--ignore-missing", "HEAD", "--not", "--remotes", "--", c.pathspec())
		names = append(names, Fields(out)...)
	}
	return c.inside(names), err
}

// inside takes names from the top, and returns those below the directory, from there.
func (c *Dir) inside(names []string) (below []string) {
	for _, name := range names {
		if rest, ok := strings.CutPrefix(name, c.Prefix); ok && rest != "" {
			below = append(below, rest)
		}
	}
	return below
}

// AtBase returns what some files, named from the directory, held where the working tree left ref. One that did not exist is missing.
func (c *Dir) AtBase(ctx context.Context, ref string, names ...string) (map[string]string, error) {
	base, err := c.mergeBase(ctx, ref)
	if err != nil {
		return nil, err
	}
	texts := map[string]string{}
	for _, name := range names {
		listed, err := Run(ctx, c.Top, "--literal-pathspecs", "ls-tree", base, "--", c.Prefix+name)
		if err == nil && listed != "" {
			texts[name], err = Run(ctx, c.Top, "cat-file", "blob", base+":"+c.Prefix+name)
		}
		if err != nil {
			return nil, err
		}
	}
	return texts, nil
}
