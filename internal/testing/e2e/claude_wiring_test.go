package e2e

import (
	"encoding/json"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

// wantWired plays a session that needs the hooks and, with no permission given
// on the command line, the MCP server. Each hook must run once.
func wantWired(t *testing.T, r *Repo) {
	t.Helper()
	s := Claude{
		Args: []string{"--add-dir", r.Root},
		Steps: []Step{
			Do(Read(r.Path(taxFile))),
			Do(MCP("stet_rules", object{"path": r.Path(taxFile)})),
		},
	}.Run(r)
	s.Main.WantCount(t, brief, 0, 1)
	s.Main.WantCount(t, centsNote, 1, 1)
	s.Main.WantDone(t, 1, roundRule)
	if s.HookRuns["SessionStart:startup"] != 1 || s.HookRuns["PreToolUse:Read"] != 1 || s.HookErrors != nil {
		t.Errorf("hooks ran %v, with errors %q; want each to run once", s.HookRuns, s.HookErrors)
	}
}

func TestClaudeLaunches(t *testing.T) {
	for name, flags := range map[string][]string{"local": nil, "project": {"--project"}} {
		for where, dir := range map[string]string{"root": ".", "subdirectory": "web/src"} {
			t.Run(name+" from the "+where, func(t *testing.T) {
				wantWired(t, newShop(t, flags...).In(dir))
			})
			t.Run(name+" from the "+where+" off PATH", func(t *testing.T) {
				r := newShop(t, flags...)
				r.OffPath = true
				r.Stet(append([]string{"claude"}, flags...)...)
				for _, name := range []string{".mcp.json", ".claude/settings.json"} {
					if text := r.Read(name); strings.Contains(text, binDir) {
						t.Errorf("%s has this machine's path:\n%s", name, text)
					}
				}
				r.Stet("claude", "status")
				wantWired(t, r.In(dir))
			})
		}
	}
}

func TestClaudeLaunchesInATeammatesClone(t *testing.T) {
	r := newShop(t, "--project").Clone()
	r.WantFile(".claude/settings.local.json", Absent)
	s := Claude{Steps: []Step{Do(Read(r.Path(taxFile)))}}.Run(r)
	s.Main.WantFirst(t, centsNote, 1)

	r.Stet("claude")
	if changed := r.Git("status", "--porcelain"); changed != "" {
		t.Errorf("wiring a clone changed what git sees:\n%s", changed)
	}
	wantWired(t, r.In("web/src"))
}

func TestClaudeLaunchesThroughACommand(t *testing.T) {
	wantWired(t, newShop(t, "--command", Binary("stet")))
}

func TestClaudeStatusShowsThatEveryEventFired(t *testing.T) {
	r := newShop(t)
	silent := func() (names []string, of int) {
		var status struct {
			Events []struct{ Name, LastFired string }
		}
		check(t, json.Unmarshal([]byte(r.Stet("claude", "status", "--json")), &status))
		for _, e := range status.Events {
			if e.LastFired == "" {
				names = append(names, e.Name)
			}
		}
		return names, len(status.Events)
	}
	if names, of := silent(); len(names) != of || of == 0 {
		t.Fatalf("before any session, %q of %d events are silent", names, of)
	}
	r.Write("CLAUDE.md", "This is a shop.\n")
	turnRefreshOn(t, r)
	Claude{
		Prompts:   []string{"Write it.", "/stet", "/compact"},
		Steps:     []Step{Do(Write(r.Path("a.txt"), "a\n")), Do(Agent("Look around")), bash("ls no-such-file")},
		Subagents: map[string][]Step{"Look around": nil},
	}.Run(r)
	if names, _ := silent(); !slices.Equal(names, []string{"ConfigChange"}) { // which has tests of its own
		t.Errorf("%q never fired", names)
	}
}

func TestClaudeHearsNothingAfterRemove(t *testing.T) {
	r := newShop(t, "--project")
	wantWired(t, r)
	r.Stet("claude", "remove")

	s := Claude{Steps: []Step{Do(Read(r.Path(taxFile)))}}.Run(r)
	s.Main.WantDone(t, 0)
	for _, text := range []string{brief, globalRule, centsNote} {
		s.Main.WantFirst(t, text, Never)
	}
	if slices.Contains(s.Main[0].Tools, "mcp__stet__stet_note") {
		t.Error("the MCP server is still offered")
	}
}

// originalSettings is the wiring of stet 0.37, started by program, after a hook of the person's own.
func originalSettings(program string) string {
	const writers = "Write|Edit|MultiEdit|NotebookEdit"
	group := func(matcher, command string) object {
		return object{"matcher": matcher, "hooks": []object{{"type": "command", "command": command, "timeout": 10}}}
	}
	hook := program + " hook "
	return encode(object{"hooks": object{
		"SessionStart":     []object{group("", hook+"session-start")},
		"UserPromptSubmit": []object{group("", hook+"user-prompt")},
		"PreToolUse":       []object{group(writers+"|Read|NotebookRead", hook+"pre-tool-use")},
		"PostToolUse":      []object{group("Read", "echo ran >> own-hook.log"), group(writers, hook+"post-tool-use")},
		"PreCompact":       []object{group("", hook+"pre-compact")},
		"Stop":             []object{group("", hook+"stop")},
	}})
}

func TestClaudeTakesOverTheOriginalsWiring(t *testing.T) {
	for file, program := range map[string]string{"settings.local.json": "stet", "settings.json": `node "/opt/my tools/stet.js"`} {
		t.Run(file, func(t *testing.T) {
			r := newShop(t)
			r.Stet("claude", "remove")
			r.Write(".claude/"+file, originalSettings(program))
			r.Stet("claude")
			wantWired(t, r)
			r.WantFile("own-hook.log", "ran\n")
		})
	}
}

// STET_ORIGINAL names a repository that stet 0.37 wrote, with "dot-" for each leading dot.
func TestClaudeTakesOverARepositoryOfTheOriginal(t *testing.T) {
	t.Parallel()
	sample := os.DirFS(os.Getenv("STET_ORIGINAL"))
	if _, err := fs.Stat(sample, "dot-stet"); err != nil {
		t.Skip("set STET_ORIGINAL to a repository of stet 0.37")
	}
	files := map[string]string{}
	check(t, fs.WalkDir(sample, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := fs.ReadFile(sample, name)
		files[strings.NewReplacer("dot-", ".", ".md.txt", ".md").Replace(name)] = string(data)
		return err
	}))
	r := NewRepo(t, files)
	r.Stet("claude")
	r.Stet("claude", "status")
	for name, text := range files {
		if !strings.HasPrefix(name, ".claude/") {
			r.WantFile(name, text)
		}
	}
	settings := r.Read(".claude/settings.local.json")
	if strings.Contains(settings, "stet hook") || !strings.Contains(settings, "npm run --silent format") || !strings.Contains(settings, "Bash(npm test:*)") {
		t.Errorf("the settings are:\n%s", settings)
	}

	s := Claude{Prompts: []string{"Go ahead.", "/stet"}, Steps: []Step{
		Do(Write(r.Path("src/api/orders.ts"), "")),
		Do(MCP("stet_rules", object{"path": "package.json"})),
	}}.Run(r)
	s.Main.WantDenied(t, 0, "order-paging")
	s.Main.WantDone(t, 1, "Handlers return problem+json")
	if s.HookRuns["SessionStart:startup"] != 1 || s.HookRuns["PreToolUse:Write"] != 1 || len(s.Main) != 3 || !strings.Contains(s.Shown[1], "phone-menu") {
		t.Errorf("hooks ran %v, and the person saw %q", s.HookRuns, s.Shown)
	}
}
