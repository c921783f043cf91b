package browsertest

import (
	"bytes"
	"os"
	"path/filepath"
)

// Traces lists what is in a browser's temporary directory, and the processes that were started for it.
func Traces(dir string) []string {
	found, _ := filepath.Glob(filepath.Join(dir, "*"))
	commands, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range commands {
		if line, _ := os.ReadFile(file); bytes.Contains(line, []byte(dir)) {
			found = append(found, file)
		}
	}
	return found
}
