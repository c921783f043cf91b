package e2e

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
)

// Codex is the script of one headless Codex session. The client trusts the
// repository and may write in it.
type Codex struct {
	// Prompts are the person's turns; each after the first resumes the session.
	// The default is a single turn.
	Prompts []string
	// Steps answer every request in order, a subagent's or a compaction's too.
	// When they run out the model ends each turn.
	Steps []Step
	// Args are added after "codex exec".
	Args []string
	// Config is TOML for the person's config.toml, which Run replaces.
	Config string
	// Unreviewed leaves the hooks untrusted, as they are until a person accepts them.
	Unreviewed bool
	// Idle runs when a turn, counted from 0, has ended.
	Idle func(turn int)
}

// Shell calls Codex's shell. A command's exit status does not fail the call.
func Shell(command string) Call { return Call{"exec_command", object{"cmd": command}} }

// Patch calls Codex's apply_patch with the lines between its first and last.
func Patch(lines ...string) Call {
	return Call{"apply_patch", object{"input": "*** Begin Patch\n" + strings.Join(lines, "\n") + "\n*** End Patch"}}
}

// JavaScript runs source in Codex's script runner, where "tools" holds the rest.
func JavaScript(source string) Call { return Call{"exec", object{"input": source}} }

// CodexAgent starts a subagent with an empty context, and waits while it takes
// the next steps up to one that ends its turn.
func CodexAgent(task string) Step {
	return Do(
		Call{"spawn_agent", object{"task_name": "task", "message": task, "fork_turns": "none"}},
		Call{"wait_agent", object{"timeout_ms": hangTimeout.Milliseconds()}},
	)
}

// Run plays the script in r, and fills in the session's Main and Shown. It fails
// the test unless the client asks for every step and exits cleanly.
func (c Codex) Run(r *Repo) *Session {
	t := r.t
	t.Helper()
	program, exchanges := c.prepare(r)
	args := slices.Concat([]string{"exec"}, c.Args)
	return serveTurns(t, "Codex", exchanges, c.Prompts, c.Steps, c.Idle, func(turn int, prompt string) *exec.Cmd {
		if turn == 1 {
			args = append(args, "resume", "--last")
		}
		return r.Command(program, append(slices.Clip(args), prompt)...)
	})
}

// prepare sets the client up, and starts the model that it will ask.
func (c Codex) prepare(r *Repo) (program string, _ <-chan exchange) {
	r.t.Helper()
	program = installedClient(r.t, "codex", "codex")
	exchanges := make(chan exchange)
	model := httptest.NewServer(responsesAPI(exchanges))
	r.t.Cleanup(model.Close)
	configureCodex(r, program, model.URL, c.Config, !c.Unreviewed)
	logInToCodex(r)
	return program, exchanges
}

const codexConfig = `model_provider = "mock"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
%s
[model_providers.mock]
name = "mock"
base_url = "%s/v1"
requires_openai_auth = true
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
# The sandbox makes an empty .git in each writable root, and may leave it there.
[sandbox_workspace_write]
exclude_slash_tmp = true
[analytics]
enabled = false
[projects.%s]
trust_level = "trusted"
`

// configureCodex points the client at the model on url.
func configureCodex(r *Repo, program, url, extra string, trustHooks bool) {
	r.t.Helper()
	config := fmt.Sprintf(codexConfig, extra, url, encode(r.Root))
	r.WriteHome(".codex/config.toml", config)
	if !trustHooks {
		return
	}
	for _, hook := range codexHooks(r, program) {
		config += fmt.Sprintf("[hooks.state.%s]\ntrusted_hash = %q\n", encode(hook.Key), hook.CurrentHash)
	}
	r.WriteHome(".codex/config.toml", config)
}

// logInToCodex leaves a dummy key where "codex login" would.
func logInToCodex(r *Repo) { r.WriteHome(".codex/auth.json", `{"OPENAI_API_KEY":"dummy"}`) }

type codexHook struct{ Key, CurrentHash string }

// codexHooks asks the client for the hooks that it finds, and for the hashes by
// which it trusts them.
func codexHooks(r *Repo, program string) []codexHook {
	t := r.t
	t.Helper()
	cmd := r.Command(program, "app-server")
	stdin, err := cmd.StdinPipe()
	check(t, err)
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	defer func() {
		_ = stdin.Close()
		_ = cmd.Wait()
	}()
	for _, message := range []object{
		{"id": 1, "method": "initialize", "params": object{"clientInfo": object{"name": "e2e", "version": "0"}}},
		{"method": "initialized"},
		{"id": 2, "method": "hooks/list", "params": object{"cwds": []string{cmd.Dir}}},
	} {
		check(t, json.NewEncoder(stdin).Encode(message))
	}
	for replies := json.NewDecoder(stdout); ; {
		var reply struct {
			ID     int
			Error  struct{ Message string }
			Result struct{ Data []struct{ Hooks []codexHook } }
		}
		if err := replies.Decode(&reply); err != nil || reply.ID == 2 && len(reply.Result.Data) != 1 {
			t.Fatalf("Codex did not list its hooks: %v %s", err, reply.Error.Message)
		}
		if reply.ID == 2 {
			return reply.Result.Data[0].Hooks
		}
	}
}
