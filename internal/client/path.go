package client

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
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

// windowsPath gives a path backslashes, and its drive the form C:. It reads an
// editor's /c:/ and /c%3A/, Git Bash's /c/, and the \\?\C:\ of a long path.
func windowsPath(path string) string {
	path = strings.ReplaceAll(path, "/", `\`)
	rest, rooted := strings.CutPrefix(path, `\\?\`)
	if !rooted {
		rest, rooted = strings.CutPrefix(path, `\`)
	}
	first, below, _ := strings.Cut(rest, `\`)
	letter, marked := strings.CutSuffix(strings.Replace(strings.ToUpper(first), "%3A", ":", 1), ":")
	if len(letter) == 1 && 'A' <= letter[0] && letter[0] <= 'Z' && (marked || rooted) {
		return letter + `:\` + below
	}
	return path
}
