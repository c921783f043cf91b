package detach

import (
	"os/exec"
	"syscall"
)

// Prepare gives cmd a process group of its own, and no window.
func Prepare(cmd *exec.Cmd) {
	const noWindow = 0x08000000
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP | noWindow}
}
