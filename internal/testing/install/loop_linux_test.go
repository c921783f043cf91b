package install

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// A client says where an agent client keeps its wiring, and how it announces a write.
type client struct{ name, hooks, servers, event, tool string }

var clients = []client{
	{"claude", ".claude/settings.local.json", ".mcp.json", "PreToolUse", `"Write","tool_input":{"file_path":"%s"}`},
	{"codex", ".codex/hooks.json", ".codex/config.toml", "PreToolUse", `"apply_patch","tool_input":{"command":"*** Begin Patch\n*** Add File: %s\n+x\n*** End Patch"}`},
	{"gemini", ".gemini/settings.json", ".gemini/settings.json", "BeforeTool", `"write_file","tool_input":{"file_path":"%s"}`},
	{"cursor", ".cursor/hooks.json", ".cursor/mcp.json", "preToolUse", `"Write","tool_input":{"path":"%s"}`},
}

// runLoopForEachClient runs the whole loop with the binaries in bin for every client, both on PATH and off it.
func runLoopForEachClient(t *testing.T, bin string) {
	for _, c := range clients {
		t.Run(c.name+" on PATH", func(t *testing.T) { loop(user(t, bin), "stet", c) })
		t.Run(c.name+" off PATH", func(t *testing.T) { loop(user(t), bin+"/stet", c) })
	}
}

func loop(s shell, stet string, c client) {
	s.write("web/basket.html", "<h1>Basket</h1>\n")
	s.run(stet, c.name)
	var status struct{ Wired, Verified bool }
	report, _, _ := s.try("", stet, c.name, "status", "--json") // it fails until a person gives trust
	s.decode(report, &status)
	if !status.Wired || !status.Verified {
		s.Fatal(report)
	}
	wired, hook, server := c.wiring(s)
	write := func() string {
		return wired.feed(fmt.Sprintf(`{"session_id":"s","conversation_id":"s","cwd":%q,"workspace_roots":[%[1]q],"hook_event_name":%q,"tool_name":%s}`,
			s.dir, c.event, fmt.Sprintf(c.tool, "web/new.html")), hook...)
	}

	s.run(stet, "note", "The basket is drawn on the server", "--globs", "web/**")
	s.run(stet, "rule", "Buttons start with a verb", "--globs", "web/**")
	s.expect(write(), `"deny"`, "Buttons start with a verb")
	s.run(stet, "ask", "What should an empty basket say?", "No items", "Nothing yet", "--id", "empty-basket", "--globs", "web/**", "--shuffle=false")
	s.expect(write(), `"deny"`, "empty-basket")
	visitJudge(s, stet)

	s.run(stet, "decide", "empty-basket", "B", "--because", "Empty states name the next step")
	s.expect(s.run(stet, "await", "empty-basket"), "verdict: B")
	s.expect(write(), "Empty states name the next step")
	if reply := write(); strings.Contains(reply, `"deny"`) {
		s.Fatalf("still denied: %s", reply)
	}
	s.expect(readOverMCP(wired, server), "Empty states name the next step")
	s.expect(s.run(stet, "notes"), "drawn on the server")
}

type call struct {
	Command string
	Args    []string
	Hooks   []call
}

// wiring returns the hook and the server as the client would start them, and the shell that it would do so in.
func (c client) wiring(s shell) (wired shell, hook, server []string) {
	var settings struct {
		Env   map[string]string
		Hooks map[string][]call
	}
	s.decode(s.read(c.hooks), &settings)
	s.env = slices.Clone(s.env)
	for name, value := range settings.Env {
		s.env = append(s.env, name+"="+value)
	}
	argv := func(c call) []string {
		if c.Args == nil {
			return []string{"/bin/sh", "-c", c.Command}
		}
		return append([]string{c.Command}, c.Args...)
	}
	h := settings.Hooks[c.event][0]
	if h.Hooks != nil {
		h = h.Hooks[0]
	}

	var listed struct{ MCPServers map[string]call }
	text := s.read(c.servers)
	if m := regexp.MustCompile(`(?m)^command = (".*")$`).FindStringSubmatch(text); m != nil {
		text = `{"mcpServers":{"stet":{"command":` + m[1] + `}}}`
	}
	s.decode(text, &listed)
	m := listed.MCPServers["stet"]
	return s, argv(h), append([]string{m.Command}, m.Args...)
}

// visitJudge fetches the page and the files that it names, which must be in the binary.
func visitJudge(s shell, stet string) {
	judge := s.command(stet, "serve", "--no-open", "--port", "0")
	stdout, err := judge.StdoutPipe()
	check(s.T, err)
	check(s.T, judge.Start())
	line, err := bufio.NewReader(stdout).ReadString('\n')
	check(s.T, err)
	page, err := url.Parse(strings.TrimSpace(line))
	check(s.T, err)
	get := func(ref string) string {
		address, err := page.Parse(ref)
		check(s.T, err)
		reply, err := http.Get(address.String())
		check(s.T, err)
		defer reply.Body.Close()
		body, err := io.ReadAll(reply.Body)
		if err != nil || reply.StatusCode != http.StatusOK || len(body) == 0 {
			s.Fatalf("%s: %s, %d bytes, %v", address, reply.Status, len(body), err)
		}
		return string(body)
	}
	files := regexp.MustCompile(`"(/?page/[^"]+)"`).FindAllStringSubmatch(get(""), -1)
	if len(files) == 0 {
		s.Fatal("the page names no script or style")
	}
	for _, file := range files {
		get(file[1])
	}
	check(s.T, judge.Process.Signal(syscall.SIGTERM))
	check(s.T, judge.Wait())
}

func readOverMCP(s shell, server []string) (reply string) {
	cmd := s.command(server...)
	stdin, err := cmd.StdinPipe()
	check(s.T, err)
	stdout, err := cmd.StdoutPipe()
	check(s.T, err)
	check(s.T, cmd.Start())
	replies := bufio.NewReader(stdout)
	for id, request := range []string{
		`"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`,
		`"resources/read","params":{"uri":"stet://canon"}`,
	} {
		_, err = fmt.Fprintf(stdin, `{"jsonrpc":"2.0","id":%d,"method":%s}`+"\n", id+1, request)
		check(s.T, err)
		for !strings.Contains(reply, fmt.Sprintf(`"id":%d`, id+1)) {
			reply, err = replies.ReadString('\n')
			check(s.T, err)
		}
	}
	check(s.T, stdin.Close())
	check(s.T, cmd.Wait())
	return reply
}
