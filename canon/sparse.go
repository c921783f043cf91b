package canon

import (
	"context"
	"path/filepath"
	"strings"

	"stet/internal/git"
	"stet/internal/plain"
	"stet/internal/safefile"
)

// CheckedOut fails with [ErrUnreadable] if git tracks a canon here that it has
// left out of the working tree. Such a canon is not empty, and a new one would
// replace it at the next commit. Git is started only if a file is missing, and
// the checkout is sparse or was never filled.
func (s *Store) CheckedOut() error {
	var missing []string
	for _, kind := range []Kind{Rule, Note} {
		if !safefile.Exists(s.File(kind)) {
			missing = append(missing, s.File(kind))
		}
	}
	if len(missing) == 0 || s.origin != "" {
		return nil
	}
	c, ok := git.Around(s.dir)
	if !ok {
		return nil
	}
	ask := func(args ...string) string {
		args = append(append([]string{"--literal-pathspecs", "-c", "core.fsmonitor="}, args...), missing...)
		out, _ := git.Run(context.Background(), c.Top, args...) // without git, nothing is committed either
		return out
	}
	rel, _ := c.Name(s.dir)
	var cause, command string
	switch {
	case !safefile.Exists(filepath.Join(c.GitDir, "index")):
		if c.HasCommits() && ask("ls-tree", "HEAD", "--") != "" {
			cause, command = "nothing is checked out yet", "checkout"
		}
	case safefile.Exists(filepath.Join(c.GitDir, "info", "sparse-checkout")):
		if strings.Contains("\n"+ask("ls-files", "-t", "--"), "\nS ") {
			cause, command = "this sparse checkout leaves it out", "sparse-checkout add "+plain.ShellWord(rel)
		}
	}
	if cause == "" {
		return nil
	}
	err := errorf(ErrUnreadable, "git tracks %s, but %s; for its rules and notes to apply, run at the top of the checkout: git %s", rel, cause, command)
	return notCheckedOut{err, "git -C " + plain.ShellWord(c.Top) + " " + command}
}

type notCheckedOut struct {
	error
	fix string
}

func (e notCheckedOut) Unwrap() error { return e.error }

// Fix returns the command that checks the canon out, from any directory.
func (e notCheckedOut) Fix() string { return e.fix }
