//go:build unix

package safefile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestWriteKeepsLinkAndMode(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("real", []byte("old"), 0o600), os.Symlink("real", "link"), Write("link", []byte("new"), 0o666))
	data, _ := os.ReadFile("real")
	info, _ := os.Stat("real")
	entries, _ := os.ReadDir(".")
	if target, _ := os.Readlink("link"); target != "real" || string(data) != "new" || info.Mode().Perm() != 0o600 || len(entries) != 2 {
		t.Errorf("link to %q, contents %q, mode %v, files %v", target, data, info.Mode(), entries)
	}
	check(t, os.Chmod("real", 0o400))
	if err := Write("link", nil, 0o666); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("read-only: got %v", err)
	}
}

func TestReadRefusesWhatCouldHang(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, syscall.Mkfifo("pipe", 0o600), os.WriteFile("big", make([]byte, 11), 0o600))
	if _, err := Read("pipe", 10); err == nil {
		t.Error("read a pipe")
	}
	if _, err := Read("big", 10); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestResolve(t *testing.T) {
	root := Resolve(t.TempDir())
	t.Chdir(root)
	check(t, os.MkdirAll("a/b", 0o777), os.Symlink("a/b", "dir"), os.Symlink("dir/new", "dangling"), os.Symlink("loop", "loop"))
	for path, want := range map[string]string{
		"dir/x/y": "a/b/x/y", "dangling": "a/b/new", "dangling/x": "a/b/new/x", "dir/../x": "a/x", "no/../a": "a", "loop/x": "loop/x",
	} {
		if got := Resolve(root + "/" + path); got != filepath.Join(root, want) {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestLockExcludesGoroutines(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	unlock, err := Lock(t.Context(), path)
	check(t, err)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Lock(cancelled, path); !errors.Is(err, context.Canceled) {
		t.Fatalf("a second holder: %v", err)
	}
	unlock()
	unlock, err = Lock(cancelled, path)
	check(t, err)
	unlock()
}

// Earlier releases call flock(2) themselves.
func TestLockExcludesAnOlderStet(t *testing.T) {
	path := filepath.Join(t.TempDir(), "write.lock")
	older, err := os.Create(path)
	check(t, err)
	unlock, err := Lock(t.Context(), path)
	check(t, err)
	take := func() error { return syscall.Flock(int(older.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) }
	if err := take(); !errors.Is(err, syscall.EWOULDBLOCK) {
		t.Fatalf("the older got in: %v", err)
	}
	unlock()
	check(t, take())
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Lock(cancelled, path); !errors.Is(err, context.Canceled) {
		t.Fatalf("the newer got in: %v", err)
	}
	check(t, older.Close())
}

func TestOwnFilesFollowNoLink(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("real", []byte("old"), 0o600), os.Symlink("real", "link"))
	if _, err := Lock(t.Context(), "link"); err == nil {
		t.Error("locked through a link")
	}
	check(t, WriteOwn("link", []byte("new"), 0o666))
	if data, _ := os.ReadFile("real"); string(data) != "old" || IsLink("link") {
		t.Errorf("wrote through the link: %q", data)
	}
}
