package browser

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A group is the job that holds the browser. Windows ends it when this process ends.
type group struct{ job windows.Handle }

func newGroup(dir string) (*group, error) {
	removeOldProfiles(filepath.Dir(dir))
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return &group{job}, err
}

// removeOldProfiles removes the profiles of runs that were killed. A running browser has
// its log open, which Windows then refuses to remove.
func removeOldProfiles(temp string) {
	logs, _ := filepath.Glob(filepath.Join(temp, scratchPrefix+"*", logFile))
	for _, log := range logs {
		if info, err := os.Stat(log); err == nil && time.Since(info.ModTime()) > startLimit && os.Remove(log) == nil {
			_ = os.RemoveAll(filepath.Dir(log))
		}
	}
}

func (g *group) start(cmd *exec.Cmd, p *pipe) error {
	ends := []syscall.Handle{syscall.Handle(p.childCommands.Fd()), syscall.Handle(p.childReplies.Fd())}
	for _, end := range ends {
		if err := syscall.SetHandleInformation(end, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
	}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", ends[0], ends[1]))
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: ends}
	if err := cmd.Start(); err != nil {
		return err
	}
	// Should this fail, the browser still exits with its pipe.
	_ = cmd.Process.WithHandle(func(process uintptr) { _ = windows.AssignProcessToJobObject(g.job, windows.Handle(process)) })
	return nil
}

func (g *group) kill() { _ = windows.CloseHandle(g.job) }
