package soak

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"

	"stet/canon"
)

// An agent works in its own area of one checkout, and strays into others' claims.
type agent struct {
	*soak
	n       int
	rand    *rand.Rand
	dir     string
	client  string
	server  *server
	waiting *question // its latest
}

func newAgent(s *soak, n int, r *rand.Rand) *agent {
	a := &agent{soak: s, n: n, rand: r, dir: s.checkouts[[]int{0, 0, 1, 2}[n%4]], client: []string{"claude", "codex", "gemini"}[n%3]}
	a.server = startServer(s, a.dir)
	return a
}

func (a *agent) work(until time.Time) {
	a.hook("start", map[string]any{"hook_event_name": "SessionStart", "source": "startup"})
	a.ask()
	a.write()
	a.note()
	for time.Now().Before(until) && !a.Failed() {
		time.Sleep(time.Duration(a.rand.IntN(400)) * time.Millisecond) // far quicker than a model
		switch roll := a.rand.IntN(100); {
		case roll < 40:
			a.tool("read", filepath.Join(area(a.rand.IntN(agents)), "code.go"))
		case roll < 80:
			a.write()
		case roll < 92:
			a.note()
		case a.waiting == nil || a.waiting.wasHeard():
			a.ask()
		}
	}
	if a.waiting != nil {
		<-a.waiting.heard
	}
}

func (a *agent) hook(name string, event map[string]any) (reply string, checked bool) {
	event["session_id"], event["cwd"] = fmt.Sprint("s", a.n), a.dir
	payload, _ := json.Marshal(event)
	cmd := a.command(a.dir, "stet-hook", "--client", a.client)
	cmd.Stdin = strings.NewReader(string(payload))
	reply, _ = a.do("hook "+name, func() (string, error) { return a.output(cmd) })
	if strings.Contains(reply, "it took more than") {
		a.figures.count(missedDeadlines)
		return reply, false
	}
	return reply, true
}

// tool sends the event before a read or a write, as the agent's client words it.
func (a *agent) tool(use, name string) (reply string, checked bool) {
	var tool string
	event := "PreToolUse"
	input := map[string]any{"file_path": filepath.Join(a.dir, name), "content": "x"}
	switch a.client + " " + use {
	case "claude read":
		tool = "Read"
	case "claude write":
		tool = "Write"
	case "codex read":
		tool, input = "Bash", map[string]any{"command": "cat " + name}
	case "codex write":
		tool, input = "apply_patch", map[string]any{"command": "*** Begin Patch\n*** Add File: " + name + "\n+x\n*** End Patch\n"}
	default:
		event, tool = "BeforeTool", use+"_file"
	}
	return a.hook(use, map[string]any{"hook_event_name": event, "tool_name": tool, "tool_input": input})
}

// write tries a claimed path. The hook must deny it if the question was open for the whole call.
func (a *agent) write() {
	q, spell := a.ledger.anyOpen(a.rand.Int())
	if q == nil {
		a.tool("write", filepath.Join(area(a.n), "code.go"))
		return
	}
	reply, checked := a.tool("write", q.path)
	switch {
	case !a.ledger.stillOpen(q, spell):
	case !checked:
		a.figures.count(uncheckedWrites)
	case strings.Contains(reply, `"deny"`) && strings.Contains(reply, q.id):
		a.figures.count(deniedWrites)
	default:
		a.Errorf("%s wrote %s while %s claimed it: %q", a.client, q.path, q.id, reply)
	}
}

// byCommandOrMCP does the same thing by the command line or by MCP.
func (a *agent) byCommandOrMCP(byCommand bool, args []string, arguments map[string]any) (out string, ok bool) {
	if byCommand {
		return a.stet(a.dir, args...)
	}
	tool := "stet_" + args[0]
	return a.do(tool, func() (string, error) { return a.server.call(tool, arguments) })
}

func (a *agent) note() {
	text, glob := "the cache "+a.ledger.word()+" is cleared hourly", area(a.n)+"/**"
	if _, ok := a.byCommandOrMCP(a.rand.IntN(2) == 0, []string{"note", text, "--globs", glob}, map[string]any{"text": text, "globs": []string{glob}}); ok {
		a.ledger.replace(canon.Note, a.dir, "", text)
	}
}

func (a *agent) ask() {
	word, byCommand := a.ledger.word(), a.rand.IntN(2) == 0
	q := &question{id: "which-" + word, dir: a.dir, path: area(a.n) + "/" + word + ".go", heard: make(chan struct{})}
	text := "Which " + word + "?"
	_, ok := a.byCommandOrMCP(byCommand, []string{"ask", text, "Save", "Keep", "--globs", q.path},
		map[string]any{"question": text, "options": []string{"Save", "Keep"}, "globs": []string{q.path}, "wait": false})
	if !ok {
		return
	}
	a.waiting = q
	a.ledger.open(q)
	go a.await(q, byCommand)
}

func (a *agent) await(q *question, byCommand bool) {
	defer close(q.heard)
	got := canon.Outcome{Status: canon.Pending}
	for got.Status == canon.Pending {
		var out string
		var err error
		if byCommand {
			out, err = a.output(a.command(a.dir, "stet", "await", q.id, "--json"))
		} else {
			out, err = a.server.call("stet_await", map[string]any{"id": q.id})
		}
		if err != nil || json.Unmarshal([]byte(out), &got) != nil {
			a.Errorf("awaiting %s: %v %s", q.id, err, out)
			return
		}
	}
	want, since := a.ledger.verdictOn(q)
	a.figures.took("verdict to agent", time.Since(since))
	got.Revealed = ""
	if got != want {
		a.Errorf("the agent was told %+v, and the person said %+v", got, want)
	}
}
