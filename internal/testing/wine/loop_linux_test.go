package wine

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
)

func TestWindows(t *testing.T) {
	m := newMachine(t)
	for _, c := range clients {
		t.Run(c.name, func(t *testing.T) { loop(m.newProject(t), c) })
	}
	for name, scenario := range map[string]func(project){
		"server": askThroughServer, "writers": writersAndReaders, "judge": judgePage,
		"spellings": spellings, "roots": cursorRoots, "commands": codexCommands, "earlier": earlierWiring,
	} {
		t.Run(name, func(t *testing.T) { scenario(m.newProject(t)) })
	}
}

// A client says where an agent client keeps its hooks, and how it announces a write.
type client struct{ name, hooks, event, tool string }

var (
	claude = client{"claude", `.claude\settings.json`, "PreToolUse", `"Write","tool_input":{"file_path":"%s"}`}
	codex  = client{"codex", `.codex\hooks.json`, "PreToolUse", `"apply_patch","tool_input":{"command":"*** Begin Patch\n*** Add File: %s\n+x\n*** End Patch"}`}
	gemini = client{"gemini", `.gemini\settings.json`, "BeforeTool", `"write_file","tool_input":{"file_path":"%s"}`}
	cursor = client{"cursor", `.cursor\hooks.json`, "preToolUse", `"Write","tool_input":{"path":"%s"}`}

	copilot  = client{"copilot", `.github\hooks\stet.json`, "PreToolUse", `"Write","tool_input":{"path":"%s","file_text":"x"}`}
	opencode = client{"opencode", `.opencode\plugins\stet.js`, "tool.execute.before", `"write","tool_input":{"filePath":"%s","content":"x"}`}

	clients = []client{claude, codex, gemini, cursor, copilot, opencode}
)

