// Package git runs git, in a repository that may only have been cloned, and knows
// where git keeps things.
//
// Start with [Around] for the layout of a checkout, which starts no process, with
// [Open] for what changed in one, and with [Run] for any other question. Nothing
// else in stet starts git.
//
// stet supports git 2.30. Mind that rev-parse prints back an option that it does
// not know, such as --path-format, and succeeds.
package git

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"stet/internal/plain"
)

var (
	// ErrNoRepository is given for a directory outside any checkout.
	ErrNoRepository = errors.New("this is not a git repository")
	// ErrOtherOwner is git's refusal to work in a repository of another user.
	ErrOtherOwner = errors.New("git refuses this repository, because another user owns it and safe.directory does not list it")
)

// A Call says where and how git runs. Git is told to take no optional locks,
// and not to fetch the missing objects of a partial clone.
type Call struct {
	Dir, Input string
	Env        []string  // added to this program's
	Warnings   io.Writer // if set, is sent git's stderr
	// OnlyDir has Dir alone choose the repository. Inside one of git's hooks,
	// GIT_DIR and its kin otherwise name the hook's.
	OnlyDir bool

	fetches bool          // git may reach other repositories, as far as the person's settings let it
	grace   time.Duration // how long to wait, once git has ended, for its children to close its output
}

// Run is [Call.Run] with only a directory.
func Run(ctx context.Context, dir string, args ...string) (string, error) {
	return Call{Dir: dir}.Run(ctx, args...)
}

// Run returns what a git command printed, even if it then failed.
func (c Call) Run(ctx context.Context, args ...string) (string, error) {
	var out, complaint strings.Builder
	cmd := c.command(ctx, args...)
	cmd.Stdout = &out
	cmd.Stderr = io.MultiWriter(&complaint, cmp.Or(c.Warnings, io.Discard))
	err := cmd.Run()
	switch line, _, _ := strings.Cut(complaint.String(), "\n"); {
	case err == nil:
	case ctx.Err() != nil:
		err = errors.New("git took too long")
	case strings.Contains(complaint.String(), "--add safe.directory"): // no status says so, but every version and language names the setting
		err = ErrOtherOwner
	case line != "":
		err = complaintError{"git said: " + plain.Clip(plain.Line(line), 200), err}
	}
	return out.String(), err
}

// A complaintError has git's words, and wraps its exit status.
type complaintError struct {
	words string
	cause error
}

func (e complaintError) Error() string { return e.words }
func (e complaintError) Unwrap() error { return e.cause }

// MergeFile returns the text that git merge-file makes, and whether it has no conflict.
func MergeFile(ctx context.Context, args ...string) (text string, clean bool, err error) {
	text, err = Run(ctx, "", append([]string{"merge-file", "--stdout"}, args...)...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 && exit.ExitCode() <= 127 { // the number of conflicts
		return text, false, nil
	}
	return text, err == nil, err
}

// hookGrace is the grace for a call with a deadline. It is short, since an agent is waiting.
const hookGrace = 200 * time.Millisecond

// Until is [Call.Run] with a deadline.
func (c Call) Until(deadline time.Time, args ...string) (string, error) {
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	c.grace = hookGrace
	return c.Run(ctx, args...)
}

// command keeps git from using a bare repository that it merely finds. A committed
// directory can be laid out as one, whose config names programs for git to run.
func (c Call) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "safe.bareRepository=explicit"}, args...)...)
	env := slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return c.OnlyDir && slices.Contains([]string{"GIT_DIR", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_INDEX_FILE", "GIT_WORK_TREE"}, name)
	})
	if !c.fetches {
		env = append(env, "GIT_ALLOW_PROTOCOL=none")
	}
	cmd.Env = slices.Concat(env, []string{"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_FLUSH=0"}, c.Env)
	cmd.Dir = c.Dir
	cmd.Stdin = strings.NewReader(c.Input)
	cmd.WaitDelay = cmp.Or(c.grace, time.Second)
	if cmd.Err == nil && inEmbeddedRepository(c.Dir) { // git before 2.38 ignores the setting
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

// Fields splits the output of a git command run with -z.
func Fields(out string) []string {
	all := strings.Split(out, "\x00")
	return all[:len(all)-1]
}
