// Package scratch keeps tests that call stet in their own process away from
// the personal rules and the data of whoever runs them.
package scratch

import (
	"os"
	"path/filepath"
	"testing"
)

// Run runs a package's tests with empty configuration and data directories.
func Run(m *testing.M) int {
	dir, err := os.MkdirTemp("", "stet-home-")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for name, value := range map[string]string{"XDG_CONFIG_HOME": filepath.Join(dir, "config"), "XDG_DATA_HOME": filepath.Join(dir, "data"), "STET_HOME": ""} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	return m.Run()
}
