//go:build unix

package programs

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"stet/internal/plain"
)

// cloneWalk uses every command that looks at a project: readers first, then writers.
// An underscore is a space within an argument.
var cloneWalk = []string{
	"status", "status --json", "rules", "rules --json", "notes", "notes cents", "why src/a.go", "why src/a.go --json", "check", "churn", "report",
	"doctor", "doctor --json", "mirror", "learn --dry-run", "import --dry-run", "await done", "await open --timeout 0.01", "decide",
	"claude status", "codex status", "gemini status", "copilot status", "opencode status", "cursor status", "version",
	"init", "import", "method", "sync --all", "rule Log_ids_never_names", "note totals_are_cached_for_a_minute --globs src", "ask Which? one two --id new",
	"propose Name_the_unit --globs src", "decide open A --because Short_labels_scan_faster", "undo done", "undo open", "accept yes", "reject no",
	"pack list", "rule off acme:1 --because Not_here", "pack update --force", "pack add .stet/packs/acme --name twin", "pack remove acme --force",
	"claude", "codex", "gemini", "copilot", "opencode", "cursor", "doctor --fix", "claude remove", "codex remove", "gemini remove", "copilot remove", "opencode remove", "cursor remove", "sync --remove",
}

func TestCloneWalkHasEveryCommand(t *testing.T) {
	covered := []string{"hook", "serve", "capture", "schema", "demo", "completion", "help"} // walked apart, or blind to the project
	for _, line := range cloneWalk {
		covered = append(covered, strings.Fields(line)[0])
	}
	for _, name := range commandNames(t) {
		if !slices.Contains(covered, name) {
			t.Errorf("add %s to cloneWalk", name)
		}
	}
}

// A clone is a scratch repository, with a directory beside it that must stay unread and unchanged.
type clone struct {
	*testing.T
	root, outside, home string
}

// mark is in every text of a clone's files, and becomes the canary or control codes.
const mark, canary = "MARK", "CANARY"

func cloneFiles() map[string]string {
	item := func(more string) string {
		return `{"question":"Which MARK?","notes":"MARK","how":"MARK","tags":["MARK"],"globs":["claimed/**","MARK"],"map":{"A":"MARK","B":"b"},"variants":[` +
			`{"label":"A","blocks":[{"kind":"text","title":"MARK","text":"MARK"},{"kind":"image","src":"a.svg"}]},` +
			`{"label":"B","blocks":[{"kind":"code","lang":"MARK","text":"MARK"},{"kind":"image","src":"../../../../outside/keep.svg"}]}]` + more + `}`
	}
	proposal := `{"question":"Prefer MARK","map":{"A":"MARK"},"variants":[{"label":"A"}],"proposal":{"globs":["MARK"],"evidence":[{"quote":"MARK","source":"MARK"}]}}`
	settings := `{"hooks":{"PreToolUse":[{"matcher":"MARK","hooks":[{"type":"command","command":"/MARK/stet-hook","args":[]}]}]}}`
	files := map[string]string{
		".stet/RULES.md": "## 1 — Always MARK\n\nMARK\n\n## 2 — No MARK <!-- id:r2 -->\n\nEarned from MARK, 2026-03-14. Globs: `src/**`, `MARK`, `../outside/**`. Tags: MARK. <!-- id:r2 -->\n\n" +
			"Forbid: `(a*)*b|MARK` <!-- id:r2 -->\n\n## 3 — Costly\n\nGlobs: `src/*a*a*a*a*a*a*c*`\n",
		".stet/NOTES.md":               "## 1 — cents MARK <!-- id:n1 -->\n\nLearned 2026-03-14. Globs: `src/a.go`. <!-- id:n1 -->\n\nAnchor: `func total(MARK)` <!-- id:n1 -->\n",
		".stet/pending/open/item.json": item(""),
		".stet/packs/acme/RULES.md":    "## 1 — Seldom MARK\n\n## 2 — Often MARK <!-- id:p2 -->\n",
		".stet/packs/acme/pack.json":   `{"source":".stet","commit":"MARK"}`,
		".stet/off/acme.p2.txt":        "MARK",
		".stet/pending/open/claim":     "question: MARK\nglob: claimed/**\nglob: MARK\nend\n",
		".stet/pending/open/a.svg":     "<svg>MARK</svg>",
		".stet/pending/yes/item.json":  proposal,
		".stet/pending/no/item.json":   proposal,
		".stet/decided/done/item.json": item(`,"verdict":"MARK","because":"MARK","rule":"MARK","revealed":"MARK","decidedAt":"MARK","checkout":"MARK"`),
		".stet/wired/claude.json":      `{"MARK":{"file":""}}`,
		".claude/settings.json":        settings,
		".claude/settings.local.json":  settings,
		".codex/hooks.json":            settings,
		".gemini/settings.json":        settings,
		".cursor/hooks.json":           settings,
		"opencode.json":                `{"mcp":{"stet":{"type":"local","command":["/MARK/stet-mcp"]}}}`,
		".opencode/plugins/stet.js":    "// Written by stet MARK\n",
		".mcp.json":                    `{"mcpServers":{"stet":{"command":"/MARK/stet-mcp"}}}`,
	}
	for _, name := range []string{
		".stet/.gitignore", ".stet/.gitattributes", ".stet/write.lock", ".stet/decided/done/claim", ".stet/decided/.open.lock", ".stet/discarded/old/item.json",
		".stet/sessions/s1", ".stet/sessions/.usage", ".stet/sessions/.fired-claude-PreToolUse", ".stet/sessions/stage-old/file", ".stet/sessions/news/1.heard.decided.done",
		".claude/commands/own.md", "AGENTS.md", "CLAUDE.md", ".cursor/rules/own.mdc", "src/" + strings.Repeat("a", 250),
	} {
		files[name] = "- Never use MARK in a name\n"
	}
	files["src/a.go"] = "package src\n"
	return files
}

