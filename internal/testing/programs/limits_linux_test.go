package programs

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Whatever is far over a limit is twice the cap on memory, so holding it would end the program.
const (
	memoryCap = 512 << 20
	farOver   = 2 * memoryCap
)

// filler is an endless run of one letter.
type filler struct{}

var fill = []byte(strings.Repeat("x", 64<<10))

func (filler) Read(p []byte) (int, error) { return copy(p, fill), nil }

func withFiller(before string, size int64, after string) io.Reader {
	return io.MultiReader(strings.NewReader(before), io.LimitReader(filler{}, size), strings.NewReader(after))
}

// A capped project runs the built programs with little memory.
type capped struct {
	clone
	bin string
}

func (c capped) start(argv ...string) *exec.Cmd {
	limit := fmt.Sprintf(`ulimit -d %d && exec "$@"`, memoryCap>>10)
	return c.command(slices.Concat([]string{"sh", "-c", limit, "sh", filepath.Join(c.bin, argv[0])}, argv[1:])...)
}

func (c capped) expect(what, said, pattern string) {
	c.Helper()
	if !regexp.MustCompile(pattern).MatchString(said) {
		c.Errorf("%.60s: want %s, got: %.400s", what, pattern, said)
	}
}

// run checks a program's exit status, then what it printed.
func (c capped) run(pattern string, stdin io.Reader, argv ...string) {
	c.Helper()
	cmd := c.start(argv...)
	cmd.Stdin = stdin
	out, _ := cmd.CombinedOutput()
	c.expect(strings.Join(argv, " "), fmt.Sprintf("%d %s", cmd.ProcessState.ExitCode(), out), "(?s)^"+pattern)
}

func (c capped) call(pattern, tool, arguments string) {
	c.Helper()
	c.expect(tool, askServer(c.T, c.start("stet-mcp"), toolCall(tool, arguments))[0], pattern)
}

func (c capped) judge() func(method, path string, body io.Reader) string {
	send, said := startJudge(c.T, c.start("stet", "serve", "--no-open", "--port", "0"))
	if send == nil {
		c.Fatal(said)
	}
	return send
}

// sparse makes a file that takes no room on the disk.
func (c capped) sparse(name, start string, size int64) {
	c.write(filepath.Join(c.root, name), start)
	c.must(os.Truncate(filepath.Join(c.root, name), size))
}

func (c capped) event(rest string) string {
	return fmt.Sprintf(`{"session_id":"s1","cwd":%q,"hook_event_name":%s`, c.root, rest)
}

func TestLimitsUnderAMemoryCap(t *testing.T) {
	bin := t.TempDir()
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", bin, "./cmd/...").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for name, test := range map[string]func(capped){
		"text": textLimit, "canon": canonLimit, "variants": variantLimit, "item text": itemTextLimit, "assets": assetLimit, "payload": payloadLimit,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := capped{newClone(t), bin}
			c.run("0", nil, "stet", "init")
			test(c)
		})
	}
}

const refused = `"isError":true`

func textLimit(c capped) {
	text := func(word string, chars int) string {
		return string([]rune(strings.Repeat(word+" é ", 500))[:chars-1]) + "z"
	}
	for _, verb := range []string{"rule", "note", "propose"} {
		c.run("0", nil, "stet", verb, text(verb, 1000), "--globs", "**")
		c.run("[12] .*1,?000", nil, "stet", verb, text(verb, 1001), "--globs", "**")
	}
	for tool, want := range map[string]string{"stet_note": "Kept as note", "stet_propose": "pending"} {
		c.call(want, tool, `{"globs":["*.md"],"text":"`+text(tool+" by server", 1000)+`"}`)
		c.call("1,?000.*"+refused, tool, `{"globs":["*.md"],"text":"`+text(tool, 1001)+`"}`)
	}
	send := c.judge()
	c.run("0", nil, "stet", "ask", "Which?", "one", "two")
	id := regexp.MustCompile(`"id":"(\w+)"`).FindStringSubmatch(send("GET", "/api/state", nil))[1]
	decided := send("POST", "/api/decide", strings.NewReader(`{"id":"`+id+`","label":"A","because":"Short labels scan faster"}`))
	c.expect("decide", decided, `"verdict":"A"`)
	settle := `{"id":"` + id + `","decidedAt":"` + regexp.MustCompile(`"decidedAt":"([^"]*)`).FindStringSubmatch(decided)[1] + `","text":"`
	c.expect("settle", send("POST", "/api/settle", strings.NewReader(settle+text("judge", 1001)+`"}`)), `"error".*1,?000`)
	// The server answers and hangs up while the body is still being sent, so the client may notice either first.
	c.expect("settle", send("POST", "/api/settle", withFiller(settle, farOver, `"}`)), "too large|broken pipe|connection reset|closed network")
	c.expect("settle", send("POST", "/api/settle", strings.NewReader(settle+text("judge", 1000)+`"}`)), "judge é")
}

