// Package gitcmd starts git in a repository that may only have been cloned.
// Use [In] wherever git would look for a repository.
package gitcmd

import (
	"context"
	"os/exec"
)

// In prepares a git command that runs in dir. A committed directory can be laid
// out as a bare repository, whose config names programs for git to run, so git
// is told to use no such repository that it merely finds.
func In(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "safe.bareRepository=explicit"}, args...)...)
	cmd.Dir = dir
	return cmd
}
