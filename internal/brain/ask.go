package brain

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"stet/internal/plain"
)

const (
	timeoutEnv     = "STET_BRAIN_TIMEOUT"
	defaultTimeout = 3 * time.Minute
)

// Ask sends prompt and returns the model's words, which may be anything: the
// caller validates them. No process outlives the call.
func (b *Brain) Ask(ctx context.Context, prompt string) (reply string, err error) {
	limit, err := timeout()
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit,
		fmt.Errorf("%s did not answer within %v; allow longer with: %s=%v %s --brain %[1]s", b.Name, limit, timeoutEnv, 3*limit, b.caller))
	defer cancel()

	dir, err := os.MkdirTemp("", "stet-brain-")
	if err != nil {
		return "", fmt.Errorf("cannot make a directory to run %s in: %w", b.Name, err)
	}
	defer os.RemoveAll(dir)

	c := call{dir: dir, args: slices.Clone(b.client.args), stdin: prompt, megabytes: 1}
	if b.client.prepare != nil {
		if err := b.client.prepare(ctx, b.run, &c); err != nil {
			return "", err
		}
	}
	out, err := b.run(ctx, c)
	if err != nil {
		return "", err
	}
	reply, failure := b.client.read(out.stdout)
	failure = cmp.Or(failure, out.failure)
	if failure != "" {
		return "", explain(b.Name, b.client.login, failure)
	}
	reply = strings.TrimSpace(reply)
	if reply == "" {
		return "", fmt.Errorf("%s gave an empty reply; try again with: %s --brain %[1]s", b.Name, b.caller)
	}
	return reply, nil
}

func timeout() (time.Duration, error) {
	text := os.Getenv(timeoutEnv)
	if text == "" {
		return defaultTimeout, nil
	}
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		return 0, fmt.Errorf("%s is %q; set it to a duration such as 90s or 5m", timeoutEnv, text)
	}
	return limit, nil
}

var loggedOut = regexp.MustCompile(`(?i)not logged in|/login|(log|sign) ?in again|\b401\b|unauthorized`)

// explain turns what a client said into one line that ends in the next command.
func explain(name, login, failure string) error {
	if loggedOut.MatchString(failure) {
		return fmt.Errorf("%s is not logged in; log in with: %s", name, login)
	}
	return fmt.Errorf("%s failed: %s; check that it works by running: %[1]s", name, plain.Clip(plain.Line(failure), 200))
}

// A runner runs the client once. Its error is for a run that did not finish.
type runner func(context.Context, call) (output, error)

type call struct {
	args      []string
	stdin     string
	dir       string
	megabytes int // the most that it may print
}

type output struct {
	stdout  []byte
	failure string // empty after exit 0
}

func (b *Brain) run(ctx context.Context, c call) (output, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	stdout := &limitedBuffer{limit: c.megabytes << 20, onFull: func() {
		stop(fmt.Errorf("%s printed more than %d MB; try again with: %s --brain %[1]s", b.Name, c.megabytes, b.caller))
	}}
	stderr := &limitedBuffer{limit: 1 << 20, onFull: func() {}}
	cmd := exec.CommandContext(ctx, b.program, c.args...)
	cmd.Dir = c.dir
	cmd.Stdin = strings.NewReader(c.stdin)
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	inherited := slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(b.client.unset, name)
	})
	cmd.Env = slices.Concat(inherited, b.client.env, []string{"STET_BRAIN=1"})
	cmd.WaitDelay = time.Second // a child of the client may hold its output open

	err := runInGroup(cmd)
	out := output{stdout: stdout.data}
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return output{}, context.Cause(ctx)
	case errors.As(err, &exit):
		out.failure = cmp.Or(errorLine(stderr.data), exit.Error())
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return output{}, explain(b.Name, b.client.login, err.Error())
	}
	return out, nil
}

// errorLine picks the first error out of stderr, or else its last line.
func errorLine(stderr []byte) string {
	lines := strings.Split(string(bytes.TrimSpace(stderr)), "\n")
	for _, line := range lines {
		if strings.HasPrefix(strings.ToLower(line), "error") {
			return line
		}
	}
	return lines[len(lines)-1]
}

// limitedBuffer keeps the first limit bytes, and calls full when more arrive.
type limitedBuffer struct {
	limit  int
	data   []byte
	onFull func()
}

func (w *limitedBuffer) Write(p []byte) (int, error) {
	room := w.limit - len(w.data)
	if len(p) > room {
		w.onFull()
	}
	w.data = append(w.data, p[:min(room, len(p))]...)
	return len(p), nil
}