func canonLimit(c capped) {
	for _, kind := range []string{"rule", "note"} {
		file, read := ".stet/"+strings.ToUpper(kind)+"S.md", c.event(`"PreToolUse","tool_name":"Read","tool_input":{"file_path":"AGENTS.md"}}`)
		var text strings.Builder
		for n := 1; text.Len() < 32<<20-2000; n++ {
			fmt.Fprintf(&text, "## %d — Entry %d %s\n\nGlobs: `area%d`\n\n", n, n, strings.Repeat("word ", 180), n)
		}
		c.write(filepath.Join(c.root, file), text.String())
		c.run("0 .*Entry 7 ", nil, "stet", kind+"s", "--path", "area7")
		c.call("Entry 7 ", "stet_"+kind+"s", `{"path":"area7"}`)
		c.run("0", nil, "stet", kind, "The last one fits", "--globs", "AGENTS.md")
		c.run("[12] .*32 MB", nil, "stet", kind, strings.Repeat("語", 1000), "--globs", "AGENTS.md")

		for _, size := range []int64{32<<20 + 1, farOver} {
			c.sparse(file, "", size)
			c.run("1 .*32 MB", nil, "stet", kind+"s")
			c.run("1 .*32 MB", nil, "stet", kind, "prices are kept in cents", "--globs", "**")
			c.run("1 .*32 MB", nil, "stet", "doctor")
			c.run("0 .*32 MB", strings.NewReader(strings.Replace(read, "s1", fmt.Sprint(kind, size), 1)), "stet-hook")
			c.call("32 MB", "stet_"+kind+"s", `{}`)
		}
		c.must(os.Remove(filepath.Join(c.root, file)))
	}
	c.sparse(".stet/RULES.md", "", farOver)
	c.expect("canon", c.judge()("GET", "/api/canon", nil), "32 MB")
}

func textItem(texts ...string) string {
	var variants, names []string
	for i, text := range texts {
		variants = append(variants, fmt.Sprintf(`{"label":"%c","blocks":[{"kind":"text","text":%q}]}`, 'A'+i, text))
		names = append(names, fmt.Sprintf(`"%c":"take %d"`, 'A'+i, i))
	}
	return fmt.Sprintf(`{"question":"By input?","map":{%s},"variants":[%s]}`, strings.Join(names, ","), strings.Join(variants, ","))
}

func options(texts ...string) string {
	list, _ := json.Marshal(texts)
	return `{"question":"By server?","options":` + string(list) + `}`
}

func variantLimit(c capped) {
	nine := strings.Fields("a b c d e f g h i")
	c.run("0", nil, append([]string{"stet", "ask", "By flags?"}, nine[:8]...)...)
	c.run("[12] .*8", nil, append([]string{"stet", "ask", "By flags?"}, nine...)...)
	c.run("0", strings.NewReader(textItem(nine[:8]...)), "stet", "ask")
	c.run("[12] .*8", strings.NewReader(textItem(nine...)), "stet", "ask")
	c.call("pending", "stet_ask", options(nine[:8]...))
	c.call("8.*"+refused, "stet_ask", options(nine...))
	// As many as a message can hold.
	many := `{"question":"Which?","variants":[{"blocks":[` + strings.Repeat("{},", 2<<20) + `{}]}]}`
	c.run("[12] .*8", strings.NewReader(many), "stet", "ask")
	c.call(`"error".*8 variants`, "stet_ask", many)
	c.write(filepath.Join(c.root, ".stet/pending/many/item.json"), many)
	c.run("[01] .*many", nil, "stet", "status")
}

