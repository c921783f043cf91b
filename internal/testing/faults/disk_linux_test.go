package faults

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// inNamespace reports whether the test has mounts and user limits of its own.
// If not, it runs the test again in a process that does, and the caller returns.
func inNamespace(t *testing.T) bool {
	const env = "STET_FAULTS_NAMESPACE"
	if os.Getenv(env) == t.Name() {
		return true
	}
	t.Parallel()
	cmd := exec.CommandContext(t.Context(), "/proc/self/exe", "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), env+"="+t.Name())
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: unix.CLONE_NEWUSER | unix.CLONE_NEWNET, Unshareflags: unix.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	out, err := cmd.CombinedOutput()
	switch {
	case cmd.ProcessState == nil, strings.Contains(string(out), "--- SKIP") && err == nil:
		t.Skipf("no private namespace here: %v\n%s", err, out)
	case err != nil:
		t.Errorf("%v\n%s", err, out)
	default:
		t.Logf("%s", out)
	}
	return false
}

func mount(t *testing.T, source, dir, kind string, flags uintptr, options string) {
	if err := unix.Mount(source, dir, kind, flags, options); err != nil {
		t.Skipf("cannot mount here: %v", err)
	}
	t.Cleanup(func() { _ = unix.Unmount(dir, unix.MNT_DETACH) })
}

// attempt runs a write under a fault, and reports whether it got through. If
// it did not, it must have named the cause.
func (tr trial) attempt(p project, cmd *exec.Cmd, when, cause string) (done bool) {
	p.Helper()
	out, err := cmd.CombinedOutput()
	switch {
	case err != nil && cmd.ProcessState.ExitCode() != 1:
		p.Errorf("%s: %v\n%s", when, err, out)
	case strings.Contains(string(out), cause):
	case err != nil:
		p.Errorf("%s: it failed without saying %q:\n%s", when, cause, out)
	default:
		p.wantOneOf(when+", and no complaint", tr.new)
		return true
	}
	return false
}

// The disk gains a block, or a file, at a time, so that it runs out at each step of a write.
func TestFullDisk(t *testing.T) {
	if !inNamespace(t) {
		return
	}
	eachWrite(t, func(t *testing.T, tr trial) {
		disk, refused := t.TempDir(), 0
		mount(t, "tmpfs", disk, "tmpfs", 0, "size=16m")
		resize := func(options string) { must(t, unix.Mount("", disk, "", unix.MS_REMOUNT, options)) }
		for _, unit := range []string{"blocks", "inodes"} {
			for free, done := uint64(0), false; !done && !t.Failed(); free++ {
				p := tr.start.copyTo(filepath.Join(disk, "top"))
				var fs unix.Statfs_t
				must(t, unix.Statfs(disk, &fs))
				used := map[string]uint64{"blocks": fs.Blocks - fs.Bfree, "inodes": fs.Files - fs.Ffree}
				resize(fmt.Sprintf("nr_%s=%d", unit, used[unit]+free))
				when := fmt.Sprintf("with %d %s free", free, unit)
				done = tr.attempt(p, p.command("stet", tr.args...), when, "no space left")
				if !done {
					refused++
				}
				if free == 0 && strings.HasPrefix(p.state()["item footer"], "pending") {
					p.wantGate()
				}
				resize("size=16m,nr_inodes=10000")
				tr.recovers(p, when)
			}
		}
		t.Logf("ran out %d times", refused)
	})
}

// This needs no privilege, and cuts a write short where a full disk refuses it whole.
func TestFileSizeLimit(t *testing.T) {
	t.Parallel()
	eachWrite(t, func(t *testing.T, tr trial) {
		p := tr.start.copyTo(t.TempDir())
		tr.attempt(p, p.command("sh", append([]string{"-c", `ulimit -f 1; exec stet "$@"`, "sh"}, tr.args...)...), "at 512 bytes", "file too large")
		tr.recovers(p, "at 512 bytes")
	})
}

func TestReadOnlyStore(t *testing.T) {
	if !inNamespace(t) {
		return
	}
	eachWrite(t, func(t *testing.T, tr trial) {
		p := tr.start.copyTo(t.TempDir())
		dir := p.path(".stet")
		mount(t, dir, dir, "", unix.MS_BIND, "")
		must(t, unix.MountSetattr(unix.AT_FDCWD, dir, 0, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}))
		tr.attempt(p, p.command("stet", tr.args...), "read-only", "read-only file system")
		if tr.name == "note" {
			p.wantGate()
			p.wantReadable()
		}
		must(t, unix.Unmount(dir, unix.MNT_DETACH))
		tr.recovers(p, "read-only")
	})
}

func (p project) wantReadable() {
	p.Helper()
	for command, want := range map[string]string{
		"rules": "Log ids", "notes": "rounded once", "status": "Which footer?", "await footer --timeout 1 --json": `"pending"`,
	} {
		if out, _ := p.command("stet", strings.Fields(command)...).Output(); !strings.Contains(string(out), want) {
			p.Errorf("stet %s does not show %q:\n%s", command, want, out)
		}
	}
}
