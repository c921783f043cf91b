package programs

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"stet/mcpserver"
)

func init() {
	programs["stet-mcp"] = program(mcpserver.Main)
	commands["mcp"] = cmdMCP
}

// hangTimeout only turns a hang into a failure.
const hangTimeout = time.Minute

// An mcpClient talks to one stet-mcp process.
type mcpClient struct {
	ts       *testscript.TestScript
	cmd      *exec.Cmd
	stdin    io.WriteCloser
	incoming chan []byte
	lastID   int
	started  []int          // requests not yet waited for
	replies  map[int][]byte // that came before they were wanted
	notices  [][]byte

	meta  string   // what each call says of the client, from protocol 2026-07-28
	call  string   // the latest call's name and arguments, as JSON members
	pages [][]byte // not yet answered
}

type mcpClientKey struct {
	ts   *testscript.TestScript
	name string
}

var mcpClients sync.Map

// cmdMCP drives a server, which starts on first use in the current directory.
// With !, the reply must be an error. @NAME picks one of several servers;
// @modern is not initialized, as from protocol 2026-07-28, and nor is @newNAME.
// A client whose name ends in "forms" says that it can show them.
//
//	mcp [@NAME] call TOOL [ARGUMENTS]       print the text, then any structured content
//	mcp [@NAME] rpc METHOD [PARAMS]         print the reply
//	mcp [@NAME] start COUNT TOOL ARGUMENTS  call without waiting; {n} counts from 1
//	mcp [@NAME] listen PARAMS               the same for subscriptions/listen
//	mcp [@NAME] wait | cancel               for all that were started
//	mcp [@NAME] notices COUNT               wait for so many, and print all that came
//	mcp [@NAME] form                        wait for a page of a form, and print it
//	mcp [@NAME] answer ACTION [CONTENT]     answer that page
//	mcp [@NAME] close                       end its input, expect exit 0, and print what is unread
func cmdMCP(ts *testscript.TestScript, neg bool, args []string) {
	key := mcpClientKey{ts: ts}
	if len(args) > 0 && strings.HasPrefix(args[0], "@") {
		key.name, args = args[0], args[1:]
	}
	known, ok := mcpClients.Load(key)
	if !ok {
		known = startMCP(ts, !strings.HasPrefix(key.name, "@modern") && !strings.HasPrefix(key.name, "@new"), strings.HasSuffix(key.name, "forms"))
		mcpClients.Store(key, known)
		ts.Defer(func() { mcpClients.Delete(key) })
	}
	c, out := known.(*mcpClient), ts.Stdout()
	number := func(arg string) int {
		n, err := strconv.Atoi(arg)
		ts.Check(err)
		return n
	}
	switch args = append(args, "{}", "{}", "{}", "{}"); args[0] {
	case "call":
		c.print(out, c.reply(c.callTool(args[1], args[2], false)), neg)
	case "rpc":
		c.print(out, c.reply(c.request(args[1], args[2])), neg)
	case "start":
		for n := range number(args[1]) {
			c.started = append(c.started, c.callTool(args[2], strings.ReplaceAll(args[3], "{n}", strconv.Itoa(n+1)), true))
		}
	case "listen":
		c.started = append(c.started, c.request("subscriptions/listen", args[1]))
	case "wait":
		for _, id := range c.started {
			c.print(out, c.reply(id), neg)
		}
		c.started = nil
	case "cancel":
		for _, id := range c.started {
			c.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
		}
	case "notices":
		for len(c.notices) < number(args[1]) {
			c.receive()
		}
		_, _ = out.Write(slices.Concat(c.notices...))
		c.notices = nil
	case "form":
		for len(c.pages) == 0 {
			c.receive()
		}
		_, _ = out.Write(c.pages[0])
	case "answer":
		c.answer(fmt.Sprintf(`{"action":%q,"content":%s}`, args[1], args[2]))
	case "close":
		ts.Check(c.stdin.Close())
		overdue := time.AfterFunc(hangTimeout, func() { _ = c.cmd.Process.Kill() })
		defer overdue.Stop()
		for line := range c.incoming {
			c.notices = append(c.notices, line)
		}
		for _, id := range c.started {
			c.notices = append(c.notices, c.replies[id])
		}
		_, _ = out.Write(slices.Concat(c.notices...))
		ts.Check(c.cmd.Wait())
		mcpClients.Delete(key)
	default:
		ts.Fatalf("unknown mcp command %q", args[0])
	}
}