func itemTextLimit(c capped) {
	under, over := strings.Repeat("a few words\n", (1<<20-200)/12), strings.Repeat("a few words\n", 1<<20/12+1)
	c.write(filepath.Join(c.root, "b.txt"), "b")
	c.write(filepath.Join(c.root, "under.txt"), under)
	c.write(filepath.Join(c.root, "over.txt"), over)
	c.sparse("far.txt", under, farOver)
	c.run("0", nil, "stet", "ask", "By flags?", "--code", "under.txt", "--code", "b.txt")
	for _, file := range []string{"over.txt", "far.txt"} {
		c.run("[12] .*1 MB", nil, "stet", "ask", "By flags?", "--code", file, "--code", "b.txt")
		c.call("1 MB.*"+refused, "stet_ask", `{"question":"By server?","code":["`+file+`","b.txt"]}`)
	}
	c.run("0", strings.NewReader(textItem(under, "b")), "stet", "ask")
	c.run("[12] .*1 MB", strings.NewReader(textItem(over, "b")), "stet", "ask")
	c.run("[12] .*1 MB", filler{}, "stet", "ask")
	c.call("pending", "stet_ask", options(under, "b"))
	c.call("1 MB.*"+refused, "stet_ask", options(over, "b"))

	// The server outlives a message that it cannot hold, wherever that has its id.
	const ask = `"method":"tools/call","params":{"name":"stet_ask","arguments":{"id":"inner","question":"`
	replies := askServer(c.T, c.start("stet-mcp"), withFiller(`{"jsonrpc":"2.0","id":1,`+ask, farOver, `"}}}`+"\n"),
		withFiller(`{`+ask, 9<<20, `"}},"jsonrpc":"2.0","id":"two"}`+"\n"), request("ping", "{}"))
	c.expect("long messages", strings.Join(replies, ""), `"id":1,"error".*1 MB.*\n.*"id":"two","error".*\n.*"id":7,"result"`)

	c.sparse(".stet/pending/planted/item.json", "{", farOver)
	c.run("[01] .*planted.*too large", nil, "stet", "status")
	c.expect("state", c.judge()("GET", "/api/state", nil), "too large")
}

func assetLimit(c capped) {
	const png = "\x89PNG\r\n\x1a\n"
	c.sparse("b.png", png, 100)
	for _, size := range []int64{200<<20 - 99, farOver} {
		c.sparse("a.png", png, size)
		c.run("[12] .*200 MB", nil, "stet", "ask", "By flags?", "--image", "a.png", "--image", "b.png")
		c.run("[12] .*200 MB", strings.NewReader(`{"question":"By input?","map":{"A":"a","B":"b"},"variants":[{"label":"A","blocks":[{"kind":"image","src":"a.png"}]},{"label":"B","blocks":[{"kind":"image","src":"b.png"}]}]}`), "stet", "ask")
		c.call("200 MB.*"+refused, "stet_ask", `{"question":"By server?","images":["a.png","b.png"]}`)
	}
	c.sparse("a.png", png, 200<<20-100)
	c.run("0", nil, "stet", "ask", "By flags?", "--image", "a.png", "--image", "b.png")
}

func payloadLimit(c capped) {
	c.run("0", nil, "stet", "ask", "Which?", "one", "two", "--globs", "claimed")
	write := c.event(`"PreToolUse","tool_name":"Write","tool_input":{"file_path":"claimed/a","content":"`)
	const denied = `0 .*"deny".*claimed/a was not written`
	for _, hook := range [][]string{{"stet-hook"}, {"stet", "hook"}} {
		// From a file, which is quicker.
		file, err := os.Create(filepath.Join(c.home, "payload"))
		c.must(err)
		_, err = io.Copy(file, withFiller(write, 64<<20, `"}}`))
		c.must(err)
		_, err = file.Seek(0, io.SeekStart)
		c.must(err)
		c.run(denied, file, hook...)
		c.must(file.Close())
		endless := func(start string) io.Reader { return io.MultiReader(strings.NewReader(start), filler{}) }
		c.run(denied, endless(write), hook...)
		c.run(`0 .*"deny".*may write a path`, endless(strings.Replace(write, `"file_path":"claimed/a",`, "", 1)), hook...)
		c.run(`0 {"systemMessage":"stet: this call was not checked: (the event is over 64 MB|it took more than)`, endless(strings.Replace(write, "claimed/a", "free/a", 1)), hook...)
	}
}
