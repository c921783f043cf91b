package history

import (
	"os"
	"path/filepath"

	"stet/internal/client"
	"stet/internal/safefile"
)

// An Assistant is a client whose conversations stet can learn from.
type Assistant struct {
	*client.Client
	// Personal says where it reads a person's instructions for every project.
	Personal PersonalFiles

	format format
	// retention returns a warning if it is set to delete its history. It is nil if there is no such setting.
	retention func() string
}

// PersonalFiles are an assistant's files of instructions for every project.
type PersonalFiles struct {
	// Dir holds the files. It is "" if the assistant is not installed.
	Dir func() string
	// Names are in order of precedence: the assistant reads only the first that is not blank.
	Names []string

	importLine func(path string) string // nil if it cannot import a file
}

// ImportLine returns a line that makes the assistant read the file at path, or
// "" if there is no such line and the assistant needs a copy.
func (p PersonalFiles) ImportLine(path string) string {
	if p.importLine == nil {
		return ""
	}
	return p.importLine(path)
}

// Assistants lists every assistant.
func Assistants() []Assistant { return []Assistant{claude, codex, gemini, copilot, opencode()} }

// RetentionWarning says that the assistant is set to delete its history, and
// how to change that. It returns "" if the history is kept.
func (a Assistant) RetentionWarning() string {
	if a.retention == nil {
		return ""
	}
	return a.retention()
}

// Version changes when files that were already read might now read differently.
// Raise the number after changing what a reader returns.
func Version() string {
	version := "4"
	for _, a := range Assistants() {
		version += " " + a.Name
	}
	return version
}

// installedDir returns a client's folder in the person's home, or "" if it has none.
func installedDir(c *client.Client) string {
	dir := c.UserDir()
	if _, err := os.UserHomeDir(); err != nil && !filepath.IsAbs(dir) {
		return "" // it would be the project's folder of that name
	}
	if !safefile.IsDir(dir) {
		return ""
	}
	return dir
}

// installedSubdirs returns the paths of some folders in [installedDir].
func installedSubdirs(c *client.Client, names ...string) (dirs []string) {
	top := installedDir(c)
	if top == "" {
		return nil
	}
	for _, name := range names {
		dirs = append(dirs, filepath.Join(top, name))
	}
	return dirs
}
