package sweep

import (
	"context"
	"os"
	"slices"

	"stet/internal/git"
)

// forPreCommit works out what the pre-commit framework wants checked. It passes
// files but not its mode, so a file that is not staged means --all-files or --files.
func forPreCommit(ctx context.Context, opts Options) (_ Options, warning string, _ error) {
	// The entry "stet check --staged" is given no files, so only the environment shows who runs it.
	bare := opts.Staged && len(opts.Paths) == 0 && os.Getenv("PRE_COMMIT") == "1"
	if !opts.PreCommit && !bare {
		return opts, "", nil
	}
	if from := os.Getenv("PRE_COMMIT_FROM_REF"); from != "" {
		return Options{Paths: opts.Paths, Base: from}, "", nil
	}
	staged := Options{Paths: opts.Paths, Staged: true}
	if os.Getenv("GIT_INDEX_FILE") != "" { // git is making a commit
		return staged, "", nil
	}
	checkout, err := git.Open(".")
	if err != nil {
		return opts, "", err
	}
	names, err := checkout.StagedNames(ctx)
	slices.Sort(names)
	switch {
	case bare && len(names) == 0:
		return Options{}, "nothing is staged, so every file was checked", err
	case slices.ContainsFunc(opts.Paths, func(path string) bool { _, found := slices.BinarySearch(names, path); return !found }):
		return Options{Paths: opts.Paths}, "", err
	}
	return staged, "", err
}
