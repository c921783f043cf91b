package canon

import "path/filepath"

// Unstarted returns the project that [Init] would make at root, so that input
// can be checked against it first. It is only for reading, and holds nothing.
func Unstarted(root string) *Store {
	dir := filepath.Join(root, dirName)
	return &Store{root: root, dir: dir, state: dir}
}
