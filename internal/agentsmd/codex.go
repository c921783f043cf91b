package agentsmd

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"stet/internal/client"
	"stet/internal/git"
)

// codexFallback returns the name of the file in root that Codex loads for as
// long as there is no AGENTS.md, or "".
func codexFallback(root string) string {
	for _, name := range codexFallbackNames(root) {
		if info, err := os.Stat(filepath.Join(root, name)); err == nil && info.Mode().IsRegular() && filepath.IsLocal(name) && name != "AGENTS.md" {
			return filepath.ToSlash(name)
		}
	}
	return ""
}

// codexFallbackNames reads the setting from the nearest configuration that has it.
func codexFallbackNames(root string) []string {
	dirs := []string{filepath.Join(root, client.Codex.Dir)}
	for dir, top := root, git.Top(root); top != "" && dir != top; {
		dir = filepath.Dir(dir)
		dirs = append(dirs, filepath.Join(dir, client.Codex.Dir))
	}
	for _, dir := range append(dirs, client.Codex.UserDir()) {
		var config struct {
			Names *[]string `toml:"project_doc_fallback_filenames"`
		}
		text := strings.TrimPrefix(readSmall(filepath.Join(dir, client.Codex.UserFile)), "\ufeff")
		if toml.Unmarshal([]byte(text), &config) == nil && config.Names != nil {
			return *config.Names
		}
	}
	return nil
}

// HiddenFromCodex returns the file of instructions that Codex would load but for
// an AGENTS.md that stet made and nobody else has written in, or "".
func HiddenFromCodex(root string) string {
	if !agentsFileIsOurs(root) {
		return ""
	}
	return codexFallback(root)
}

func agentsFileIsOurs(root string) bool {
	d, err := parse(readSmall(filepath.Join(root, "AGENTS.md")))
	return err == nil && d.own && strings.TrimSpace(d.before+d.after) == ""
}
