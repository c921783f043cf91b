//go:build unix

package brain

import (
	"os/exec"
	"syscall"
)

// runInGroup runs cmd in a process group that ends when cmd does. A group of its
// own misses the terminal's Ctrl-C, so its leader is a shell that waits on a
// pipe from this process, and ends the group however this process dies.
func runInGroup(cmd *exec.Cmd) error {
	leader := exec.Command("/bin/sh", "-c", `read -r line; rm -r -- "$1"; kill -KILL 0`, "sh", cmd.Dir)
	leader.Dir, leader.Env = "/", []string{"PATH=/usr/bin:/bin"}
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := leader.StdinPipe(); err != nil {
		return err
	}
	if err := leader.Start(); err != nil {
		return err
	}
	group := leader.Process.Pid
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	cmd.Cancel = func() error { return syscall.Kill(-group, syscall.SIGKILL) }
	err := cmd.Run()
	_ = cmd.Cancel()  // it fails only if the group has already ended
	_ = leader.Wait() // the leader was just killed
	return err
}
