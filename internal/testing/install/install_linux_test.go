// These tests install stet by each route in docs/guides/install.md, and use the result
// outside the checkout. Those of a release need -dist; see "make test-snapshot".
package install

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"stet/internal/buildinfo"
)

const checkout = "../../.."

var binaries = []string{"stet", "stet-hook", "stet-mcp"}

// A shell runs programs in one folder, with one environment.
type shell struct {
	*testing.T
	dir string
	env []string
	// hangTimeout is how long a program may take, if not a minute.
	hangTimeout time.Duration
}

// builder has the environment of the test, and so Go's caches, but not its settings for git or make.
func builder(t *testing.T, dir string) shell {
	return shell{t, dir, append(os.Environ(), "CGO_ENABLED=0", "MAKEFLAGS=",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.invalid",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.invalid"), time.Hour}
}

// user has a new repository and an empty home. PATH has git, sh, nice and the given folders.
func user(t *testing.T, path ...string) shell {
	tools := t.TempDir()
	for _, name := range []string{"git", "nice"} {
		program, err := exec.LookPath(name)
		check(t, err)
		check(t, os.Symlink(program, filepath.Join(tools, name)))
	}
	check(t, os.Symlink("/bin/sh", filepath.Join(tools, "sh")))
	s := shell{t, t.TempDir(), []string{"HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir(),
		"PATH=" + strings.Join(append(path, tools), ":"), "STET_NO_OPEN=1", "GIT_CONFIG_NOSYSTEM=1"}, 0}
	s.run("git", "init", "-q")
	return s
}

// command goes through sh, so that a name is looked up on the shell's PATH and not the test's.
func (s shell) command(argv ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.Context(), cmp.Or(s.hangTimeout, time.Minute))
	s.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", `exec "$@"`, "sh"}, argv...)...)
	cmd.Dir, cmd.Env = s.dir, s.env
	return cmd
}

func (s shell) try(stdin string, argv ...string) (stdout, stderr string, err error) {
	var out, errs bytes.Buffer
	cmd := s.command(argv...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &out, &errs
	err = cmd.Run()
	return out.String(), errs.String(), err
}

func (s shell) feed(stdin string, argv ...string) string {
	s.Helper()
	stdout, stderr, err := s.try(stdin, argv...)
	if err != nil {
		s.Fatalf("%q: %v\n%s%s", argv, err, stdout, stderr)
	}
	return strings.TrimSpace(stdout)
}

func (s shell) run(argv ...string) string { s.Helper(); return s.feed("", argv...) }

func (s shell) read(name string) string {
	s.Helper()
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	check(s.T, err)
	return string(data)
}

func (s shell) write(name, text string) {
	s.Helper()
	path := filepath.Join(s.dir, name)
	check(s.T, os.MkdirAll(filepath.Dir(path), 0o755))
	check(s.T, os.WriteFile(path, []byte(text), 0o644))
}

func (s shell) expect(got string, wanted ...string) {
	s.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			s.Fatalf("no %q in:\n%s", want, got)
		}
	}
}

func (s shell) decode(text string, into any) {
	s.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		s.Fatalf("%v in:\n%s", err, text)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expectVersion checks that all three binaries in bin report want.
func expectVersion(t *testing.T, bin string, want buildinfo.Info) {
	t.Helper()
	s := user(t)
	var got buildinfo.Info
	s.decode(s.run(bin+"/stet", "version", "--json"), &got)
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if stdout, stderr, err := s.try("", bin+"/stet", "version"); stdout != "stet "+want.Version+"\n" || stderr != "" || err != nil {
		t.Errorf("stet version: %q, %q, %v", stdout, stderr, err)
	}
	for _, name := range binaries[1:] {
		if got := s.run(filepath.Join(bin, name), "--version"); got != want.Version {
			t.Errorf("%s is %q, want %q", name, got, want.Version)
		}
	}
}

// untagged is what a build of a commit with no tag reports.
func untagged(commit string, dirty bool) buildinfo.Info {
	info := buildinfo.Info{Version: cmp.Or(commit[:min(12, len(commit))], "dev"), Commit: commit, Dirty: dirty}
	if dirty {
		info.Version += "-dirty"
	}
	return info
}
