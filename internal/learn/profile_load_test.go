package learn

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"stet/internal/testing/scratch"
)

// A profileHome is a scratch home with both assistants and a profile.
type profileHome struct {
	*testing.T
	dir string
}

const (
	claudeMD, codexMD, overrideMD = ".claude/CLAUDE.md", ".codex/AGENTS.md", ".codex/AGENTS.override.md"
	humanMD, noSuchFile           = "data/HUMAN.md", "(no such file)"
)

func newProfileHome(t *testing.T) profileHome {
	h := profileHome{t, scratch.Home(t)}
	t.Setenv("STET_HOME", h.path("data"))
	for _, dir := range []string{".claude", ".codex", "data/learned"} {
		h.ok(nil, os.MkdirAll(h.path(dir), 0o700))
	}
	h.write(humanMD, "Be brief.\n")
	return h
}

func (h profileHome) path(name string) string { return filepath.Join(h.dir, name) }

func (h profileHome) ok(_ []string, err error) {
	if h.Helper(); err != nil {
		h.Fatal(err)
	}
}

func (h profileHome) write(name, text string) {
	h.ok(nil, os.WriteFile(h.path(name), []byte(text), 0o600))
}

func (h profileHome) read(name string) string {
	data, err := os.ReadFile(h.path(name))
	if err != nil {
		return noSuchFile
	}
	return string(data)
}

func (h profileHome) is(name, want string) {
	if h.Helper(); h.read(name) != want {
		h.Fatalf("%s holds %q, want %q", name, h.read(name), want)
	}
}

func (h profileHome) has(name, part string) {
	if h.Helper(); strings.Count(h.read(name), part) != 1 {
		h.Fatalf("%s holds %q, want %q once", name, h.read(name), part)
	}
}

func TestUnloadingRestoresTheBytes(t *testing.T) {
	h, random := newProfileHome(t), rand.New(rand.NewPCG(1, 2))
	h.write(humanMD, "Be brief.\n"+loadEnd+"\n")
	pieces := []string{"text", "\n", "\r\n", "\r\n", "\r", " ", "\ufeff", "\xff"}
	for range 3000 {
		own := ""
		for range random.IntN(7) {
			own += pieces[random.IntN(len(pieces))]
		}
		h.write(codexMD, own)
		f, err := readUserFile(h.path(codexMD))
		h.ok(nil, err)
		text, err := f.withBlock(h.read(humanMD), f.since)
		h.ok(nil, err)
		h.write(codexMD, text)
		f, err = readUserFile(h.path(codexMD))
		h.ok(nil, err)
		if again, _ := f.withBlock(h.read(humanMD), f.since); f.withoutBlock() != own || again != text {
			t.Fatalf("%q became %q, then %q, and came back as %q", own, text, again, f.withoutBlock())
		}
	}
}

func TestLoadFollowsTheProfileAndTheFileInForce(t *testing.T) {
	h := newProfileHome(t)
	h.write(codexMD, "Mine.\r\n")
	h.ok(nil, reload(t.Context()))
	h.is(codexMD, "Mine.\r\n")
	h.ok(Load(t.Context()))
	h.has(claudeMD, "\n@~/data/HUMAN.md\n")
	h.has(codexMD, "\r\nBe brief.\r\n")
	since := LoadedSince()

	h.write(codexMD, h.read(codexMD)+"Later.\r\n")
	h.write(overrideMD, "For now.")
	h.write(humanMD, "Be kind.\n")
	h.ok(nil, reload(t.Context()))
	h.is(codexMD, "Mine.\r\nLater.\r\n")
	h.has(overrideMD, "Be kind.")
	if since.IsZero() || !LoadedSince().Equal(since) {
		t.Errorf("loaded since %v, then %v", since, LoadedSince())
	}

	h.ok(Unload(t.Context()))
	h.is(overrideMD, "For now.")
	h.is(claudeMD, noSuchFile)
	if !LoadedSince().IsZero() {
		t.Error("still loaded")
	}
}

func TestAssistantsThatShareAFileGetOneCopy(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symlinks and modes")
	}
	h := newProfileHome(t)
	h.write(codexMD, "Mine.\n")
	h.ok(nil, errors.Join(os.Chmod(h.path(codexMD), 0o640), os.Symlink("../"+codexMD, h.path(claudeMD))))
	h.ok(Load(t.Context()))
	h.has(claudeMD, "Be brief.")
	h.ok(Unload(t.Context()))
	h.is(codexMD, "Mine.\n")
	info, _ := os.Stat(h.path(codexMD))
	if _, err := os.Readlink(h.path(claudeMD)); err != nil || info.Mode().Perm() != 0o640 {
		t.Errorf("the link: %v; the mode: %v", err, info.Mode())
	}
}

func TestLoadRefusesBeforeWriting(t *testing.T) {
	begin := loadBegin + " -->\n"
	for text, cause := range map[string]string{
		begin + "Mine.\n": "damaged", loadEnd + "\n" + begin: "damaged", begin + begin + loadEnd: "damaged",
		"```\nopen": "code fence", "\xff\xfeM\x00": "UTF-8", "": "no profile",
	} {
		h := newProfileHome(t)
		if h.write(codexMD, text); text == "" {
			h.ok(nil, os.Remove(h.path(humanMD)))
		}
		if _, err := Load(t.Context()); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", text, err, cause)
		}
		if _, err := Unload(t.Context()); (err != nil) != (cause == "damaged") {
			t.Errorf("unloading %q: %v", text, err)
		}
		h.is(codexMD, text)
		h.is(claudeMD, noSuchFile)
	}
}

func TestOneRefreshRunsAtATime(t *testing.T) {
	h, runs := newProfileHome(t), 0
	var run func() error
	run = func() error {
		if runs++; runs > 2 {
			return errors.New("refreshes overlap")
		}
		return Background(t.Context(), run)
	}
	h.ok(nil, Background(t.Context(), run))
	h.ok(SetRefresh(true))
	h.ok(nil, errors.Join(Background(t.Context(), run), Background(t.Context(), run)))
	if runs != 2 {
		t.Errorf("%d runs, want 2", runs)
	}
}

func TestForgetDeletesOnlyWhatWasLearned(t *testing.T) {
	h := newProfileHome(t)
	h.write("data/taxes.txt", "keep")
	h.write("data/learned/moments", "words")
	h.ok(SetRefresh(true))
	h.ok(nil, Background(t.Context(), func() error { return nil }))
	h.ok(Load(t.Context()))
	h.has(codexMD, "Be brief.")
	h.ok(Forget(t.Context()))
	h.is(codexMD, noSuchFile)
	h.is("data/taxes.txt", "keep")
	if left, _ := os.ReadDir(h.path("data")); len(left) != 1 {
		t.Errorf("left %v", left)
	}
}

func TestWarnsOfHistoryThatWillBeDeleted(t *testing.T) {
	h := newProfileHome(t)
	for settings, want := range map[string]string{
		`{}`: "30 days by default", `{"cleanupPeriodDays":7}`: "after 7 days", `{"cleanupPeriodDays":0}`: "no conversations",
		`{`: "cannot be read", `{"cleanupPeriodDays":3650}`: "",
	} {
		h.write(".claude/settings.json", settings)
		if got := strings.Join(Warnings(), "\n"); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", settings, got, want)
		}
	}
}
