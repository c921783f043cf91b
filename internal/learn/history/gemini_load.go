package history

import (
	"os"
	"path/filepath"
)

var geminiLoad = Load{
	Dir:    geminiDir,
	Files:  []string{"GEMINI.md"},
	Import: func(string) string { return "" }, // it imports nothing from outside that directory
}

// geminiDir returns the client's directory, if it exists. Its variable moves the home around it.
func geminiDir() string {
	home := os.Getenv("GEMINI_CLI_HOME")
	if home == "" {
		return installedIn("GEMINI_CLI_HOME", ".gemini")
	}
	dir := filepath.Join(home, ".gemini")
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return ""
	}
	return dir
}
