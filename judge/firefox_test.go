package judge

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/cdp"

	"stet/canon"
)

// A firefox is a Firefox with one tab, driven by WebDriver BiDi.
type firefox struct {
	*rig
	socket cdp.WebSocket
	calls  int
	tab    string
}

// WebDriver's names for keys that have no character.
const (
	firefoxEnter   = "\uE007"
	firefoxControl = "\uE009"
)

func (r *rig) openInFirefox() *firefox {
	path, err := exec.LookPath("firefox-esr")
	if err != nil {
		path, err = exec.LookPath("firefox")
	}
	if err != nil && os.Getenv("CI") != "" {
		r.Fatal(err)
	} else if err != nil {
		r.Skip(err)
	}
	profile, err := os.MkdirTemp("", "firefox")
	r.must(err)
	r.Cleanup(func() { _ = os.RemoveAll(profile) }) // not TempDir, since a child process may still be writing
	r.write(filepath.Join(profile, "user.js"), `user_pref("network.dns.disabled", true);`)

	ctx, cancel := context.WithTimeout(r.Context(), 4*patience)
	cmd := exec.CommandContext(ctx, path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	cmd.Env = append(os.Environ(), "HOME="+profile)
	log, err := cmd.StderrPipe()
	r.must(err)
	r.must(cmd.Start())
	r.Cleanup(func() {
		cancel()
		_ = cmd.Wait()
	})
	address := ""
	for lines := bufio.NewScanner(log); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "WebDriver BiDi listening on ")
	}
	if address == "" {
		r.Fatal("Firefox ended without giving its address")
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()

	f := &firefox{rig: r}
	r.must(f.socket.Connect(ctx, address+"/session", http.Header{"Sec-WebSocket-Key": {"c2l4dGVlbiBieXRlcyBvaw=="}}))
	r.Cleanup(func() { _ = f.socket.Close() })
	f.call("session.new", fields{"capabilities": fields{}})
	f.call("session.subscribe", fields{"events": []string{"log.entryAdded"}})
	f.tab = f.call("browsingContext.create", fields{"type": "tab"}).Context
	f.call("browsingContext.navigate", fields{"context": f.tab, "url": r.origin + "/?token=" + r.token, "wait": "complete"})
	return f
}

type bidiResult struct {
	Context string
	Result  struct{ Value string }
}

// call sends a command and waits for its result. An uncaught error in the page fails the test.
func (f *firefox) call(method string, params fields) bidiResult {
	f.Helper()
	f.calls++
	data, err := json.Marshal(fields{"id": f.calls, "method": method, "params": params})
	f.must(err)
	f.must(f.socket.Send(data))
	for {
		data, err := f.socket.Read()
		f.must(err)
		var message struct {
			ID     int
			Error  string
			Result bidiResult
			Params struct{ Type, Text string }
		}
		f.must(json.Unmarshal(data, &message))
		switch {
		case message.Error != "":
			f.Fatalf("%s: %s", method, data)
		case message.Params.Type == "javascript":
			f.Errorf("in the page: %s", message.Params.Text)
		case message.ID == f.calls:
			return message.Result
		}
	}
}

func (f *firefox) eval(expression string) string {
	f.Helper()
	return f.call("script.evaluate", fields{"expression": "String(" + expression + ")", "target": fields{"context": f.tab}, "awaitPromise": false}).Result.Value
}

func (f *firefox) sees(selector, text string) {
	f.Helper()
	f.eventually(selector+" reads "+text, func() bool {
		return strings.Contains(f.eval(fmt.Sprintf(`document.querySelector(%q)?.innerText`, selector)), text)
	})
}

func (f *firefox) perform(source string, actions ...fields) {
	f.Helper()
	f.call("input.performActions", fields{"context": f.tab, "actions": []fields{{"type": source, "id": source, "actions": actions}}})
}

func (f *firefox) enter(text string) {
	f.Helper()
	var actions []fields
	for _, key := range text {
		actions = append(actions, fields{"type": "keyDown", "value": string(key)}, fields{"type": "keyUp", "value": string(key)})
	}
	f.perform("key", actions...)
}

func (f *firefox) click(selector string) {
	f.Helper()
	var x, y float64
	_, err := fmt.Sscan(f.eval(fmt.Sprintf(`((box) => (box.x + box.width / 2) + " " + (box.y + box.height / 2))(document.querySelector(%q).getBoundingClientRect())`, selector)), &x, &y)
	f.must(err)
	f.perform("pointer", fields{"type": "pointerMove", "x": int(x), "y": int(y)}, fields{"type": "pointerDown", "button": 0}, fields{"type": "pointerUp", "button": 0})
}

func TestFromAskToAwaitInFirefox(t *testing.T) {
	r := newRig(t)
	id := r.askButton()
	told := r.await(id)
	f := r.openInFirefox()
	f.sees("#heading", "What should the button say?")
	f.enter("the label says what's kept")
	f.click(".choice:nth-child(2)")
	f.enter(firefoxEnter)
	f.sees(".identities .picked", "the whole phrase")
	f.sees(".matches", "Matches 2 files")
	same(t, "while the rule is worded", r.status(id), canon.Pending)

	f.eval(`document.activeElement.select()`)
	f.enter(reason + firefoxEnter)
	out := told()
	same(t, "outcome", out.Verdict+": "+out.Because+": "+out.Rule, "B: the label says what's kept: "+reason)
	f.sees("#main", reason)
	f.sees("#heading", "Nothing is waiting")

	f.perform("key", fields{"type": "keyDown", "value": firefoxControl}, fields{"type": "keyDown", "value": "z"},
		fields{"type": "keyUp", "value": "z"}, fields{"type": "keyUp", "value": firefoxControl})
	f.sees("#heading", "What should the button say?")
	same(t, "rules after an undo", r.rules(), "")
}
