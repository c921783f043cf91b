package client

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
)

// Absolute finds a path that a call names. It does not clean it, since ".." after a symlink is not its parent.
func Absolute(path, dir string) string {
	path = native(path)
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		dir, _ = os.UserHomeDir()
		path = rest
	}
	switch {
	case filepath.IsAbs(path):
		return path
	case path != "" && os.IsPathSeparator(path[0]): // on Windows, from the top of the current drive
		return filepath.VolumeName(dir) + path
	}
	return dir + string(filepath.Separator) + path
}

// native returns a path as this system spells it.
func native(path string) string {
	if runtime.GOOS != "windows" {
		return path
	}
	return windowsPath(path)
}

// drive matches C:\ and c:/, an editor's /c:/ and /c%3A/, Git Bash's /c/, and the \\?\C:\ of a long path.
var drive = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:\\\\\?\\|/)?([a-zA-Z])(?::|%3[aA])|/([a-zA-Z]))(?:[/\\]|$)`)
})

// windowsPath gives a path backslashes, and its drive the form C:.
func windowsPath(path string) string {
	if m := drive().FindStringSubmatch(path); m != nil {
		path = strings.ToUpper(m[1]+m[2]) + `:\` + path[len(m[0]):]
	}
	return strings.ReplaceAll(path, "/", `\`)
}
