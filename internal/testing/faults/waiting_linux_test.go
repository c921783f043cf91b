package faults

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
)

// lines starts a command that runs until the test ends, and returns its output.
func (p project) lines(cmd *exec.Cmd) *bufio.Scanner {
	out, err := cmd.StdoutPipe()
	must(p.T, err)
	must(p.T, cmd.Start())
	p.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	return bufio.NewScanner(out)
}

func (p project) wantLine(who string, lines *bufio.Scanner, want string) {
	p.Helper()
	for lines.Scan() {
		if strings.Contains(lines.Text(), want) {
			return
		}
	}
	p.Errorf("%s never said %q", who, want)
}

// callTool starts an MCP server, and calls one tool.
func (p project) callTool(name, arguments string) *bufio.Scanner {
	cmd := p.command("stet-mcp")
	in, err := cmd.StdinPipe()
	must(p.T, err)
	lines := p.lines(cmd)
	_, _ = fmt.Fprintln(in, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"0"}}}`)
	p.wantLine("the server", lines, "serverInfo")
	_, _ = fmt.Fprintf(in, `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":%q,"arguments":%s,"_meta":{"progressToken":1}}}`+"\n", name, arguments)
	return lines
}

// judge starts the judge's server, and returns a way to call its routes.
func (p project) judge() func(method, route, body string) *bufio.Scanner {
	lines := p.lines(p.command("stet", "serve", "--no-open", "--port", "0"))
	lines.Scan()
	address, token, _ := strings.Cut(lines.Text(), "/?token=")
	return func(method, route, body string) *bufio.Scanner {
		req, err := http.NewRequest(method, address+route+"?token="+token, strings.NewReader(body))
		must(p.T, err)
		req.Header.Set("Content-Type", "application/json")
		reply, err := http.DefaultClient.Do(req)
		must(p.T, err)
		p.Cleanup(func() { _ = reply.Body.Close() })
		return bufio.NewScanner(reply.Body)
	}
}

func TestNoWatcherToBeHad(t *testing.T) {
	if !inNamespace(t) {
		return
	}
	for _, limit := range []string{"max_inotify_watches", "max_inotify_instances"} {
		// The limits under /proc/sys/user belong to the test's own namespace.
		if err := os.WriteFile("/proc/sys/user/"+limit, []byte("0"), 0); err != nil {
			t.Skip(err)
		}
		p := newProject(t, t.TempDir())
		cli := p.lines(p.command("stet", "await", "footer"))
		mcp := p.callTool("stet_await", `{"id":"footer"}`)
		p.wantLine("stet_await", mcp, "notifications/progress")
		page := p.judge()("GET", "/events", "")
		p.wantLine("the judge", page, "Which footer?")

		p.run("stet", decide...)
		p.wantLine("stet await", cli, "Footers hold one line")
		p.wantLine("stet_await", mcp, "Footers hold one line")
		p.wantLine("the judge", page, `"pending":[]`)
	}
}

// A writer that is stuck in a system call, as on a mount that has stopped answering, keeps the lock.
func TestStalledWriter(t *testing.T) {
	t.Parallel()
	p := newProject(t, t.TempDir())
	old := p.state()
	var writers sync.WaitGroup
	const busy, firstUnderLock = "another stet process is still writing", 2
	stalled := atChange(t, p.command("stet", "rule", "Write British spelling"), firstUnderLock, func() {
		mcp := p.callTool("stet_note", `{"text":"prices are in cents","globs":["billing/**"]}`)
		writers.Go(func() { p.wantLine("stet_note", mcp, busy) })
		writers.Go(func() {
			if out, err := p.command("stet", decide...).CombinedOutput(); err == nil || !strings.Contains(string(out), busy) {
				t.Errorf("stet decide: %v\n%s", err, out)
			}
		})
		p.wantGate()
		judge := p.judge()
		p.wantLine("the judge", judge("GET", "/api/state", ""), "Which footer?")
		p.wantReadable()
		p.wantLine("the judge", judge("POST", "/api/decide", `{"id":"footer","label":"A","because":"Footers hold one line"}`), busy)
		writers.Wait()
	})
	if !stalled {
		t.Fatal("the writer never stalled")
	}
	p.wantOneOf("once they gave up", old)
	p.run("stet", decide...)
}
