package git

import (
	"bufio"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
)

// HashFiles returns the blob that each file would be, as far as git answers.
func HashFiles(root string, names []string, deadline time.Time) map[string]string {
	blobs := map[string]string{}
	for some := range slices.Chunk(names, 200) { // a command line has a limit
		out, _ := Call{Dir: root}.Until(deadline, append([]string{"hash-object", "--"}, some...)...)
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
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	_ = Call{Dir: root, grace: hookGrace}.readBlobs(ctx, blobs, limit, visit)
}

func (c Call) readBlobs(ctx context.Context, blobs []string, limit int, visit func(i int, data string, found bool)) error {
	if len(blobs) == 0 {
		return nil
	}
	c.Input = strings.Join(blobs, "\n") + "\n"
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd := c.command(ctx, "cat-file", "--buffer", "--batch=%(objectsize) %(objecttype)")
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	for i, out := 0, bufio.NewReader(pipe); i < len(blobs) && ctx.Err() == nil; i++ {
		data, found, err := nextBlob(out, limit)
		if err != nil {
			break
		}
		visit(i, data, found)
	}
	err = ctx.Err()
	stop()
	_ = cmd.Wait()
	return err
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
	found = kind == "blob\n" && size <= int64(limit)
	if found {
		to = &text
	}
	if _, err = io.CopyN(to, out, size); err == nil {
		_, err = out.Discard(1)
	}
	return text.String(), found, err
}
