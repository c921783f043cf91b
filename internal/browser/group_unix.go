//go:build unix

package browser

import (
	"os"
	"os/exec"
	"syscall"
)

// A group is the process group that holds the browser. Its leader is a shell
// that waits on a pipe from this process, and so clears up even after SIGKILL.
type group struct{ leader *exec.Cmd }

const cleanUpScript = `trap '' HUP INT TERM; read -r line; kill -TERM 0; rm -rf "$1"; sleep 2; rm -rf "$1"; kill -KILL 0`

func newGroup(dir string) (*group, error) {
	leader := exec.Command("/bin/sh", "-c", cleanUpScript, "sh", dir)
	leader.Dir, leader.Env = "/", []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := leader.StdinPipe(); err != nil { // held open by leader until Wait
		return nil, err
	}
	if err := leader.Start(); err != nil {
		return nil, err
	}
	return &group{leader}, nil
}

func (g *group) start(cmd *exec.Cmd, p *pipe) error {
	cmd.ExtraFiles = []*os.File{p.childCommands, p.childReplies}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.leader.Process.Pid}
	return cmd.Start()
}

func (g *group) kill() {
	_ = syscall.Kill(-g.leader.Process.Pid, syscall.SIGKILL)
	_ = g.leader.Wait()
}
