package wine

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

const linker = "x86_64-w64-mingw32-ld"

// randomLibrary defines the one library that Go needs and wine 8 lacks.
const randomLibrary = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"

// installDir is where the binaries are, and is on PATH. Its space is on purpose.
const installDir = `C:\Program Files\stet`

// A machine is a wine prefix of the test's own, with stet installed.
type machine struct {
	prefix string
	env    []string
}

func newMachine(t *testing.T) machine {
	if runtime.GOARCH != "amd64" {
		t.Skip("wine runs these binaries only on amd64")
	}
	for _, program := range []string{"wine", "wineserver", linker} {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "true" {
			t.Fatal(err)
		} else if err != nil {
			t.Skip(err)
		}
	}
	home := t.TempDir()
	m := machine{prefix: filepath.Join(home, "prefix")}
	m.env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + home, "LANG=C.UTF-8", "STET_NO_OPEN=1", "GIT_CONFIG_NOSYSTEM=1",
		"WINEPREFIX=" + m.prefix, "WINEPATH=" + installDir, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=",
	}
	check(t, os.Mkdir(m.prefix, 0o700))

	// These get no pipes, which the services that they leave running would hold open.
	// Each prefix has its own server, so ending this one ends no other's programs.
	unpiped := func(argv ...string) error {
		cmd := exec.CommandContext(context.WithoutCancel(t.Context()), argv[0], argv[1:]...)
		cmd.Env = m.env
		return cmd.Run()
	}
	check(t, unpiped("wineserver", "--persistent=60"))
	t.Cleanup(func() {
		_ = unpiped("wineserver", "--kill") // it fails if the server has ended by itself
		check(t, unpiped("wineserver", "--wait"))
	})
	check(t, unpiped("wine", "wineboot", "--init"))

	definition := filepath.Join(home, "random.def")
	check(t, os.WriteFile(definition, []byte(randomLibrary), 0o666))
	onHost(t, nil, linker, "--shared", "--entry=0", "-o", m.hostPath(`C:\windows\system32\bcryptprimitives.dll`), definition)

	// With a release's flags, so that the two share their compiled packages.
	onHost(t, append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0"),
		"go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", m.hostPath(installDir)+"/", "stet/cmd/...")
	return m
}

// hostPath returns where a path on drive C is on this machine.
func (m machine) hostPath(path string) string {
	return filepath.Join(m.prefix, "drive_c", strings.ReplaceAll(path[len("C:"):], `\`, "/"))
}

func onHost(t *testing.T, env []string, argv ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Env = env
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%q: %v\n%s", argv, err, out)
	}
}

// A project is a git checkout on the machine.
type project struct {
	*testing.T
	machine
	dir string // as Windows names it
}

func (m machine) newProject(t *testing.T) project {
	p := project{t, m, `C:\my work\` + filepath.Base(t.Name())}
	onHost(t, m.env, "git", "init", "-q", m.hostPath(p.dir))
	return p
}

// command starts one of stet's programs, by its name.
func (p project) command(argv ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(p.Context(), 2*time.Minute)
	p.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "wine", append([]string{installDir + `\` + argv[0] + ".exe"}, argv[1:]...)...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = p.hostPath(p.dir), p.env, 10*time.Second
	return cmd
}

// try returns a program's stdout, and its stderr.
func (p project) try(stdin string, argv ...string) (stdout, stderr string, err error) {
	var out, errs strings.Builder
	cmd := p.command(argv...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &out, &errs
	err = cmd.Run()
	return out.String(), errs.String(), err
}

func (p project) feed(stdin string, argv ...string) string {
	p.Helper()
	stdout, stderr, err := p.try(stdin, argv...)
	if err != nil {
		p.Fatalf("%q: %v\n%s%s", argv, err, stdout, stderr)
	}
	return stdout
}

func (p project) stet(args ...string) string {
	p.Helper()
	return p.feed("", append([]string{"stet"}, args...)...)
}

// read returns a file's text, or "" if it is missing.
func (p project) read(name string) string {
	text, _ := os.ReadFile(p.hostPath(p.dir + `\` + name))
	return string(text)
}

func (p project) write(name, text string) {
	path := p.hostPath(p.dir + `\` + name)
	check(p.T, os.MkdirAll(filepath.Dir(path), 0o777))
	check(p.T, os.WriteFile(path, []byte(text), 0o666))
}

func (p project) expect(got string, wanted ...string) {
	p.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			p.Errorf("no %q in: %s", want, got)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
