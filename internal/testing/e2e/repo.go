package e2e

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A Repo is a scratch git repository and the home of the person who works in
// it. Its methods fail the test on any error.
type Repo struct {
	Root string
	Home string
	// OffPath leaves the binaries out of the PATH that programs get.
	OffPath bool

	t   testing.TB
	cwd string
}

// NewRepo makes a repository that holds files, which are keyed by slash path.
func NewRepo(t testing.TB, files map[string]string) *Repo {
	t.Helper()
	r := newPlace(t)
	r.Git("init", "--quiet")
	for name, text := range files {
		r.Write(name, text)
	}
	return r
}

// Clone commits everything and returns a fresh clone with a home of its own.
func (r *Repo) Clone() *Repo {
	r.t.Helper()
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--message", "Share")
	clone := newPlace(r.t)
	clone.Git("clone", "--quiet", r.Root, ".")
	return clone
}

func newPlace(t testing.TB) *Repo {
	t.Helper()
	dependOnSources()
	base, err := os.MkdirTemp("", "stet-") //nolint:usetesting // clients put sockets in here, which need short paths
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(base) })
	base, err = filepath.EvalSymlinks(base)
	check(t, err)
	r := &Repo{Root: filepath.Join(base, "repo"), Home: filepath.Join(base, "home"), t: t}
	check(t, os.Mkdir(r.Root, 0o777))
	check(t, os.MkdirAll(r.tmp(), 0o700))
	return r
}

// In returns the same repository with programs starting in dir.
func (r *Repo) In(dir string) *Repo {
	moved := *r
	moved.cwd = dir
	return &moved
}

// Path returns the absolute path of a file in the repository.
func (r *Repo) Path(name string) string { return filepath.Join(r.Root, filepath.FromSlash(name)) }

// Write creates or replaces a file.
func (r *Repo) Write(name, text string) {
	r.t.Helper()
	check(r.t, os.MkdirAll(filepath.Dir(r.Path(name)), 0o777))
	check(r.t, os.WriteFile(r.Path(name), []byte(text), 0o666))
}

// WriteHome creates or replaces a file in the person's home.
func (r *Repo) WriteHome(name, text string) {
	r.t.Helper()
	r.home().Write(name, text)
}

// home reads and writes the person's home as r does the repository.
func (r *Repo) home() *Repo { return &Repo{Root: r.Home, t: r.t} }

// Absent is what [Repo.Read] returns for a file that does not exist.
const Absent = "(no such file)"

// Read returns the text of a file, or [Absent].
func (r *Repo) Read(name string) string {
	r.t.Helper()
	data, err := os.ReadFile(r.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return Absent
	}
	check(r.t, err)
	return string(data)
}

// WantFile checks the text of a file, which may be [Absent].
func (r *Repo) WantFile(name, want string) {
	r.t.Helper()
	if got := r.Read(name); got != want {
		r.t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

// Stet runs the stet command and returns what it printed on stdout.
func (r *Repo) Stet(args ...string) string {
	r.t.Helper()
	return r.output(Binary("stet"), args)
}

// Git runs git and returns what it printed on stdout.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	return r.output("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...))
}

func (r *Repo) output(program string, args []string) string {
	r.t.Helper()
	var stderr bytes.Buffer
	cmd := r.Command(program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("%s %q: %v\n%s%s", filepath.Base(program), args, err, out, &stderr)
	}
	return string(out)
}

// Command prepares a program to run in the repository. It inherits nothing from
// the test's environment but PATH, and it is killed when the test ends.
func (r *Repo) Command(program string, args ...string) *exec.Cmd {
	// Off PATH, a stet that the developer has installed must not be found instead.
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, filepath.Base(Binary("stet-hook"))))
		return r.OffPath && err == nil
	})
	if !r.OffPath {
		path = slices.Insert(path, 0, binDir)
	}
	cmd := exec.CommandContext(r.t.Context(), program, args...)
	cmd.Dir = r.Path(r.cwd)
	cmd.Env = []string{
		"PATH=" + strings.Join(path, string(filepath.ListSeparator)),
		"HOME=" + r.Home, "TMPDIR=" + r.tmp(), "XDG_RUNTIME_DIR=" + r.tmp(),
		"SHELL=/bin/bash", "LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1", "STET_NO_OPEN=1",
		"STET_CLAUDE_MANAGED_DIR=" + filepath.Join(r.Home, "managed"),
	}
	return cmd
}

func (r *Repo) tmp() string { return filepath.Join(r.Home, "tmp") }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
