package programs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const pathRules = "## 1 — Document the API\n\nGlobs: `api/**`\n\nWith: `docs/*.md`\n\n" +
	"## 2 — Lock what you depend on\n\nGlobs: `deps.txt`\n\nWith: `gen/lock`\n\n" +
	"## 3 — Leave generated files alone\n\nGlobs: `gen/**`\n\nProtect: `yes`\n"

// A session changes some files. Those that are protected are denied, and then written as by a generator, which neither side minds.
func TestTheHookAndCheckAgreeOnAnySetOfChanges(t *testing.T) {
	const sessions = 20
	root := t.TempDir()
	run := func(input []byte, argv ...string) string {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Dir, cmd.Stdin, cmd.Env = root, bytes.NewReader(input), []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "STET_NO_OPEN=1"}
		out, err := cmd.Output()
		if err != nil && argv[0] != "stet" {
			t.Fatalf("%v: %v", argv, err)
		}
		return string(out)
	}
	write := func(name, text string) {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o777)
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	rulesIn := func(pattern, text string) (rules []string) {
		for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			rules = append(rules, m[1])
		}
		slices.Sort(rules)
		return rules
	}
	run(nil, "git", "init")
	write(".stet/RULES.md", pathRules)
	write(".gitignore", "*.log\n")
	broken := 0
	for seed := range sessions {
		run(nil, "git", "add", ".")
		run(nil, "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "--allow-empty", "-m", "before")
		hook := func(event, command string) string {
			p := map[string]any{"session_id": strconv.Itoa(seed), "cwd": root, "hook_event_name": event}
			if command != "" {
				p["tool_name"], p["tool_input"] = "Bash", map[string]string{"command": command}
			}
			payload, _ := json.Marshal(p)
			return run(payload, "stet-hook")
		}
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		names := []string{"api/a.go", "api/b c/d.go", "api/run.log", "docs/api.md", "docs/old/x.md", "deps.txt", "gen/lock", "general.go"}
		hook("PreToolUse", "./generate")
		for range 1 + random.IntN(4) {
			name := names[random.IntN(len(names))]
			if denied := strings.Contains(hook("PreToolUse", "rm '"+name+"'"), "a rule protects it"); denied != (name == "gen/lock") {
				t.Errorf("seed %d: removing %s, denied is %v", seed, name, denied)
			}
			if random.IntN(4) == 0 {
				_ = os.Remove(filepath.Join(root, name))
			} else {
				write(name, fmt.Sprintln(random.IntN(3))) // at times, as it was
			}
		}
		told := rulesIn(`- rule (\d)`, hook("Stop", ""))
		broken += min(len(told), 1)
		for _, mode := range []string{"--base=HEAD", "--staged"} {
			if found := rulesIn(`: rule (\d):`, run(nil, "stet", "check", mode)); !slices.Equal(told, found) {
				t.Errorf("seed %d: the hook has rules %v, and %s has %v", seed, told, mode, found)
			}
			run(nil, "git", "add", ".")
		}
	}
	if broken < sessions/5 || broken > sessions*4/5 {
		t.Errorf("%d of %d sessions broke a rule, which tests too little", broken, sessions)
	}
}
