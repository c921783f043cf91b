package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// ErrNoFile says that a fetched commit has none of the files asked for.
var ErrNoFile = errors.New("no such file is committed")

// FetchFile returns the first of names that another repository has at ref, and the
// commit. It is stet's only use of git's network. The commit goes to a temporary
// bare repository and is never checked out, so no hook, filter or submodule runs.
// The caller must refuse a source whose transport names a command.
func FetchFile(ctx context.Context, source, ref string, names []string, limit int64) (text, commit string, err error) {
	tmp, err := os.MkdirTemp("", "stet-fetch-")
	if err != nil {
		return "", "", err
	}
	defer os.RemoveAll(tmp)
	call := Call{Dir: tmp, OnlyDir: true, fetches: true}
	run := func(args ...string) (out string) { // does nothing after a failure
		if err == nil {
			out, err = call.Run(ctx, append([]string{"--git-dir", filepath.Join(tmp, "repo"), "-c", "core.hooksPath=" + os.DevNull}, args...)...)
		}
		if errors.Is(err, exec.ErrWaitDelay) { // a shared ssh connection outlives git
			err = nil
		}
		return out
	}
	run("init", "--quiet", "--bare", "--template=")
	run("fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", "--", source, ref)
	commit = strings.TrimSpace(run("rev-parse", "--verify", "FETCH_HEAD^{commit}"))
	for _, name := range names {
		listed := strings.Fields(run("ls-tree", "--long", commit, "--", name)) // mode, type, id, size, name
		if len(listed) < 4 {
			continue
		}
		if !strings.HasPrefix(listed[0], "100") {
			return "", "", fmt.Errorf("its %s is a link or a folder", name)
		}
		if size, _ := strconv.ParseInt(listed[3], 10, 64); size > limit {
			return "", "", fmt.Errorf("its %s is over the limit of %d MB", name, limit>>20)
		}
		text = run("cat-file", "blob", listed[2])
		return text, commit, err
	}
	if err == nil {
		err = ErrNoFile
	}
	return "", "", err
}