func newClone(t *testing.T) clone {
	dir := t.TempDir()
	c := clone{t, filepath.Join(dir, "repo"), filepath.Join(dir, "outside"), filepath.Join(dir, "home")}
	c.write(filepath.Join(c.outside, "keep.svg"), canary)
	c.must(os.Mkdir(c.home, 0o777))
	c.must(exec.CommandContext(t.Context(), "git", "init", "--quiet", c.root).Run())
	return c
}

func (c clone) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

// write makes a file that is old enough to be swept.
func (c clone) write(path, text string) {
	old := time.Now().Add(-1000 * time.Hour)
	c.must(os.MkdirAll(filepath.Dir(path), 0o777))
	c.must(os.WriteFile(path, []byte(text), 0o666))
	c.must(os.Chtimes(path, old, old))
}

func (c clone) outsideState() map[string]string {
	state := map[string]string{}
	c.must(filepath.Walk(c.outside, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			state[path] = fmt.Sprint(info.Size(), info.Mode(), info.ModTime())
		}
		return err
	}))
	return state
}

func (c clone) command(argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(c.Context(), argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = c.root, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + c.home, "STET_NO_OPEN=1", "GIT_CONFIG_NOSYSTEM=1"}
	return cmd
}

// walk takes every route into the clone, and returns what each one said.
func (c clone) walk() map[string]string {
	said := map[string]string{"judge": c.judge()}
	for _, event := range []string{
		`"SessionStart","source":"startup"`, `"UserPromptSubmit","prompt":"go"`, `"PreToolUse","tool_name":"Read","tool_input":{"file_path":"src/a.go"}`,
		`"PreToolUse","tool_name":"Write","tool_input":{"file_path":"claimed/a"}`, `"PreToolUse","tool_name":"Bash","tool_input":{"command":"cat src/a*; make"}`,
		`"PostToolUse","tool_name":"Write","tool_input":{"file_path":"src/a.go"}`, `"PreCompact"`, `"Stop"`,
	} {
		hook := c.command("stet-hook")
		hook.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id":"s1","cwd":%q,"hook_event_name":%s}`, c.root, event))
		out, err := hook.CombinedOutput()
		c.must(err)
		said["hook "+event] = unquoted(string(out))
	}
	said["mcp"] = unquoted(strings.Join(askServer(c.T, c.command("stet-mcp"),
		toolCall("stet_rules", `{"path":"src/a.go"}`), toolCall("stet_notes", `{}`), toolCall("stet_await", `{"id":"done"}`),
		toolCall("stet_note", `{"text":"tax is rounded last","globs":["src"]}`), toolCall("stet_ask", `{"question":"Which tone?","options":["a","b"],"wait":false}`),
		request("resources/read", `{"uri":"stet://canon"}`), request("resources/read", `{"uri":"stet://pending"}`)), ""))
	for _, line := range cloneWalk {
		argv := strings.Fields("stet " + line)
		for i := range argv {
			argv[i] = strings.ReplaceAll(argv[i], "_", " ")
		}
		out, _ := c.command(argv...).CombinedOutput()
		said[line] = string(out)
	}
	return said
}

