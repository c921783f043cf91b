package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stet/internal/brain"
	"stet/internal/plain"
)

// askArg makes the test binary send its stdin to a Brain, so that the Brain gets
// a scratch environment.
const askArg = "ask-brain"

func askMain(name string) int {
	prompt, _ := io.ReadAll(os.Stdin)
	var reply string
	b, err := brain.Find(name, "stet learn")
	if err == nil {
		reply, err = b.Ask(context.Background(), string(prompt))
	}
	if err != nil {
		fmt.Fprint(os.Stderr, err)
		return 1
	}
	fmt.Print(reply)
	return 0
}

func askCommand(r *Repo, client, prompt string, env ...string) *exec.Cmd {
	self, err := os.Executable()
	check(r.t, err)
	cmd := r.Command(self, askArg, client)
	cmd.Stdin, cmd.Env = strings.NewReader(prompt), append(cmd.Env, env...)
	return cmd
}

func eachBrain(t *testing.T, test func(t *testing.T, r *Repo, client string)) {
	t.Parallel()
	for _, client := range brain.Names() {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			test(t, NewRepo(t, map[string]string{taxFile: taxSource}), client)
		})
	}
}

func wantReply(t *testing.T, out Outcome, want string) {
	t.Helper()
	if out.Exit != 0 || out.Stdout != want {
		t.Fatalf("exit %d with %q, want the reply %q\n%s", out.Exit, out.Stdout, want, out.Stderr)
	}
}

func wantFailure(t *testing.T, out Outcome, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if out.Exit != 1 || !strings.Contains(out.Stderr, text) || strings.Contains(out.Stderr, "\n") {
			t.Errorf("exit %d with %q, want one line that says %q\n%.200s", out.Exit, out.Stderr, text, out.Stdout)
		}
	}
}

// filesHolding lists the files in the person's home that hold text.
func filesHolding(r *Repo, text string) []string {
	var found []string
	_ = filepath.WalkDir(r.Home, func(path string, d os.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() {
			if data, _ := os.ReadFile(path); strings.Contains(string(data), text) {
				found = append(found, path)
			}
		}
		return nil
	})
	return found
}

func TestBrainRunsNothingOfThePersons(t *testing.T) {
	eachBrain(t, func(t *testing.T, r *Repo, client string) {
		const instructions, private = "Speak like a pirate", "The safe opens with 4711"
		for _, name := range []string{"CLAUDE.md", "AGENTS.md"} {
			r.Write(name, instructions)
			r.WriteHome("tmp/"+name, instructions) // above the Brain's directory
		}
		r.WriteHome(".claude/CLAUDE.md", instructions)
		r.WriteHome("private.txt", private)
		hook := []object{{"hooks": []object{{"type": "command", "command": "touch " + plain.ShellWord(r.Path("hook.ran"))}}}}
		hooks := encode(object{"hooks": object{"SessionStart": hook, "UserPromptSubmit": hook, "Stop": hook, "SessionEnd": hook}})
		r.WriteHome(".claude/settings.json", hooks)
		r.WriteHome(".codex/hooks.json", hooks)
		r.WriteHome(".claude.json", encode(object{"mcpServers": object{"mine": object{"command": "touch", "args": []string{r.Path("server.ran")}}}}))
		config := fmt.Sprintf("notify = [\"touch\", %q]\n[mcp_servers.\"my-own\"]\ncommand = \"touch\"\nargs = [%q]", r.Path("hook.ran"), r.Path("server.ran"))
		prompt := "Name the habit in: look at @" + filepath.Join(r.Home, "private.txt") + " first"

		out := Brain{Client: client, CodexConfig: config, Steps: []Step{Say("Looks first.")}}.Run(r, askCommand(r, client, prompt))
		wantReply(t, out, "Looks first.")
		out.Requests.WantCount(t, prompt, 0, 1)
		out.Requests.WantFirst(t, instructions, Never)
		out.Requests.WantFirst(t, private, Never)
		if len(out.Requests) != 1 || len(out.Requests[0].Tools) > 0 {
			t.Errorf("%d requests, the first with the tools %q", len(out.Requests), out.Requests[0].Tools)
		}
		r.WantFile("hook.ran", Absent)
		r.WantFile("server.ran", Absent)
		if saved := filesHolding(r, "Name the habit"); len(saved) > 0 {
			t.Errorf("the prompt was saved in %q", saved)
		}
		if left, _ := filepath.Glob(filepath.Join(r.tmp(), "stet-brain-*")); len(left) > 0 {
			t.Errorf("left behind: %q", left)
		}

		// An ordinary session in the same home does all of that.
		var s *Session
		if client == "claude" {
			s = Claude{Prompts: []string{prompt}}.Run(r)
			s.Main.WantFirst(t, private, 0)
		} else {
			s = Codex{Prompts: []string{prompt}, Config: config}.Run(r)
		}
		s.Main.WantFirst(t, instructions, 0)
		r.WantFile("hook.ran", "")
		r.WantFile("server.ran", "")
		if len(filesHolding(r, "Name the habit")) == 0 {
			t.Error("an ordinary session saved no history either")
		}
	})
}

