//go:build unix

package detach

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// Prepare gives cmd a session of its own, and none of this process's descriptors.
func Prepare(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		if fd, _ := strconv.Atoi(entry.Name()); fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
}
