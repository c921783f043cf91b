package e2e

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Claude is the script of one headless Claude Code session. The client accepts
// file edits; every other permission has to come from the repository's settings.
type Claude struct {
	// Prompts are the person's turns, each sent when the one before has ended.
	// The default is a single turn.
	Prompts []string
	// Steps are the main agent's replies. When they run out it ends each turn.
	Steps []Step
	// Subagents holds the replies of each subagent, by the task given to [Agent].
	Subagents map[string][]Step
	// Args are added to the client's command line.
	Args []string
	// Idle runs on the test's goroutine when a turn, counted from 0, has ended
	// and before the next prompt is typed.
	Idle func(turn int)
	// OneShot gives the only prompt on the command line, as in "claude -p TEXT".
	OneShot bool
}

// A Session records what the model was sent.
type Session struct {
	Main        Conversation
	Subagents   map[string]Conversation
	Compactions int
	// Shown is what the client showed the person at the end of each turn.
	Shown []string
	// HookRuns counts the hooks that the client started, by "SessionStart:startup",
	// "PreToolUse:Read" and so on. HookErrors has the output of those that failed.
	HookRuns   map[string]int
	HookErrors []string
	// HookReplies is the output of the hooks that succeeded and had any.
	HookReplies []string
}

// Read calls Claude Code's Read tool.
func Read(path string) Call { return Call{"Read", object{"file_path": path}} }

// Write calls Claude Code's Write tool.
func Write(path, text string) Call {
	return Call{"Write", object{"file_path": path, "content": text}}
}

// Edit calls Claude Code's Edit tool.
func Edit(path, from, to string) Call {
	return Call{"Edit", object{"file_path": path, "old_string": from, "new_string": to}}
}

// Agent starts a subagent and waits for it.
func Agent(task string) Call {
	return Call{"Agent", object{"description": "Run a task", "prompt": task, "run_in_background": false}}
}

// MCP calls a tool of stet's MCP server.
func MCP(tool string, input map[string]any) Call { return Call{"mcp__stet__" + tool, input} }

// hangTimeout is how long a client may stay silent before the test gives up on it.
const hangTimeout = 2 * time.Minute

// Run plays the script in r. It fails the test unless the client asks for every
// step and exits cleanly.
func (c Claude) Run(r *Repo) *Session {
	t := r.t
	t.Helper()
	input := []string{"--input-format", "stream-json"}
	if c.OneShot {
		input = c.prompts()[:1]
	}
	cmd, exchanges := c.command(r, slices.Concat(
		[]string{"--print"}, input, []string{"--verbose", "--output-format", "stream-json", "--include-hook-events"}))
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdin, err := cmd.StdinPipe()
	check(t, err)
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	s := &Session{Subagents: map[string]Conversation{}, HookRuns: map[string]int{}}
	exited, ended := make(chan error, 1), make(chan struct{})
	go func() {
		listen(s, stdout, ended)
		exited <- cmd.Wait()
	}()
	turn := 0
	c.typeTurn(stdin, turn)

	for id := 0; ; id++ {
		select {
		case x := <-exchanges:
			reply := c.answer(s, x.request.(*apiRequest))
			reply.id = id
			x.reply <- reply
		case <-ended:
			if c.Idle != nil {
				c.Idle(turn)
			}
			turn++
			c.typeTurn(stdin, turn)
		case <-time.After(hangTimeout):
			t.Fatalf("Claude Code has been silent for %s\n%s", hangTimeout, s.Main)
		case err := <-exited:
			if err != nil {
				t.Fatalf("Claude Code: %v\n%s%s", err, &stderr, s.Main)
			}
			if len(s.Main) < len(c.Steps) {
				t.Fatalf("Claude Code asked for %d of %d steps\n%s", len(s.Main), len(c.Steps), s.Main)
			}
			return s
		}
	}
}