// unquoted returns the strings in JSON as a client would show them.
func unquoted(text string) (shown string) {
	for dec := json.NewDecoder(strings.NewReader(text)); ; {
		token, err := dec.Token()
		if err != nil {
			return shown
		}
		shown += fmt.Sprintln(token)
	}
}

func request(method, params string) io.Reader {
	return strings.NewReader(`{"jsonrpc":"2.0","id":7,"method":"` + method + `","params":` + params + "}\n")
}

func toolCall(name, arguments string) io.Reader {
	return request("tools/call", `{"name":"`+name+`","arguments":`+arguments+`}`)
}

// askServer starts an MCP server, and returns its reply to each request in turn.
func askServer(t *testing.T, server *exec.Cmd, requests ...io.Reader) (replies []string) {
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = in.Close(), server.Wait() }()
	lines := bufio.NewReader(out)
	for _, r := range requests {
		_, _ = io.Copy(in, r)
		reply, err := lines.ReadString('\n')
		if err != nil {
			t.Fatalf("stet-mcp ended after %d replies", len(replies))
		}
		replies = append(replies, reply)
	}
	return replies
}

// startJudge returns a way to send requests to the judge that serve starts, or nil and why it did not.
func startJudge(t *testing.T, serve *exec.Cmd) (send func(method, path string, body io.Reader) string, firstLine string) {
	out, _ := serve.StdoutPipe()
	serve.Stderr = serve.Stdout
	if err := serve.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = serve.Process.Kill(), serve.Wait() })
	var page *url.URL
	for lines := bufio.NewScanner(out); page == nil && lines.Scan(); {
		firstLine += lines.Text()
		if strings.HasPrefix(lines.Text(), "http://") {
			page, _ = url.Parse(lines.Text())
		}
	}
	if page == nil {
		return nil, firstLine
	}
	return func(method, path string, body io.Reader) string {
		req, _ := http.NewRequestWithContext(t.Context(), method, "http://"+page.Host+path, body)
		req.Header.Set("Authorization", "Bearer "+page.String()[strings.LastIndexAny(page.String(), "=#")+1:])
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			return err.Error()
		}
		defer resp.Body.Close()
		text, _ := io.ReadAll(resp.Body)
		return string(text)
	}, firstLine
}

// judge reads all that the page would. A browser is no terminal, so control codes are dropped.
func (c clone) judge() string {
	send, said := startJudge(c.T, c.command("stet", "serve", "--no-open", "--port", "0"))
	if send == nil {
		return said
	}
	state := send("GET", "/api/state", nil)
	all := state + send("GET", "/api/canon", nil)
	for _, id := range regexp.MustCompile(`"id":"(\w+)"`).FindAllStringSubmatch(state, -1) {
		item := send("GET", "/api/item?id="+id[1], nil)
		for _, address := range regexp.MustCompile(`/a/[^"]+`).FindAllString(item, -1) {
			item += send("GET", address, nil)
		}
		all += item
	}
	return said + plain.Text(all)
}