// escaped returns a path as it stands inside a JSON string.
func escaped(path string) string { return strings.ReplaceAll(path, `\`, `\\`) }

// call gives the hook a client's call to a tool.
func (p project) call(c client, tool string) string {
	p.Helper()
	event := fmt.Sprintf(`{"session_id":"s","cwd":%q,"hook_event_name":%q,"tool_name":%s}`, p.dir, c.event, tool)
	return p.feed(event, "stet-hook", "--client", c.name)
}

func (p project) callToWrite(c client, path string) string {
	p.Helper()
	return p.call(c, fmt.Sprintf(c.tool, escaped(path)))
}

func loop(p project, c client) {
	p.write(`web\basket.html`, "<h1>Basket</h1>\r\n")
	p.stet("rule", "Buttons start with a verb", "--globs", `web\**`)
	p.expect(p.read(`.stet\RULES.md`), "web/**")

	p.stet(c.name, "--project")
	if hooks := p.read(c.hooks); c == opencode { // its plugin uses no shell
		p.expect(hooks, `"stet-hook"`)
	} else if !regexp.MustCompile(`"stet-hook( --client \w+)?; exit 0"`).MatchString(hooks) {
		p.Errorf("no hook that PowerShell can start in: %s", hooks)
	}
	var status struct{ Wired, Verified bool }
	report, warnings, _ := p.try("", "stet", c.name, "status", "--json") // it fails until a person gives trust
	if err := json.Unmarshal([]byte(report), &status); err != nil || !status.Wired || !status.Verified {
		p.Errorf("status: %v\n%s%s", err, report, warnings)
	}

	page := p.dir + `\web\new.html`
	p.expect(p.callToWrite(c, page), `"deny"`, "Buttons start with a verb")
	p.stet("ask", "What should an empty basket say?", "No items", "Nothing yet", "--id", "empty-basket", "--globs", "web/**", "--shuffle=false")
	p.expect(p.callToWrite(c, page), `"deny"`, "empty-basket")
	p.stet("decide", "empty-basket", "B", "--because", "Empty states name the next step")
	p.expect(p.callToWrite(c, page), "Empty states name the next step")
	if reply := p.callToWrite(c, page); strings.Contains(reply, `"deny"`) {
		p.Errorf("still denied: %s", reply)
	}

	p.stet(c.name, "remove", "--project")
	if left := p.read(c.hooks); left != "" {
		p.Errorf("left after removal: %s", left)
	}
}

// askThroughServer has another process decide while the server waits.
func askThroughServer(p project) {
	p.stet("init")
	server := p.command("stet-mcp")
	stdin, err := server.StdinPipe()
	check(p.T, err)
	stdout, err := server.StdoutPipe()
	check(p.T, err)
	check(p.T, server.Start())
	lines := bufio.NewReader(stdout)
	send := func(id int, method string) {
		_, err := fmt.Fprintf(stdin, `{"jsonrpc":"2.0","id":%d,"method":%s}`+"\n", id, method)
		check(p.T, err)
	}
	until := func(text string) (line string) {
		for !strings.Contains(line, text) {
			line, err = lines.ReadString('\n')
			check(p.T, err)
		}
		return line
	}
	send(1, `"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`)
	until(`"id":1`)
	send(2, `"tools/call","params":{"name":"stet_note","arguments":{"text":"Prices are in cents","globs":["billing/**"]}}`)
	until(`"id":2`)
	p.expect(p.stet("notes"), "Prices are in cents")
	send(3, `"tools/call","params":{"name":"stet_ask","arguments":{"question":"Which title?","options":["Basket","Cart"],"globs":["web/**"]}}`)
	p.expect(until(`"id":3`), "which-title")

	send(4, `"tools/call","params":{"name":"stet_await","arguments":{"id":"which-title"},"_meta":{"progressToken":"t"}}`)
	until("notifications/progress")
	p.stet("decide", "which-title", "A", "--because", "Titles use the words of the shop")
	p.expect(until(`"id":4`), "Titles use the words of the shop")
	check(p.T, stdin.Close())
	check(p.T, server.Wait())
}

// writersAndReaders replaces a file while hooks read it, which Windows may refuse.
func writersAndReaders(p project) {
	p.stet("init")
	const writers = 6
	var wg sync.WaitGroup
	read := fmt.Sprintf(`{"session_id":"s","cwd":%q,"hook_event_name":"PreToolUse","tool_name":"Read","tool_input":{"file_path":"a.go"}}`, p.dir)
	for i := range writers {
		for _, argv := range [][]string{{"stet", "rule", fmt.Sprintf("Keep column %d narrow", i)}, {"stet-hook"}} {
			wg.Go(func() {
				if stdout, stderr, err := p.try(read, argv...); err != nil || strings.Contains(stdout, "systemMessage") {
					p.Errorf("%q: %v\n%s%s", argv, err, stdout, stderr)
				}
			})
		}
	}
	wg.Wait()
	if rules := p.read(`.stet\RULES.md`); strings.Count(rules, "Keep column") != writers {
		p.Errorf("want %d rules in: %s", writers, rules)
	}
}

// judgePage fetches the page from a judge that it starts on the loopback address.
func judgePage(p project) {
	p.claimWeb()
	judge := p.command("stet", "serve", "--no-open", "--port", "0")
	stdout, err := judge.StdoutPipe()
	check(p.T, err)
	check(p.T, judge.Start())
	defer func() {
		_ = judge.Process.Kill()
		_ = judge.Wait()
	}()
	address, err := bufio.NewReader(stdout).ReadString('\n')
	check(p.T, err)
	reply, err := http.Get(strings.TrimSpace(address))
	check(p.T, err)
	defer reply.Body.Close()
	page, err := io.ReadAll(reply.Body)
	check(p.T, err)
	p.expect(reply.Status+string(page), "200 OK", "<script")
}

func (p project) claimWeb() {
	p.write(`web\basket.html`, "")
	p.stet("ask", "Which title?", "Basket", "Cart", "--globs", "web/**")
}

// spellings names one claimed file in each way that Windows allows.
func spellings(p project) {
	p.claimWeb()
	slashed := strings.ReplaceAll(p.dir[len("C:"):], `\`, "/")
	for _, path := range []string{
		`web\basket.html`, `.\WEB\Basket.html`, `docs\..\web\basket.html`,
		strings.ToLower(p.dir) + `\web\basket.html`, strings.ToUpper(p.dir) + `\web\basket.html`,
		"C:" + slashed + "/web/basket.html", "/c:" + slashed + "/web/basket.html", "/c" + slashed + "/web/basket.html",
		slashed + "/web/basket.html", `\\?\` + p.dir + `\web\basket.html`,
	} {
		if reply := p.callToWrite(claude, path); !strings.Contains(reply, `"deny"`) {
			p.Errorf("%s passed the claim: %s", path, reply)
		}
	}
	if reply := p.callToWrite(claude, `website\basket.html`); strings.Contains(reply, `"deny"`) {
		p.Errorf("an unclaimed file was denied: %s", reply)
	}
	for _, name := range []string{`.stet\RULES.md`, `.STET\rules.md`} {
		p.expect(p.callToWrite(gemini, p.dir+`\`+name), `"deny"`, "only a person")
	}
}

func cursorRoots(p project) {
	p.claimWeb()
	p.stet("rule", "Write in plain words")
	root := "/c:" + strings.ReplaceAll(p.dir[len("C:"):], `\`, "/")
	send := func(rest string) string {
		return p.feed(fmt.Sprintf("\ufeff\ufeff"+`{"conversation_id":"c","workspace_roots":["/c:/users",%q],%s}`+"\r\n", root, rest), "stet-hook", "--client", "cursor")
	}
	p.expect(send(`"hook_event_name":"sessionStart"`), "Write in plain words")
	p.expect(send(`"hook_event_name":"preToolUse","tool_name":"Write","tool_input":{"path":"web\\basket.html"}`), `"deny"`, "which-title")
	p.expect(send(fmt.Sprintf(`"hook_event_name":"preToolUse","cwd":%q,"tool_name":"Delete","tool_input":{"path":"basket.html"}`, root+"/web")), `"deny"`, "which-title")
}

func codexCommands(p project) {
	p.claimWeb()
	for _, command := range []string{`echo x > web\basket.html`, `rm .\web\basket.html`, `echo x > "` + p.dir + `\web\basket.html"`} {
		if reply := p.call(codex, fmt.Sprintf(`"Bash","tool_input":{"command":%q}`, command)); !strings.Contains(reply, `"deny"`) {
			p.Errorf("%s passed the claim: %s", command, reply)
		}
	}
}

// earlierWiring is what a teammate committed with a version that wrote only for sh.
func earlierWiring(p project) {
	p.stet("gemini", "--project")
	p.write(gemini.hooks, strings.ReplaceAll(p.read(gemini.hooks), "; exit 0", " || true"))
	stdout, stderr, _ := p.try("", "stet", "gemini", "status")
	p.expect(stdout+stderr, "Windows PowerShell cannot read")
	p.stet("gemini")
	if hooks := p.read(gemini.hooks); strings.Contains(hooks, "|| true") {
		p.Errorf("not renewed: %s", hooks)
	}
}
