package hookcore_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"stet/internal/cli"
	"stet/internal/ops"
	"stet/mcpserver"
)

type object = map[string]any

// A world is a project whose person keeps changing its rules. Each wording of a
// rule has a mark of its own, by which it is known in any text.
type world struct {
	*testing.T
	*rand.Rand
	root    string
	marks   int
	scopes  map[string]string // by mark: the directory of each rule that stands, or ""
	pinned  map[string]bool   // by mark
	firsts  map[string][]string
	history []string
}

var (
	markPattern = regexp.MustCompile(`mark\d+x`)
	dirs        = []string{"web/", "web/ui/", "api/", "docs/"}
)

func marksIn(text string) []string { return markPattern.FindAllString(text, -1) }

func newWorld(t *testing.T, seed uint64) *world {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w := &world{T: t, Rand: rand.New(rand.NewPCG(seed, 0)), root: root, scopes: map[string]string{}, pinned: map[string]bool{}, firsts: map[string][]string{}}
	t.Chdir(root)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("CLAUDE_PROJECT_DIR", root)
	t.Setenv("AI_AGENT", "claude-code_harness")
	t.Setenv("STET_NO_OPEN", "1")
	for _, dir := range dirs {
		w.save(dir+"old.txt", "old\n")
	}
	w.stet("init")

	var rules strings.Builder
	add := func(dir string, length int, fields string) string {
		text := w.newWording(dir, length)
		if dir != "" {
			fields += "Globs: `" + dir + "**`\n\n"
		}
		fmt.Fprintf(&rules, "## %d — %s\n\n%s", w.marks, text, fields)
		return "- " + text + "\n"
	}
	w.save("AGENTS.md", add("", 0, "Imported: `AGENTS.md`\n\n"))
	w.save("api/AGENTS.md", add("api/", 0, "Imported: `api/AGENTS.md`\n\n"))
	for range 5 {
		add(w.scope(), 0, "")
	}
	for range w.IntN(3) { // more than a budget
		dir := w.scope()
		for range 9 {
			add(dir, 100+w.IntN(80), "")
		}
	}
	w.save(".stet/RULES.md", rules.String())
	switch w.IntN(3) {
	case 0:
		w.save("CLAUDE.md", "@AGENTS.md\n")
	case 1:
		w.save("CLAUDE.local.md", "Mine.\n")
	}
	for range 2 { // old rules, which are the first to be held back
		n := strconv.Itoa(3 + w.IntN(5))
		w.pinned["mark"+n+"x"] = true
		w.stet("rule", "edit", n, "--pin")
	}
	w.stet("sync")
	return w
}

func (w *world) scope() string { return []string{"", "", "web/", "web/ui/", "api/"}[w.IntN(5)] }

func (w *world) newWording(dir string, length int) string {
	w.marks++
	mark := "mark" + strconv.Itoa(w.marks) + "x"
	w.scopes[mark] = dir
	clear(w.firsts)
	return "Always keep " + mark + strings.Repeat(" very", length) + " short"
}

// changeRules adds, rewords or removes a rule.
func (w *world) changeRules() {
	var list struct{ Rules []ops.Reason }
	w.decode(w.stet("rules", "--json"), &list)
	rules := list.Rules
	rule := rules[w.IntN(len(rules))]
	n, mark := strconv.Itoa(rule.N), marksIn(rule.Text)[0]
	switch dir, choice := w.scopes[mark], w.IntN(3); {
	case choice == 0 && len(rules) > 1:
		delete(w.scopes, mark)
		clear(w.firsts)
		w.stet("rule", "remove", n)
	case choice == 1:
		delete(w.scopes, mark)
		w.stet("rule", "edit", n, w.newWording(dir, 0))
	default:
		dir = w.scope()
		args := []string{"rule", w.newWording(dir, 0)}
		if dir != "" {
			args = append(args, "--globs", dir+"**")
		}
		w.stet(args...)
	}
}

func (w *world) giveVerdict() {
	dir, id := dirs[w.IntN(len(dirs))], "q"+strconv.Itoa(w.marks)
	w.stet("ask", "Which word for "+id+"?", "Save", "OK", "--id", id, "--globs", dir+"**")
	w.stet("decide", id, "A", "--because", w.newWording(dir, 0))
}

// first returns the rules that "stet why" says a new context gets for a file in
// dir. With those that it says are held back, they must be all that apply.
func (w *world) first(dir string) []string {
	if marks, ok := w.firsts[dir]; ok {
		return marks
	}
	var why ops.Explanation
	w.decode(w.stet("why", dir+"old.txt", "--json"), &why)
	var sent, listed, apply []string
	for _, rule := range why.Rules {
		listed = append(listed, marksIn(rule.Text)...)
		if !rule.HeldBack {
			sent = append(sent, marksIn(rule.Text)...)
		} else if w.pinned[marksIn(rule.Text)[0]] {
			w.fail("rule %d is pinned, and held back", rule.N)
		}
	}
	for mark, scope := range w.scopes {
		if strings.HasPrefix(dir, scope) {
			apply = append(apply, mark)
		}
	}
	w.wantSame("why lists", listed, apply)
	w.firsts[dir] = sent
	return sent
}

func (w *world) stet(args ...string) string {
	var out, errs bytes.Buffer
	w.logf("stet %.70s", strings.Join(args, " "))
	if cli.Main(args, strings.NewReader(""), &out, &errs) != 0 {
		w.fail("%s", &errs)
	}
	return out.String()
}

// rulesTool calls stet_rules.
func (w *world) rulesTool(path string) string {
	stdin, requests := io.Pipe()
	replies, stdout := io.Pipe()
	done := make(chan int)
	go func() { done <- mcpserver.Main(nil, stdin, stdout, io.Discard) }()
	defer func() {
		_, _ = requests.Close(), replies.Close()
		<-done
	}()
	_ = json.NewEncoder(requests).Encode(object{
		"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": object{"name": "stet_rules", "arguments": object{"path": path}},
	})
	line, _ := bufio.NewReader(replies).ReadString('\n')
	var reply struct {
		Result struct{ Content []struct{ Text string } }
	}
	if w.decode(line, &reply); len(reply.Result.Content) == 0 {
		w.fail("stet_rules answered %s", line)
	}
	return reply.Result.Content[0].Text
}

func (w *world) save(name, text string) {
	_ = os.MkdirAll(filepath.Dir(name), 0o777)
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		w.Fatal(err)
	}
}

func (w *world) load(name string) string {
	data, _ := os.ReadFile(name)
	return string(data)
}

func (w *world) decode(text string, into any) {
	if err := json.Unmarshal([]byte(text), into); err != nil {
		w.fail("%v: %s", err, text)
	}
}

func (w *world) wantSame(what string, got, want []string) {
	if got, want = slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)); !slices.Equal(got, want) {
		w.fail("%s %v, want %v", what, got, want)
	}
}

func (w *world) logf(format string, args ...any) {
	w.history = append(w.history, strings.ReplaceAll(fmt.Sprintf(format, args...), " very", ""))
}

func (w *world) fail(format string, args ...any) {
	w.Fatalf("%s\nafter:\n%s", fmt.Sprintf(format, args...), strings.Join(w.history, "\n"))
}
