package wiring

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"stet/internal/buildinfo"
	"stet/internal/plain"
)

// A binary is one of the programs that a client starts.
type binary struct {
	name       string
	variable   string // holds its path on a machine where it is not on PATH
	versionArg string // the argument that makes it identify itself
}

var (
	hookBinary   = binary{"stet-hook", "STET_HOOK", "events"}
	serverBinary = binary{"stet-mcp", "STET_MCP", "--version"}
)

// is reports whether path names the binary.
func (b binary) is(path string) bool { return programName(path) == b.name }

func programName(path string) string {
	return strings.TrimSuffix(path[strings.LastIndexAny(path, `/\`)+1:], ".exe")
}

// locate returns the absolute path to wire, or "" if the bare name will do. The
// name is better, since it survives an upgrade, but not if it finds another version.
func (b binary) locate(ctx context.Context) (string, error) {
	beside, onPath := b.copies()
	switch {
	case onPath == "" && beside == "":
		return "", problemf(reinstall, notInstalled, b.name)
	case onPath == "":
		return beside, nil
	case beside == "" || sameFile(onPath, beside):
		return "", nil
	}
	if id, err := b.identify(ctx, "", []string{onPath, b.versionArg}); err == nil && id.Version == buildinfo.Version() {
		return "", nil
	}
	return beside, nil
}

const (
	notInstalled = "%s is neither on PATH nor beside stet"
	reinstall    = "install stet, stet-hook and stet-mcp together, from one archive or package, or with: make install"
)

func ownDir() string {
	self, _ := os.Executable()
	if resolved, err := filepath.EvalSymlinks(self); err == nil {
		self = resolved
	}
	return filepath.Dir(self)
}

// An identity is what a binary says about itself.
type identity struct {
	Version string
	Events  []string
}

// resolve finds a command's program as a client started in dir would.
func resolve(dir, program string) (string, error) {
	if !strings.ContainsAny(program, `/\`) {
		path, err := exec.LookPath(program)
		if err != nil {
			return "", fmt.Errorf("%s is not on PATH", program)
		}
		return path, nil
	}
	if !filepath.IsAbs(program) {
		program = filepath.Join(dir, program)
	}
	path, err := exec.LookPath(program)
	if err != nil {
		return "", fmt.Errorf("%s is missing or not executable", program)
	}
	return path, nil
}

// identify runs argv, which asks the binary about itself, in dir.
func (b binary) identify(ctx context.Context, dir string, argv []string) (identity, error) {
	const timeout = 10 * time.Second
	path, err := resolve(dir, argv[0])
	if err != nil {
		return identity{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var stdout, stderr firstBytes
	cmd := exec.CommandContext(ctx, path, argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, &stdout, &stderr, time.Second
	err = cmd.Run()
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return identity{}, fmt.Errorf("%s did not answer in %s", path, timeout)
	case err != nil:
		return identity{}, fmt.Errorf("%s failed: %s", path, plain.Clip(plain.Line(err.Error()+" "+string(stderr)), 200))
	}

	var id identity
	if b == hookBinary {
		_ = json.Unmarshal(stdout, &id)
	} else if words := bytes.Fields(stdout); len(words) > 0 {
		id.Version = string(words[len(words)-1])
	}
	if id.Version == "" {
		return id, fmt.Errorf("%s does not answer as %s does", path, b.name)
	}
	id.Version = plain.Clip(plain.Line(id.Version), 80)
	return id, nil
}

// firstBytes keeps the start of a program's output and drops the rest.
type firstBytes []byte

func (b *firstBytes) Write(p []byte) (int, error) {
	const limit = 64 << 10
	*b = append(*b, p[:min(len(p), limit-len(*b))]...)
	return len(p), nil
}

// program returns what settings call the binary: its name, or else its path.
func (b binary) program(ctx context.Context, shared bool) (string, error) {
	path, err := b.locate(ctx)
	if path == "" || shared {
		return b.name, err
	}
	return path, nil
}
