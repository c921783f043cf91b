package e2e

import (
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
)

// Gemini is the script of one headless Gemini CLI session. The client trusts
// the repository and approves every call that no hook denies.
type Gemini struct {
	// Prompts are the person's turns; each after the first resumes the session.
	// The default is a single turn.
	Prompts []string
	// Steps answer every request in order, a subagent's too, but not a
	// compaction's. When they run out the model ends each turn. The client
	// compacts only earlier turns, and forgets the count on resuming, so
	// FillsContext belongs on a step with calls after the first turn.
	Steps []Step
	// Args are added to the client's command line.
	Args []string
	// Untrusted leaves the folder untrusted, and has the client run all the same.
	Untrusted bool
	// Idle runs when a turn, counted from 0, has ended.
	Idle func(turn int)
}

// GeminiRead calls Gemini's read_file.
func GeminiRead(path string) Call { return Call{"read_file", object{"file_path": path}} }

// GeminiWrite calls Gemini's write_file.
func GeminiWrite(path, text string) Call {
	return Call{"write_file", object{"file_path": path, "content": text}}
}

// GeminiEdit calls Gemini's replace.
func GeminiEdit(path, from, to string) Call {
	return Call{"replace", object{"file_path": path, "old_string": from, "new_string": to, "instruction": "Edit it."}}
}

// GeminiShell calls Gemini's shell. A command's exit status does not fail the call.
func GeminiShell(command string) Call { return Call{"run_shell_command", object{"command": command}} }

// GeminiAgent starts a subagent, which takes the next steps up to one that calls [GeminiAgentDone].
func GeminiAgent(task string) Call {
	return Call{"invoke_agent", object{"agent_name": "generalist", "prompt": task}}
}

// GeminiAgentDone is how a subagent ends.
func GeminiAgentDone() Call {
	return Call{"complete_task", object{"result": object{"response": "Done."}}}
}

const geminiSettings = `{
	"security": {"auth": {"selectedType": "gemini-api-key"}},
	"privacy": {"usageStatisticsEnabled": false},
	"telemetry": {"enabled": false},
	"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}`

// Run plays the script in r, and fills in the session's Main, Shown and
// Compactions. It fails the test unless the client asks for every step and
// exits cleanly. It replaces the person's settings.json and trustedFolders.json.
func (g Gemini) Run(r *Repo) *Session {
	r.t.Helper()
	var compactions atomic.Int64
	command, exchanges := g.prepare(r, func() { compactions.Add(1) })
	s := serveTurns(r.t, "Gemini CLI", exchanges, g.Prompts, g.Steps, g.Idle, func(turn int, prompt string) *exec.Cmd {
		if turn > 0 {
			return command("--resume", "latest", "--prompt", prompt)
		}
		return command("--prompt", prompt)
	})
	s.Compactions = int(compactions.Load())
	return s
}

// prepare sets the client up, and starts the model that it will ask.
func (g Gemini) prepare(r *Repo, compacted func()) (command func(args ...string) *exec.Cmd, _ <-chan exchange) {
	r.t.Helper()
	program := installedClient(r.t, "gemini", "gemini")
	exchanges := make(chan exchange)
	model := httptest.NewServer(geminiAPI(exchanges, compacted))
	r.t.Cleanup(model.Close)

	// With the model named, the client asks no other to choose one.
	args, trusted := []string{"--model", "gemini-2.5-pro", "--approval-mode", "yolo"}, object{r.Root: "TRUST_FOLDER"}
	if g.Untrusted {
		args, trusted = append(args, "--skip-trust"), object{}
	}
	if !strings.Contains(r.home().Read(".gemini/settings.json"), "usageStatisticsEnabled") { // or a test has added to them
		r.WriteHome(".gemini/settings.json", geminiSettings)
	}
	r.WriteHome(".gemini/trustedFolders.json", encode(trusted))

	return func(more ...string) *exec.Cmd {
		cmd := r.Command(program, slices.Concat(args, g.Args, more)...)
		cmd.Env = append(cmd.Env, "GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL="+model.URL, "GEMINI_CLI_NO_RELAUNCH=true")
		return cmd
	}, exchanges
}
