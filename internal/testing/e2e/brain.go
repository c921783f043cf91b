package e2e

import (
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
)

// A Brain is the script of a client that the program under test starts itself,
// as "stet learn --brain" does.
type Brain struct {
	// Client is "claude" or "codex".
	Client string
	// Steps answer every request in order.
	Steps []Step
	// CodexConfig is as [Codex.Config].
	CodexConfig string
	// LoggedOut gives the client no key.
	LoggedOut bool
}

// Run runs cmd, which comes from [Repo.Command], with the pinned client first on
// its PATH and pointed at the scripted model.
func (b Brain) Run(r *Repo, cmd *exec.Cmd) Outcome {
	t := r.t
	t.Helper()
	exchanges := make(chan exchange)
	var program string
	var model *httptest.Server
	if b.Client == "codex" {
		program, model = installedClient(t, "codex", "codex"), httptest.NewServer(responsesAPI(exchanges))
		configureCodex(r, program, model.URL, b.CodexConfig, true)
		if !b.LoggedOut {
			logInToCodex(r)
		}
	} else {
		program, model = installedClient(t, "claude-code", "claude"), httptest.NewServer(messagesAPI(exchanges))
		cmd.Env = append(cmd.Env, claudeEnv(r, model.URL)...)
		if !b.LoggedOut {
			cmd.Env = append(cmd.Env, claudeKey)
		}
	}
	defer model.Close()
	defer model.CloseClientConnections() // a request may still hang
	for i, entry := range cmd.Env {
		if path, ok := strings.CutPrefix(entry, "PATH="); ok {
			cmd.Env[i] = "PATH=" + filepath.Dir(program) + string(filepath.ListSeparator) + path
		}
	}
	return serve(t, cmd, exchanges, b.Steps, nil)
}