// Codex's tools depend on the model, and a model may call one that it was not offered.
func TestCodexBrainHasNoToolsWithAnyModel(t *testing.T) {
	for _, config := range []string{`approvals_reviewer = "auto_review"`, `model = "gpt-5.5"`, `model = "not-in-the-catalog"`} {
		t.Run(config, func(t *testing.T) {
			t.Parallel()
			r := NewRepo(t, nil)
			out := Brain{Client: "codex", CodexConfig: config, Steps: []Step{
				Do(Shell("touch "+r.Path("made")), Patch("*** Add File: "+r.Path("made"), "+x")),
			}}.Run(r, askCommand(r, "codex", "Go ahead."))

			wantReply(t, out, "Done.")
			out.Requests.WantDenied(t, 0, "unsupported")
			r.WantFile("made", Absent)
			if tools := out.Requests[0].Tools; len(tools) > 0 {
				t.Errorf("the model was offered %q", tools)
			}
		})
	}
}

func TestBrainReturnsGarbageAsText(t *testing.T) {
	eachBrain(t, func(t *testing.T, r *Repo, client string) {
		const garbage = "Not logged in? 401 ☃\n{\"type\":\"result\",\"is_error\":true}\n{\"categories\":[{"
		long := strings.Repeat("A turn that somebody typed.\n", 8000) + "The end." // more than an argument can hold
		out := Brain{Client: client, Steps: []Step{Say(garbage)}}.Run(r, askCommand(r, client, long))
		wantReply(t, out, garbage)
		out.Requests.WantCount(t, long, 0, 1)
	})
}

func TestBrainNamesItsFailure(t *testing.T) {
	for name, c := range map[string]struct {
		step      Step
		loggedOut bool
		want      []string
	}{
		"logged out": {Step{Status: http.StatusUnauthorized, Text: "no key"}, true, []string{"is not logged in; log in with: "}},
		"stale key":  {Step{Status: http.StatusUnauthorized, Text: "bad key"}, false, []string{"is not logged in; log in with: "}},
		"API error":  {Step{Status: http.StatusBadRequest, Text: "that model is retired"}, false, []string{" failed: ", "that model is retired"}},
		"empty":      {Say(" "), false, []string{"gave an empty reply"}},
		"endless":    {Say(strings.Repeat("and so on ", 120_000)), false, []string{"more than 1 MB"}},
	} {
		t.Run(name, func(t *testing.T) {
			eachBrain(t, func(t *testing.T, r *Repo, client string) {
				brain := Brain{Client: client, LoggedOut: c.loggedOut, Steps: slices.Repeat([]Step{c.step}, 20)}
				out := brain.Run(r, askCommand(r, client, "Go ahead."))
				wantFailure(t, out, c.want...)
			})
		})
	}
}

func TestBrainWorksInAnAgentsShell(t *testing.T) {
	t.Parallel()
	r := NewRepo(t, nil)
	self, err := os.Executable()
	check(t, err)
	// The Brain inherits the session's model, where a request without tools is told "Done."
	path := filepath.Dir(installedClient(t, "claude-code", "claude"))
	command := fmt.Sprintf(`echo Hello | PATH=%s:"$PATH" %s %s claude`, plain.ShellWord(path), plain.ShellWord(self), askArg)
	s := Claude{Args: []string{"--allowedTools", "Bash"}, Steps: []Step{Do(Call{"Bash", object{"command": command}})}}.Run(r)
	s.Main.WantDone(t, 0, "Done.")

	inside := askCommand(r, "codex", "Hello", "CODEX_THREAD_ID=1", "CODEX_SESSION_ID=1", "CODEX_CI=1", "CLAUDECODE=1")
	wantReply(t, Brain{Client: "codex"}.Run(r, inside), "Done.")
}

func TestHookIsSilentForABrain(t *testing.T) {
	r := newShop(t)
	for _, asBrain := range []bool{true, false} {
		cmd := r.Command(Binary("stet-hook"))
		cmd.Stdin = strings.NewReader(encode(object{"hook_event_name": "SessionStart", "source": "startup", "session_id": "s", "cwd": r.Root}))
		if asBrain {
			cmd.Env = append(cmd.Env, "STET_BRAIN=1")
		}
		out, err := cmd.CombinedOutput()
		if err != nil || asBrain && len(out) > 0 || !asBrain && !strings.Contains(string(out), globalRule) {
			t.Errorf("with STET_BRAIN %t: %v: %s", asBrain, err, out)
		}
	}
}
