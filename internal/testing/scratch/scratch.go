// Package scratch keeps tests away from the rules, data and client settings of
// whoever runs them.
//
// Start with [Run] in a package's TestMain. A test that reads or writes a
// client's files calls [Home], or gives [Env] to the process that it starts.
package scratch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stet/internal/client"
)

// Run runs a package's tests with empty configuration and data directories for stet.
func Run(m *testing.M) int {
	dir, err := os.MkdirTemp("", "stet-home-")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for _, entry := range stetEnv(dir) {
		name, value, _ := strings.Cut(entry, "=")
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	return m.Run()
}

// Home gives one test an empty home directory, sets [Env] for it, and returns it.
func Home(t testing.TB) string {
	home := t.TempDir()
	for _, entry := range Env(home) {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	return home
}

// Env returns the NAME=value entries that put all of stet's and every client's files below home.
func Env(home string) []string {
	env := append(stetEnv(home), "HOME="+home, "USERPROFILE="+home, "STET_CLAUDE_MANAGED_DIR="+filepath.Join(home, "managed"))
	for _, c := range client.All {
		for _, name := range slices.Concat([]string{c.DirVariable, c.HomeVariable}, c.PathVariables) {
			if name != "" {
				env = append(env, name+"=")
			}
		}
	}
	return env
}

// stetEnv moves stet's own directories below home, and takes away the person's choice of models.
func stetEnv(home string) []string {
	return []string{
		"XDG_CONFIG_HOME=" + filepath.Join(home, ".config"),
		"XDG_DATA_HOME=" + filepath.Join(home, ".local", "share"),
		"STET_HOME=", "STET_MODEL_DIR=", "STET_EMBED_URL=", "STET_EMBED_MODEL=",
	}
}
