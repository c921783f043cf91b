package history

import (
	"os"
	"path/filepath"
)

// A Load is where an assistant reads a person's instructions for every project.
type Load struct {
	// Dir returns the directory of those instructions, or "" if the assistant is not installed.
	Dir func() string
	// Files are their names. The assistant reads only the first that is not blank.
	Files []string
	// Import returns a line that makes the assistant read the file at path, or
	// "" if there is none, so that it needs a copy.
	Import func(path string) string
}

// installedIn returns the directory that a variable names, or else the one in the person's home, if it exists.
func installedIn(variable, name string) string {
	dir := os.Getenv(variable)
	if dir == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		dir = filepath.Join(home, name)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return ""
	}
	return dir
}
