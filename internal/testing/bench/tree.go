package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const treeFiles = 100_000

// bigTree returns a git repository of 100,000 committed files, which suites share.
func (b *bench) bigTree() (string, error) { return b.treeOf(treeFiles) }

// treeOf returns a git repository of so many committed files, with no canon. It makes each size once.
func (b *bench) treeOf(files int) (string, error) {
	root := filepath.Join(b.scratch, fmt.Sprint("tree-of-", files))
	if _, err := os.Stat(root); err == nil {
		return root, removeProject(root)
	}
	for n := range files {
		dir := filepath.Join(root, fmt.Sprintf("src/area%d/part%d", n/100, n/20%5))
		if n%20 == 0 {
			if err := os.MkdirAll(dir, 0o777); err != nil {
				return "", err
			}
		}
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("file%d.go", n%20)), []byte("package part\n\nfunc Total() {}\n"), 0o600); err != nil {
			return "", err
		}
	}
	for _, args := range [][]string{{"init"}, {"add", "."}, {"commit", "-m", "Start"}} {
		if err := git(root, args...); err != nil {
			return "", err
		}
	}
	return root, nil
}

// removeProject also removes the copies of its entries, which doctor would report as lost.
func removeProject(root string) error {
	return errors.Join(os.RemoveAll(filepath.Join(root, ".stet")), os.RemoveAll(filepath.Join(root, ".git", "stet")))
}

func git(dir string, args ...string) error {
	settings := []string{"-C", dir, "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"}
	if out, err := exec.Command("git", append(settings, args...)...).CombinedOutput(); err != nil {
		return fmt.Errorf("git %s: %w: %.500s", args[0], err, out)
	}
	return nil
}