func startMCP(ts *testscript.TestScript, initialize, forms bool) *mcpClient {
	c := &mcpClient{ts: ts, cmd: exec.Command("stet-mcp"), incoming: make(chan []byte, 4096), replies: map[int][]byte{}}
	c.cmd.Dir, c.cmd.Stderr = ts.MkAbs("."), os.Stderr
	for _, name := range []string{"PATH", "HOME", "SYSTEMROOT", "GOCOVERDIR", "GORACE", "STET_NO_OPEN", "STET_UNATTENDED", "STET_NO_FORM", "XDG_CONFIG_HOME", "STET_HOME", "STET_CLAUDE_MANAGED_DIR", "CHROME_PATH", "CLAUDE_PROJECT_DIR"} {
		c.cmd.Env = append(c.cmd.Env, name+"="+ts.Getenv(name))
	}
	stdout, err := c.cmd.StdoutPipe()
	ts.Check(err)
	c.stdin, err = c.cmd.StdinPipe()
	ts.Check(err)
	ts.Check(c.cmd.Start())
	ts.Defer(func() {
		_ = c.cmd.Process.Kill()
		_ = c.cmd.Wait()
	})
	go func() {
		defer close(c.incoming)
		for lines := bufio.NewReader(stdout); ; {
			line, err := lines.ReadBytes('\n')
			if err != nil {
				return
			}
			c.incoming <- line
		}
	}()
	can := "{}"
	if forms {
		can = `{"elicitation":{}}`
	}
	if forms && !initialize {
		c.meta = `"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":` + can
	}
	if initialize {
		c.reply(c.request("initialize", `{"protocolVersion":"2025-11-25","capabilities":`+can+`,"clientInfo":{"name":"test","version":"0"}}`))
		c.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	}
	return c
}

func (c *mcpClient) send(format string, args ...any) {
	_, err := fmt.Fprintf(c.stdin, format+"\n", args...)
	c.ts.Check(err)
}

func (c *mcpClient) request(method, params string) int {
	if !json.Valid([]byte(params)) {
		c.ts.Fatalf("not JSON: %s", params)
	}
	c.lastID++
	c.send(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, c.lastID, method, params)
	return c.lastID
}

func (c *mcpClient) callTool(name, arguments string, progress bool) int {
	meta := c.meta
	if progress && meta == "" {
		meta = fmt.Sprintf(`"progressToken":%d`, c.lastID+1)
	}
	c.call = fmt.Sprintf(`"name":%q,"arguments":%s,"_meta":{%s}`, name, arguments, meta)
	return c.request("tools/call", "{"+c.call+"}")
}

// answer replies to the server's request or, from 2026-07-28, makes the call again.
func (c *mcpClient) answer(result string) {
	var page struct {
		ID     int
		Result struct{ RequestState json.RawMessage }
	}
	c.ts.Check(json.Unmarshal(c.pages[0], &page))
	c.pages = c.pages[1:]
	if c.meta == "" {
		c.send(`{"jsonrpc":"2.0","id":%d,"result":%s}`, page.ID, result)
		return
	}
	c.started = []int{c.request("tools/call", fmt.Sprintf(`{%s,"requestState":%s,"inputResponses":{"stet":%s}}`, c.call, page.Result.RequestState, result))}
}

func (c *mcpClient) receive() {
	select {
	case line, open := <-c.incoming:
		if !open {
			c.ts.Fatalf("stet-mcp has exited")
		}
		var message struct{ ID int }
		c.ts.Check(json.Unmarshal(line, &message))
		switch {
		case strings.Contains(string(line), `"elicitation/create"`):
			c.pages = append(c.pages, line)
		case message.ID == 0:
			c.notices = append(c.notices, line)
		default:
			c.replies[message.ID] = line
		}
	case <-time.After(hangTimeout):
		c.ts.Fatalf("stet-mcp is silent")
	}
}

func (c *mcpClient) reply(id int) []byte {
	for c.replies[id] == nil {
		c.receive()
	}
	return c.replies[id]
}

// print shows a tool's result or a resource as its text, and any other reply whole.
func (c *mcpClient) print(out io.Writer, line []byte, wantError bool) {
	var reply struct {
		Error  any
		Result struct {
			Content, Contents []struct{ Text string }
			StructuredContent json.RawMessage
			IsError           bool
		}
	}
	c.ts.Check(json.Unmarshal(line, &reply))
	if failed := reply.Error != nil || reply.Result.IsError; failed != wantError {
		c.ts.Fatalf("unexpected reply: %s", line)
	}
	if texts := slices.Concat(reply.Result.Content, reply.Result.Contents); len(texts) > 0 {
		line = fmt.Appendf(nil, "%s\n%s\n", texts[0].Text, reply.Result.StructuredContent)
	}
	_, err := out.Write(line)
	c.ts.Check(err)
}
