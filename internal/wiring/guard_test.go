package wiring

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestGuardsExitZeroWithoutStet(t *testing.T) {
	sh, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("no sh")
	}
	dir := t.TempDir()
	run := func(c call) (out string, exit int) {
		cmd := exec.CommandContext(t.Context(), sh, "-c", c.Command)
		cmd.Env = []string{"PATH=" + dir}
		stdout, err := cmd.Output()
		if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
			t.Fatal(err)
		}
		return string(stdout), cmd.ProcessState.ExitCode()
	}
	for _, line := range []call{{Command: "stet-hook"}, portableHook, commandCall("wrapper", "")} {
		for _, guard := range []string{orTrue, thenExit, keepWake, orSay} {
			c := line.then(guard)
			if !c.isHook() || !c.isGuarded() || line.isGuarded() {
				t.Errorf("%s is not recognised", c.Command)
			}
			if out, exit := run(c); exit != 0 || strings.Contains(out, "systemMessage") != (guard == orSay) {
				t.Errorf("%s: exit %d, and %q", c.Command, exit, out)
			}
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "stet-hook"), []byte("#!"+sh+"\nexit 2\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	if _, exit := run(portableHook.waker().then(keepWake)); exit != 2 {
		t.Errorf("the waker's exit 2 became %d", exit)
	}
}
