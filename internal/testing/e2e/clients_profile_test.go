package e2e

import (
	"testing"

	"stet/internal/profile"
)

func TestClientsReadALoadedProfile(t *testing.T) {
	for file, run := range map[string]func(*Repo) *Session{
		".codex/AGENTS.md": Codex{}.Run, ".codex/AGENTS.override.md": Codex{}.Run, ".gemini/GEMINI.md": Gemini{}.Run,
		".copilot/copilot-instructions.md": Copilot{}.Run,
		".config/opencode/AGENTS.md":       OpenCode{}.Run,
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			const own = "# Mine\r\n- " + globalRule
			r := NewRepo(t, nil)
			r.WriteHome(file, own)
			writeIn(t, profileDir(r), profile.File, habit)
			r.Stet("learn", "--load")
			s := run(r)
			s.Main.WantCount(t, habit, 0, 1)
			s.Main.WantCount(t, globalRule, 0, 1)

			r.Stet("learn", "--unload")
			r.home().WantFile(file, own)
			run(r).Main.WantFirst(t, habit, Never)
		})
	}
}
