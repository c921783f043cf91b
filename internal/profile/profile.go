// Package profile finds what stet has learned about the person, outside any repository.
//
// Start with [Dir]. Nothing here writes, and the hook links it, so it uses only
// the standard library.
package profile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// The names of what learning keeps in [Dir].
const (
	File        = "HUMAN.md"
	Store       = "learned"
	Models      = "models"
	RefreshFile = "refresh.on" // exists while the refresh is on
)

const maxSize = 1 << 20

// Dir returns the directory of the profile, which need not exist.
func Dir() (string, error) {
	if dir := os.Getenv("STET_HOME"); dir != "" {
		if !filepath.IsAbs(dir) { // it would name another place in each project
			return "", fmt.Errorf("STET_HOME must be an absolute path, not %q", dir)
		}
		return filepath.Clean(dir), nil
	}
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "stet"), nil
	}
	if dir := os.Getenv("LOCALAPPDATA"); runtime.GOOS == "windows" && filepath.IsAbs(dir) {
		return filepath.Join(dir, "stet"), nil
	}
	home, err := os.UserHomeDir()
	switch {
	case err != nil || !filepath.IsAbs(home):
		return "", errors.New("there is no home directory to keep the profile in; name a directory in STET_HOME")
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", "stet"), nil
	}
	return filepath.Join(home, ".local", "share", "stet"), nil
}

// ConfigDir returns the directory of what the person writes for every repository,
// which suits a dotfiles repository and need not exist. With no home it is "".
func ConfigDir() string {
	dir := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(dir) {
		dir, _ = os.UserConfigDir()
	}
	if !filepath.IsAbs(dir) {
		return ""
	}
	return filepath.Join(dir, "stet")
}

// Path returns where the profile is, or would be.
func Path() (string, error) {
	dir, err := Dir()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, File), nil
}

// Exists reports whether there is a profile.
func Exists() bool { return has(File) }

// RefreshOn reports whether to learn when a conversation ends. It costs one stat.
func RefreshOn() bool { return has(RefreshFile) }

func has(name string) bool {
	dir, err := Dir()
	if err == nil {
		_, err = os.Stat(filepath.Join(dir, name))
	}
	return err == nil
}

// Read returns the profile. If there is none, the error is [os.ErrNotExist].
func Read() (string, error) {
	path, err := Path()
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxSize) {
		return "", fmt.Errorf("%s is not a text file of at most 1 MB", path)
	}
	data, err := os.ReadFile(path)
	return string(data), err
}
