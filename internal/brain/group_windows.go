package brain

import (
	"os/exec"
	"strconv"
)

// runInGroup runs cmd, and on a timeout ends its children with it. Ctrl-C
// reaches them through the console that they share with this process.
func runInGroup(cmd *exec.Cmd) error {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
	return cmd.Run()
}
