package install

import (
	"archive/zip"
	"debug/buildinfo"
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

var dist = flag.String("dist", "", "the absolute path of goreleaser's output for this checkout")

// releaseFile returns the one file of the release whose name ends so.
func releaseFile(t *testing.T, end string) string {
	t.Helper()
	if *dist == "" {
		t.Skip("run by: make test-snapshot")
	}
	found, _ := filepath.Glob(filepath.Join(*dist, "*"+end))
	if len(found) != 1 {
		t.Fatalf("*%s matches %q", end, found)
	}
	return found[0]
}

func TestSnapshotChecksums(t *testing.T) {
	s := builder(t, *dist)
	if out := s.run("sha256sum", "--check", releaseFile(t, "checksums.txt")); strings.Count(out, ": OK") != 8 {
		t.Errorf("want six archives and two packages:\n%s", out)
	}
}

func TestSnapshotArchives(t *testing.T) {
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, arch := range []string{"amd64", "arm64"} {
			t.Run(system+"_"+arch, func(t *testing.T) {
				dir := unpack(t, system, arch)
				expectBinaries(t, dir, system, arch)
				expectCopy(t, "LICENSE", dir+"/LICENSE")
				expectMarketplace(t, dir)
				if system == runtime.GOOS && arch == runtime.GOARCH {
					expectWorking(t, dir, dir+"/completions", "stet.bash", "_stet", "stet.fish")
				}
			})
		}
	}
}

func unpack(t *testing.T, system, arch string) string {
	format := ".tar.gz"
	if system == "windows" {
		format = ".zip"
	}
	archive, dir := releaseFile(t, system+"_"+arch+format), filepath.Join(t.TempDir(), "my downloads")
	check(t, os.Mkdir(dir, 0o755))
	if format == ".zip" {
		files, err := zip.OpenReader(archive)
		check(t, err)
		defer files.Close()
		check(t, os.CopyFS(dir, files))
	} else {
		builder(t, dir).run("tar", "-xzf", archive)
	}
	return filepath.Join(dir, strings.TrimSuffix(filepath.Base(archive), format))
}

func TestSnapshotPackages(t *testing.T) {
	for _, arch := range []string{"amd64", "arm64"} {
		t.Run(arch, func(t *testing.T) {
			deb, s := releaseFile(t, arch+".deb"), builder(t, t.TempDir())
			s.expect(s.run("dpkg-deb", "--field", deb), "Package: stet\n", "Architecture: "+arch)
			s.run("dpkg-deb", "--extract", deb, ".")
			bin, share := s.dir+"/usr/bin", s.dir+"/usr/share"
			expectBinaries(t, bin, "linux", arch)
			expectCopy(t, "LICENSE", share+"/doc/stet/copyright")
			expectMarketplace(t, share+"/stet")
			if arch == runtime.GOARCH {
				expectWorking(t, bin, share, "bash-completion/completions/stet", "zsh/vendor-completions/_stet", "fish/vendor_completions.d/stet.fish")
			}
		})
	}
}

func expectBinaries(t *testing.T, dir, system, arch string) {
	for _, name := range binaries {
		path := filepath.Join(dir, name)
		if system == "windows" {
			path += ".exe"
		}
		info, err := buildinfo.ReadFile(path)
		check(t, err)
		builder(t, dir).expect(info.String(), "stet/cmd/"+name+"\n", "GOOS="+system, "GOARCH="+arch, "CGO_ENABLED=0")
	}
}

// expectMarketplace checks that dir lists the plugin, and holds it with the release's version.
func expectMarketplace(t *testing.T, dir string) {
	for _, name := range []string{".claude-plugin", "plugin/hooks", "plugin/commands", "plugin/.mcp.json"} {
		expectCopy(t, name, dir+"/"+name)
	}
	var release, plugin struct{ Version string }
	check(t, json.Unmarshal([]byte(builder(t, *dist).read("metadata.json")), &release))
	check(t, json.Unmarshal([]byte(builder(t, dir).read("plugin/.claude-plugin/plugin.json")), &plugin))
	if plugin.Version != release.Version || plugin.Version == "" {
		t.Errorf("release %q ships the plugin as version %q", release.Version, plugin.Version)
	}
}

// expectCopy compares a file or folder of the checkout with what was shipped.
func expectCopy(t *testing.T, name, shipped string) {
	s := builder(t, checkout)
	check(t, fs.WalkDir(os.DirFS(checkout), name, func(file string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		got, err := os.ReadFile(shipped + strings.TrimPrefix(file, name))
		if err == nil && string(got) != s.read(file) {
			t.Errorf("%s differs in %s", file, shipped)
		}
		return err
	}))
}

// expectWorking runs the binaries in bin. The completions for bash, zsh and fish are named from share.
func expectWorking(t *testing.T, bin, share string, completions ...string) {
	source := builder(t, checkout)
	var commit, changes string
	if info, err := os.Stat(checkout + "/.git"); err == nil && info.IsDir() { // all that the go command reads
		commit, _, _ = source.try("", "git", "rev-parse", "--verify", "-q", "HEAD")
		changes = source.run("git", "status", "--porcelain")
	}
	want := untagged(strings.TrimSpace(commit), changes != "")
	if tag, _, err := source.try("", "git", "describe", "--tags", "--exact-match", "--match", "v[01].*"); err == nil && commit != "" {
		want.Tag = strings.TrimSpace(tag)
		want.Version = want.Tag + want.Version[12:]
	}
	expectVersion(t, bin, want)

	for i, name := range []string{"bash", "zsh", "fish"} {
		if got := builder(t, share).read(completions[i]); strings.TrimSpace(got) != user(t, bin).run("stet", "completion", name) {
			t.Errorf("%s is not the script for %s", completions[i], name)
		}
	}
	runLoopForEachClient(t, bin)
}
