package e2e

import (
	"testing"

	"stet/internal/profile"
)

func TestCodexReadsALoadedProfile(t *testing.T) {
	for _, file := range []string{".codex/AGENTS.md", ".codex/AGENTS.override.md"} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			const own = "# Mine\r\n- " + globalRule
			r := NewRepo(t, nil)
			r.WriteHome(file, own)
			writeIn(t, profileDir(r), profile.File, habit)
			r.Stet("learn", "--load")
			s := Codex{}.Run(r)
			s.Main.WantCount(t, habit, 0, 1)
			s.Main.WantCount(t, globalRule, 0, 1)

			r.Stet("learn", "--unload")
			r.home().WantFile(file, own)
			Codex{}.Run(r).Main.WantFirst(t, habit, Never)
		})
	}
}
