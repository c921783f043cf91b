package faults

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// atChange runs cmd under ptrace, and kills it just before its nth change to
// the disk, once meanwhile has returned. It reports whether there was an nth.
// The programs that cmd starts are not traced.
func atChange(t *testing.T, cmd *exec.Cmd, n int, meanwhile func()) (killed bool) {
	t.Helper()
	runtime.LockOSThread() // a tracer is a thread
	defer runtime.UnlockOSThread()
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true, Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Skipf("cannot trace a process here: %v", err)
	}
	defer func() { _ = cmd.Wait() }() // already reaped: this frees its handle
	pid := cmd.Process.Pid
	for first := true; ; first = false {
		var status unix.WaitStatus
		thread, err := unix.Wait4(-pid, &status, unix.WALL, nil)
		signal := status.StopSignal()
		switch {
		case err == unix.EINTR:
			continue
		case err != nil:
			t.Fatal(err)
		case !status.Stopped() && thread == pid:
			return killed
		case !status.Stopped():
			continue
		case first:
			must(t, unix.PtraceSetOptions(pid, unix.PTRACE_O_TRACESYSGOOD|unix.PTRACE_O_TRACECLONE|unix.PTRACE_O_EXITKILL))
		case signal == unix.SIGTRAP|0x80 && changesDisk(thread):
			n--
			if n == 0 {
				meanwhile()
				killed = true
				must(t, unix.Kill(pid, unix.SIGKILL))
				continue
			}
		}
		if signal&^0x80 == unix.SIGTRAP || signal == unix.SIGSTOP { // the tracing's own
			signal = 0
		}
		_ = unix.PtraceSyscall(thread, int(signal)) // the thread may be gone
	}
}

// changesDisk reports whether a stopped thread is entering a system call that can change a file.
func changesDisk(thread int) bool {
	var call struct { // struct ptrace_syscall_info
		op   uint8
		_    [23]byte
		nr   uint64
		args [6]uint64
	}
	_, _, errno := unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GET_SYSCALL_INFO, uintptr(thread), unsafe.Sizeof(call), uintptr(unsafe.Pointer(&call)), 0, 0)
	if errno != 0 || call.op != unix.PTRACE_SYSCALL_INFO_ENTRY {
		return false
	}
	switch call.nr {
	case unix.SYS_OPENAT:
		return call.args[2]&(unix.O_CREAT|unix.O_TRUNC) != 0
	case unix.SYS_WRITE:
		file, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", thread, call.args[0]))
		return call.args[0] > 2 && strings.HasPrefix(file, "/")
	case unix.SYS_UNLINKAT, unix.SYS_MKDIRAT, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2, unix.SYS_COPY_FILE_RANGE:
		return true
	}
	return false
}
