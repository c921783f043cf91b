package survey

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"stet/internal/git"
)

// command prepares a git that takes no lock and fetches nothing.
func command(ctx context.Context, dir, input string, args ...string) *exec.Cmd {
	cmd := git.In(ctx, dir, args...)
	cmd.Env = append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_FLUSH=0")
	cmd.Stdin, cmd.WaitDelay = strings.NewReader(input), 200*time.Millisecond
	return cmd
}

func runGit(dir, input string, deadline time.Time, args ...string) (string, error) {
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	var out strings.Builder
	cmd := command(ctx, dir, input, args...)
	cmd.Stdout = &out
	err := cmd.Run()
	return out.String(), err
}

// hashFiles returns the blob that each file would be, as far as git answers.
func hashFiles(root string, names []string, deadline time.Time) map[string]string {
	blobs := map[string]string{}
	for some := range slices.Chunk(names, 200) { // a command line has a limit
		out, _ := runGit(root, "", deadline, append([]string{"hash-object", "--"}, some...)...)
		for i, blob := range strings.Fields(out) {
			blobs[some[min(i, len(some)-1)]] = blob
		}
	}
	return blobs
}

// AtHead names a file's blob in HEAD for [ReadBlobs].
func AtHead(name string) string {
	if strings.Contains(name, "\n") { // git reads a name a line
		return "HEAD:"
	}
	return "HEAD:./" + name
}

// ReadBlobs calls visit for each blob, in order, until git fails or the deadline
// comes. A blob that git lacks, or that is over limit bytes, is not found.
func ReadBlobs(root string, blobs []string, limit int, deadline time.Time, visit func(i int, data string, found bool)) {
	if len(blobs) == 0 {
		return
	}
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	cmd := command(ctx, root, strings.Join(blobs, "\n")+"\n", "cat-file", "--buffer", "--batch=%(objectsize) %(objecttype)")
	pipe, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		return
	}
	for i, out := 0, bufio.NewReader(pipe); i < len(blobs) && ctx.Err() == nil; i++ {
		data, found, err := nextBlob(out, limit)
		if err != nil {
			break
		}
		visit(i, data, found)
	}
	cancel()
	_ = cmd.Wait()
}

// nextBlob reads one answer of git cat-file --batch.
func nextBlob(out *bufio.Reader, limit int) (data string, found bool, err error) {
	header, err := out.ReadString('\n')
	if err != nil || strings.HasSuffix(header, " missing\n") {
		return "", false, err
	}
	digits, kind, _ := strings.Cut(header, " ")
	size, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return "", false, err
	}
	var text strings.Builder
	to := io.Discard
	if found = kind == "blob\n" && size <= int64(limit); found {
		to = &text
	}
	if _, err = io.CopyN(to, out, size); err == nil {
		_, err = out.Discard(1)
	}
	return text.String(), found, err
}