// command prepares the client, and starts the model that it will ask.
func (c Claude) command(r *Repo, args []string) (*exec.Cmd, <-chan exchange) {
	program := installedClient(r.t, "claude-code", "claude")
	exchanges := make(chan exchange)
	model := httptest.NewServer(messagesAPI(exchanges))
	r.t.Cleanup(model.Close) // after the test's context has ended the client

	cmd := r.Command(program, slices.Concat(args, []string{"--permission-mode", "acceptEdits"}, c.Args)...)
	cmd.Env = slices.Concat(cmd.Env, claudeEnv(r, model.URL), []string{claudeKey})
	cmd.WaitDelay = 5 * time.Second // a child of the client may hold its stderr open
	return cmd, exchanges
}

const claudeKey = "ANTHROPIC_API_KEY=dummy"

// claudeEnv points the client at the model on url, and at nothing else.
func claudeEnv(r *Repo, url string) []string {
	return []string{
		"ANTHROPIC_BASE_URL=" + url, "CLAUDE_CODE_TMPDIR=" + r.tmp(),
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1",
		"DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1",
	}
}

func (c Claude) prompts() []string {
	if len(c.Prompts) == 0 {
		return []string{"Go ahead."}
	}
	return c.Prompts
}

// typeTurn sends a prompt, or after the last one ends the input. If the client
// has gone, its exit status says why.
func (c Claude) typeTurn(stdin io.WriteCloser, turn int) {
	if prompts := c.prompts(); c.OneShot || turn >= len(prompts) {
		_ = stdin.Close()
	} else {
		_, _ = fmt.Fprintln(stdin, encode(object{"type": "user", "message": object{"role": "user", "content": prompts[turn]}}))
	}
}

// listen records what the client reports, and signals the end of each turn. It
// returns when the client's output ends.
func listen(s *Session, stdout io.Reader, ended chan<- struct{}) {
	for out := bufio.NewReader(stdout); ; {
		line, err := out.ReadBytes('\n')
		if err != nil {
			return
		}
		var event struct {
			Type, Subtype, Outcome, Output, Result string
			Hook                                   string `json:"hook_name"`
		}
		_ = json.Unmarshal(line, &event) // other lines are of no interest
		switch {
		case event.Type == "result":
			s.Shown = append(s.Shown, event.Result)
			ended <- struct{}{}
		case event.Subtype == "hook_started":
			s.HookRuns[event.Hook]++
		case event.Subtype == "hook_response" && event.Outcome != "success":
			s.HookErrors = append(s.HookErrors, event.Hook+": "+event.Output)
		case event.Subtype == "hook_response" && event.Output != "":
			s.HookReplies = append(s.HookReplies, event.Output)
		}
	}
}

// answer works out who is asking, records the request and picks the reply.
func (c Claude) answer(s *Session, req *apiRequest) apiReply {
	turns := req.userTurns()
	task := ""
	for candidate := range c.Subagents {
		if strings.Contains(turns[0], candidate) {
			task = candidate
		}
	}
	switch {
	case strings.Contains(turns[len(turns)-1], "create a detailed summary"):
		s.Compactions++
		return apiReply{text: "<summary>Work is under way. " + task + "</summary>"}
	case len(req.Tools) == 0: // the client's own chores, such as naming the session
		return apiReply{text: "Done."}
	case task != "":
		s.Subagents[task] = append(s.Subagents[task], req.summarize())
		return replyAt(c.Subagents[task], len(s.Subagents[task])-1)
	default:
		s.Main = append(s.Main, req.summarize())
		return replyAt(c.Steps, len(s.Main)-1)
	}
}

// replyAt returns the reply to the model's request number n, counted from 0.
func replyAt(steps []Step, n int) apiReply {
	var step Step
	if n < len(steps) {
		step = steps[n]
	}
	if step.Before != nil {
		step.Before(&step)
	}
	return apiReply{text: cmp.Or(step.Text, "Done."), step: step}
}
