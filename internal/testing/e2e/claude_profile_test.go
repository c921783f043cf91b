package e2e

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"stet/internal/profile"
)

const habit = "Show the diff before any summary"

func writeIn(t *testing.T, dir, name, text string) {
	t.Helper()
	check(t, os.MkdirAll(dir, 0o700))
	check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700))
}

func profileDir(r *Repo) string {
	if runtime.GOOS == "darwin" {
		return filepath.Join(r.Home, "Library", "Application Support", "stet")
	}
	return filepath.Join(r.Home, ".local", "share", "stet")
}

// turnRefreshOn puts in stet's place a script that logs how it was started and
// lives until the test ends. It returns a way to read the log.
func turnRefreshOn(t *testing.T, r *Repo) (log func() string) {
	t.Helper()
	bin := filepath.Join(r.Home, "bin")
	for _, name := range []string{"stet", "stet-hook", "stet-mcp"} {
		check(t, os.MkdirAll(bin, 0o700))
		check(t, os.Link(Binary(name), filepath.Join(bin, name)))
	}
	r.OffPath = true
	r.output(filepath.Join(bin, "stet"), []string{"claude"})
	check(t, os.Rename(filepath.Join(bin, "stet"), filepath.Join(bin, "real")))
	writeIn(t, bin, "stet", `#!/bin/sh
[ "$1" = learn ] || exec "$HOME/bin/real" "$@"
echo "$* in $PWD" >> "$HOME/log"
while [ -d "$HOME/bin" ]; do
	[ -e "$HOME/ping" ] && rm "$HOME/ping" && echo alive >> "$HOME/log"
	sleep 0.1
done
`)
	writeIn(t, profileDir(r), profile.RefreshFile, "")
	return func() string {
		data, _ := os.ReadFile(filepath.Join(r.Home, "log"))
		return string(data)
	}
}

func TestClaudeStartsTheRefreshOnceAndDoesNotWait(t *testing.T) {
	r := newShop(t)
	log := turnRefreshOn(t, r)
	s := Claude{Prompts: []string{"One.", "Two."}, Idle: func(int) {
		if log() != "" {
			t.Error("a refresh began before the conversation ended")
		}
	}}.Run(r.In("web/src"))
	writeIn(t, r.Home, "ping", "")
	for giveUp := time.Now().Add(time.Minute); !strings.Contains(log(), "alive") && time.Now().Before(giveUp); {
		time.Sleep(20 * time.Millisecond)
	}
	if want := "learn --background in " + r.Root + "\nalive\n"; log() != want || s.HookErrors != nil {
		t.Errorf("the log is %q, want %q; hook errors: %q", log(), want, s.HookErrors)
	}
}

func TestTheRefreshLearnsFromTheConversationThatEnded(t *testing.T) {
	r := newShop(t)
	r.Stet("learn", "--refresh", "on")
	Claude{Prompts: []string{standing}}.Run(r)
	for giveUp := time.Now().Add(time.Minute); !strings.Contains(r.Stet("status", "--json"), standing); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatal("nothing was proposed")
		}
	}
	r.Stet("learn", "--forget") // fails if the refresh still holds its lock
}

func TestClaudeReadsALoadedProfile(t *testing.T) {
	for name, imported := range map[string]bool{"home/.local/share/stet": true, "Application Support/my_données": true, "home/C# _notes_": false} {
		t.Run(name, func(t *testing.T) {
			r := NewRepo(t, nil)
			dir := filepath.Join(filepath.Dir(r.Home), name)
			t.Parallel()
			learn := func(flag string) { r.output("env", []string{"STET_HOME=" + dir, Binary("stet"), "learn", flag}) }
			writeIn(t, dir, profile.File, habit)
			writeIn(t, filepath.Join(r.Home, ".claude"), "CLAUDE.md", "- "+globalRule)
			learn("--load")
			if text, _ := os.ReadFile(filepath.Join(r.Home, ".claude", "CLAUDE.md")); strings.Contains(string(text), habit) == imported {
				t.Errorf("CLAUDE.md holds:\n%s", text)
			}
			s := Claude{}.Run(r)
			s.Main.WantCount(t, habit, 0, 1)
			s.Main.WantCount(t, globalRule, 0, 1)

			learn("--unload")
			r.home().WantFile(".claude/CLAUDE.md", "- "+globalRule)
			Claude{}.Run(r).Main.WantFirst(t, habit, Never)
		})
	}
}

func TestClaudeIsOfferedAProfileThatAppears(t *testing.T) {
	r := newShop(t)
	s := Claude{Steps: []Step{
		Do(MCP("stet_rules", object{})).After(func() { writeIn(t, profileDir(r), profile.File, habit) }),
		bash("sleep 1"),
		Do(MCP("stet_profile", object{})),
	}}.Run(r)
	if slices.Contains(s.Main[0].Tools, "mcp__stet__stet_profile") {
		t.Error("the tool was offered before there was a profile")
	}
	s.Main.WantDone(t, 2, habit)
}
