package e2e

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// rerunIsolated runs this test binary again in a network namespace of its own.
// An error means that it did not start.
func rerunIsolated(env string) (code int, err error) {
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	uid, gid := os.Getuid(), os.Getgid()
	attempts := []*syscall.SysProcAttr{
		{Cloneflags: unix.CLONE_NEWNET},
		{ // without privilege, a user namespace grants the right to make one
			Cloneflags:  unix.CLONE_NEWNET | unix.CLONE_NEWUSER,
			UidMappings: []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}},
			AmbientCaps: []uintptr{unix.CAP_NET_ADMIN},
		},
	}
	for _, attr := range attempts {
		cmd := exec.Command(self, os.Args[1:]...)
		cmd.Env = append(os.Environ(), env)
		cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = os.Stdout, os.Stderr, attr
		if err = cmd.Run(); cmd.ProcessState != nil {
			return cmd.ProcessState.ExitCode(), nil
		}
	}
	return 0, err
}

// raiseLoopback turns on the one interface of a new namespace.
func raiseLoopback() error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(fd) }()
	lo, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	lo.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, lo)
}
