package install

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stet/internal/buildinfo"
)

// clone commits the working tree, which need not be in git, to a new repository, and clones that by URL.
func clone(t *testing.T) shell {
	origin := builder(t, t.TempDir())
	check(t, fs.WalkDir(os.DirFS(checkout), ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && slices.Contains([]string{".git", ".stet", ".tools", "bin", "dist", "node_modules"}, name):
			return fs.SkipDir
		case d.Type().IsRegular() && name != ".git":
			origin.write(name, builder(t, checkout).read(name))
		}
		return nil
	}))
	origin.run("git", "init", "-q")
	origin.run("git", "add", ".") // a source that .gitignore hides is left out, and fails the build
	origin.run("git", "commit", "-qm", "Everything")
	s := builder(t, t.TempDir())
	s.run("git", "clone", "-q", "file://"+origin.dir, ".")
	return s
}

func TestClone(t *testing.T) {
	s := clone(t)
	commit := s.run("git", "rev-parse", "HEAD")
	makeInstall := func() string {
		prefix := filepath.Join(t.TempDir(), "my tools")
		s.expect(s.run("make", "install", "PREFIX="+prefix), "not on your PATH")
		return filepath.Join(prefix, "bin")
	}
	goInstall := func() string {
		bin := filepath.Join(t.TempDir(), "Ann's go bin")
		s.run("env", "GOBIN="+bin, "go", "install", "-buildvcs=auto", "./cmd/...") // the default, unless GOFLAGS has changed it
		return bin
	}

	made, plain := makeInstall(), goInstall()
	expectVersion(t, made, untagged(commit, false))
	expectVersion(t, plain, untagged(commit, false))

	s.run("git", "tag", "v0.3.0")
	s.write("README.md", "changed")
	want := buildinfo.Info{Version: "v0.3.0-dirty", Tag: "v0.3.0", Commit: commit, Dirty: true}
	other := makeInstall()
	expectVersion(t, other, want)
	expectVersion(t, goInstall(), want)

	check(t, os.RemoveAll(s.dir)) // nothing installed may need it
	t.Run("make install", func(t *testing.T) { runLoopForEachClient(t, made) })
	t.Run("go install", func(t *testing.T) { runLoopForEachClient(t, plain) })
	for _, name := range binaries[1:] {
		t.Run("odd "+name, func(t *testing.T) { testMixedVersions(t, made, other, name) })
	}
	t.Run("shadowed", func(t *testing.T) {
		s := user(t, other)
		_, stderr, _ := s.try("", made+"/stet", "version")
		s.expect(stderr, other+"/stet-hook is version v0.3.0-dirty", "put "+made+" earlier on PATH")
		loop(s, made+"/stet", clients[0])
	})
}

// testMixedVersions installs all the binaries in bin except odd, which is first
// missing and then taken from the build in other.
func testMixedVersions(t *testing.T, bin, other, odd string) {
	dir := t.TempDir()
	s := user(t, dir)
	for _, name := range binaries {
		if name != odd {
			check(t, os.Link(filepath.Join(bin, name), filepath.Join(dir, name)))
		}
	}
	said := func(args string) string {
		stdout, stderr, _ := s.try("", strings.Fields("stet "+args)...)
		return stdout + stderr
	}
	const fix = "install stet, stet-hook and stet-mcp together"
	s.expect(said("version"), odd+" is neither on PATH nor beside stet", fix)

	check(t, os.Link(filepath.Join(other, odd), filepath.Join(dir, odd)))
	problem := odd + " is version v0.3.0-dirty, but this stet is "
	s.run("stet", "init")
	for _, args := range []string{"version", "version --json", "status", "doctor"} {
		s.expect(said(args), problem, fix)
	}
	for _, c := range clients {
		s = user(t, dir)
		s.expect(said(c.name), problem, fix)
		s.expect(said(c.name+" status"), problem, fix)
		s.expect(said("doctor"), problem, fix)
		s.expect(said("status"), problem, "stet "+c.name+" status")
	}
}
