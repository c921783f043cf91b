// Package e2e tests the built binaries from outside, under real agent clients
// that talk to a scripted model on loopback.
//
// Call [Main] from TestMain, make a scratch repository with [NewRepo], and play
// a session in it with [Claude.Run], [Codex.Run], [Gemini.Run], [Copilot.Run] or
// [OpenCode.Run]; [Brain.Run] is for a program that starts a client itself. Every program gets a scratch home and a
// cleared environment and, where the system allows it, no network but loopback.
// install-clients.sh installs the clients.
package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// binEnv passes the built binaries to the copy of the test that runs isolated.
const binEnv = "STET_E2E_BIN"

var binDir string

// Main builds stet, stet-hook and stet-mcp, runs the tests, and returns their
// exit code.
func Main(m *testing.M) int {
	code, err := buildAndRun(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
		return 1
	}
	return code
}

func buildAndRun(m *testing.M) (int, error) {
	binDir = os.Getenv(binEnv)
	if binDir != "" {
		if err := raiseLoopback(); err != nil {
			return 0, fmt.Errorf("bring up loopback in the private network: %w", err)
		}
		return m.Run(), nil
	}

	tmp, err := os.MkdirTemp("", "stet-e2e-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(tmp)
	binDir = filepath.Join(tmp, "stet bin") // every test then covers a path with a space

	// Build first: the compiler may need the network that the tests must not have.
	build := exec.Command("go", "build", "-o", binDir+string(filepath.Separator), "./cmd/...")
	build.Dir = moduleRoot()
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("go build: %w\n%s", err, out)
	}

	code, err := rerunIsolated(binEnv + "=" + binDir)
	if err != nil {
		fmt.Fprintf(os.Stderr, "e2e: running without a private network: %v\n", err)
		return m.Run(), nil
	}
	return code, nil
}

// Binary returns the path of stet, stet-hook or stet-mcp.
func Binary(name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(binDir, name)
}

// moduleRoot is the checkout that holds the running test.
var moduleRoot = sync.OnceValue(func() string {
	dir, _ := os.Getwd()
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil || dir == filepath.Dir(dir) {
			return dir
		}
		dir = filepath.Dir(dir)
	}
})

// dependOnSources makes "go test" run again when the product changes. Its cache
// follows the files that a test looks at, but not those that a compiler read.
var dependOnSources = sync.OnceFunc(func() {
	root := moduleRoot()
	_ = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() && path != root && strings.HasPrefix(d.Name(), ".") {
			return filepath.SkipDir
		}
		_, _ = os.Stat(path)
		return nil
	})
})

// installedClient returns a program that install-clients.sh put in folder.
// Without it the test is skipped, except in CI, where a skip would pass unseen.
func installedClient(t testing.TB, folder, program string) string {
	t.Helper()
	path := filepath.Join(moduleRoot(), ".tools", folder, "node_modules", ".bin", program)
	if _, err := os.Stat(path); err != nil {
		stop := t.Skipf
		if os.Getenv("CI") != "" {
			stop = t.Fatalf
		}
		stop("%s is not installed; with npm on PATH, run: sh internal/testing/e2e/install-clients.sh", folder)
	}
	return path
}
