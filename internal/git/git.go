// Package git starts git in a repository that may only have been cloned.
// Use [In] wherever git would look for a repository.
//
// stet supports git 2.30. Mind that rev-parse prints back an option that it does
// not know, such as --path-format, and succeeds.
package git

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// In prepares a git command that runs in dir. A committed directory can be laid
// out as a bare repository, whose config names programs for git to run, so git
// is kept from using such a repository that it merely finds.
func In(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "safe.bareRepository=explicit"}, args...)...)
	cmd.Dir = dir
	if cmd.Err == nil && inEmbeddedRepository(dir) { // git before 2.38 ignores the setting
		cmd.Err = errors.New("this folder is laid out as a bare repository inside a checkout, so git is not run in it")
	}
	return cmd
}

// inEmbeddedRepository reports whether git, looking upwards from dir, would come
// to a bare repository among the files of a checkout.
func inEmbeddedRepository(dir string) bool {
	dir = filepath.Clean(dir)
	has := func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	for bare := false; dir != filepath.Dir(dir) && filepath.Base(dir) != ".git"; dir = filepath.Dir(dir) {
		if has(".git") {
			return bare
		}
		bare = bare || has("HEAD") && (has("commondir") || has("objects") && has("refs"))
	}
	return false
}

// ErrOtherOwner is git's refusal to work in a repository of another user.
var ErrOtherOwner = errors.New("git refuses this repository, because another user owns it and safe.directory does not list it")

// Refused reports whether what git printed on stderr is [ErrOtherOwner]. Git has
// no exit status for it, but names the setting in every version and language.
func Refused(stderr string) bool { return strings.Contains(stderr, "--add safe.directory") }