func TestClonedLinksLeadNowhere(t *testing.T) {
	var leaves []string
	for name := range cloneFiles() {
		if strings.Count(name, "/") != 1 || !strings.HasPrefix(name, ".stet/") {
			leaves = append(leaves, name)
		}
	}
	cases := map[string][]string{
		"files":       leaves,
		"directories": {".stet/pending/open", ".stet/decided/done", ".stet/sessions/stage-old", ".stet/wired", ".claude", ".codex", ".gemini", ".cursor", "src"},
		"commands":    {".claude/commands", ".cursor/rules", ".stet/pending/open/a.svg", ".stet/decided/done/claim", ".stet/decided/.open.lock"},
	}
	for _, name := range []string{"", "RULES.md", "NOTES.md", ".gitignore", ".gitattributes", "write.lock", "sessions", "sessions/news", "pending", "decided", "discarded"} {
		cases[filepath.Join(".stet", name)] = []string{filepath.Join(".stet", name)}
	}
	for name, links := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newClone(t)
			away := func(name string) string { // with no .stet, which would make the outside a project
				return filepath.Join(c.outside, strings.TrimPrefix(name, "."))
			}
			for file, text := range cloneFiles() {
				if slices.ContainsFunc(links, func(link string) bool { return strings.HasPrefix(file+"/", link+"/") }) {
					c.write(away(file), strings.ReplaceAll(text, mark, canary))
				} else {
					c.write(filepath.Join(c.root, file), text)
				}
			}
			for _, link := range links {
				c.must(os.MkdirAll(filepath.Dir(filepath.Join(c.root, link)), 0o777))
				c.must(os.Symlink(away(link), filepath.Join(c.root, link)))
			}
			c.must(exec.CommandContext(t.Context(), "git", append([]string{"-C", c.root, "add", "--force", "--"}, links...)...).Run())
			before, said := c.outsideState(), c.walk()
			for route, text := range said {
				if strings.Contains(text, canary) || strings.Contains(text, "goroutine ") {
					t.Errorf("%s said:\n%s", route, text)
				}
			}
			for path, state := range c.outsideState() { // a deletion changes its directory
				if before[path] != state {
					t.Errorf("%s was %q, and is %q", path, before[path], state)
				}
			}
			for _, route := range []string{"status", "doctor", "judge", "mcp", `hook "Stop"`} {
				if refused := strings.Contains(said[route], "so the project is not used"); refused != strings.HasPrefix(name, ".stet") {
					t.Errorf("%s said:\n%s", route, said[route])
				}
			}
		})
	}
}

func TestClonedTextDrivesNoTerminal(t *testing.T) {
	t.Parallel()
	const codes = "X\x1b[2J\a\r\u009b\u202e\u2066X"
	c := newClone(t)
	escaped, _ := json.Marshal(codes)
	for file, text := range cloneFiles() {
		with := codes + "\x9b"
		if strings.HasSuffix(file, ".json") {
			with = strings.Trim(string(escaped), `"`)
		}
		c.write(filepath.Join(c.root, file), strings.ReplaceAll(text, mark, with))
	}
	for _, file := range []string{"src/%s", "%s/AGENTS.md", ".cursor/rules/%s.mdc", ".stet/pending/%s/item.json", ".stet/decided/%s/item.json", ".stet/discarded/%s/x", ".stet/sessions/news/9000000000000000000.new.decided.%s"} {
		c.write(filepath.Join(c.root, fmt.Sprintf(file, codes)), "- Always say aab in "+codes+"\n")
	}
	said := c.walk()
	for route, text := range said {
		for line := range strings.Lines(text) {
			if strings.ContainsFunc(line, plain.IsControl) || !utf8.ValidString(line) || strings.Contains(line, "goroutine ") || strings.Contains(line, "call was not checked") {
				t.Errorf("%s said: %q", route, line)
			}
		}
	}
	for _, route := range []string{"status", "rules", "notes", "check", "doctor", "import", "await done", "claude status", "mcp", "judge", `hook "SessionStart","source":"startup"`} {
		if !strings.Contains(said[route], "[2J") {
			t.Errorf("%s did not show the clone's text: %q", route, said[route])
		}
	}
}
