package hookcore

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"stet/internal/plain"
)

func findStet() (string, error) {
	self, _ := os.Executable()
	if resolved, err := filepath.EvalSymlinks(self); err == nil {
		self = resolved
	}
	for _, name := range []string{filepath.Join(filepath.Dir(self), "stet"), "stet"} {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil
		}
	}
	return "", errors.New("stet is neither beside stet-hook nor on PATH")
}

// runStet runs stet with no shell, and returns what to show the person.
// That is empty only if the command succeeded and printed nothing.
func runStet(dir string, args []string, limit time.Duration) string {
	program, err := findStet()
	if err != nil {
		return "stet: nothing was done, since " + err.Error() + "\nstet: hint: install the two together"
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second/2
	out, err := cmd.CombinedOutput()
	text := plain.Clip(strings.TrimSpace(plain.Text(string(out))), maxMessage)
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err != nil && ctx.Err() != nil:
		text += "\nstet: stopped after " + limit.String() + ", perhaps with its work done; see: stet rules, stet status"
	case err != nil && (text == "" || exited && !exit.Exited()):
		text += "\nstet: " + args[0] + " failed: " + err.Error()
	}
	return strings.TrimSpace(text)
}
