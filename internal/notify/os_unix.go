//go:build unix

package notify

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

// privateTempDir makes or finds a directory that only this user can enter.
func privateTempDir(name string) (string, error) {
	dir := filepath.Join(os.TempDir(), name+"-"+strconv.Itoa(os.Getuid()))
	if err := os.Mkdir(dir, 0o700); err != nil && !os.IsExist(err) {
		return "", err
	}
	info, err := os.Lstat(dir)
	if err == nil && (!info.IsDir() || info.Mode().Perm() != 0o700 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid()) {
		err = fmt.Errorf("%s is not private to you", dir)
	}
	return dir, err
}
