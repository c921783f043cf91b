package tree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"stet/internal/git"
	"stet/internal/plain"
)

var errNoRepository = errors.New("this is not a git repository")

// runGit returns what a git command printed, even if it then failed. It takes no
// lock, and a partial clone fetches nothing for it.
func runGit(ctx context.Context, dir, input string, args ...string) (string, error) {
	out, _, err := gitWith(ctx, dir, input, nil, args...)
	return out, err
}

// gitWith is git with more in its environment. It also returns git's warnings.
func gitWith(ctx context.Context, dir, input string, env []string, args ...string) (_, _ string, _ error) {
	var out, complaint strings.Builder
	cmd := git.In(ctx, dir, args...)
	cmd.Env, cmd.WaitDelay = append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_FLUSH=0"), time.Second
	cmd.Env = append(cmd.Env, env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &out, &complaint
	err := cmd.Run()
	switch line, _, _ := strings.Cut(complaint.String(), "\n"); {
	case err == nil:
	case ctx.Err() != nil:
		err = errors.New("git took too long")
	case git.Refused(complaint.String()):
		err = git.ErrOtherOwner
	case line != "":
		err = fmt.Errorf("git said: %s", plain.Clip(plain.Line(line), 200))
	}
	return out.String(), complaint.String(), err
}

// fields splits the output of a git command run with -z.
func fields(out string) []string {
	all := strings.Split(out, "\x00")
	return all[:len(all)-1]
}

func isShallow(ctx context.Context, dir string) (bool, error) {
	out, err := runGit(ctx, dir, "", "rev-parse", "--is-shallow-repository")
	return strings.HasPrefix(out, "true"), err
}
