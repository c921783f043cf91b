package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// In a wording, $f is a file, $n a name and $t a topic.
var (
	historyTasks = []string{
		"add $t support to $n", "why does $n fail when $t is off?", "can you look at $f and explain $n",
		"write a test for $n", "let's move the $t logic out of $f", "commit and push", "the $t build is broken again, have a look",
		"rename $n to something clearer", "what happens to $t if $n returns early?", "looks good, carry on with $t",
		"open a pull request for the $t work", "this is what I get:\npanic: $n: index out of range\n\t$f:41 +0x1c",
	}
	historyCorrections = []string{
		"no, keep $n in $f", "don't add comments that only repeat the code in $n", "always run the linter before you commit",
		"never use a global for $t, pass it in", "I prefer table tests, please redo the ones for $n",
		"stop wrapping every error in $f", "that's wrong, $n must not touch $t", "use the logger instead of printing in $n",
		"from now on keep commit messages to one line", "too verbose, make the $t message shorter",
		"why did you delete $n? put it back", "ask me before adding a dependency for $t", "we don't mock $t here, use the real thing",
	}
	historyOpeners = []string{"", "", "", "ok, ", "hmm, ", "right, ", "also ", "wait, ", "thanks. ", "one more thing: "}
	historyClosers = []string{"", "", "", " please", ", as in $f", ", then check $t", ". It matters for $t", " before we ship $t"}
	historyTopics  = strings.Fields("billing cache login search export upload retry paging locale audit webhook session quota " +
		"theme invoice schema queue metrics backup routing signup checkout refund sync tracing avatar calendar import")
	historyVerbs = strings.Fields("load save parse render check merge send build find close open apply")
)

// A historyWriter makes one seeded session after another.
type historyWriter struct {
	*rand.Rand
	out     bytes.Buffer
	session string
	at      time.Time
	serial  int
	outputs [][]byte // source code, as JSON strings
}

// writeHistory writes Claude Code sessions below dir that hold exactly this
// many typed turns, and about padBytes of tool calls, output and progress.
func writeHistory(dir string, moments int, padBytes int64) error {
	const turnsPerSession = 40
	w := &historyWriter{Rand: rand.New(rand.NewPCG(7, 7)), at: time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)}
	for range 200 {
		var code strings.Builder
		for i := range 5 + w.IntN(12)*w.IntN(24) {
			fmt.Fprintf(&code, w.fill("%6d\tif next, err := $n(ctx, \"$t\"); err != nil { // see $f\n"), i+1)
		}
		w.outputs = append(w.outputs, quoted(code.String()))
	}
	var padded int64
	for turn := 0; turn < moments; {
		w.out.Reset()
		w.session = fmt.Sprintf("%08x-0000-4000-8000-%012x", w.Uint32(), turn)
		for end := min(moments, turn+turnsPerSession); turn < end; turn++ {
			w.at = w.at.Add(time.Duration(20+w.IntN(400)) * time.Second)
			w.exchange()
			for padded < padBytes*int64(turn+1)/int64(moments) {
				padded += w.pad()
			}
		}
		project := filepath.Join(dir, "-src-shop")
		if err := os.MkdirAll(project, 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(project, w.session+".jsonl"), w.out.Bytes(), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (w *historyWriter) pick(list []string) string { return list[w.IntN(len(list))] }

func (w *historyWriter) fill(wording string) string {
	topic := w.pick(historyTopics)
	wording = strings.ReplaceAll(wording, "$f", w.pick(historyTopics)+"/"+w.pick(historyVerbs)+".go")
	wording = strings.ReplaceAll(wording, "$n", w.pick(historyVerbs)+strings.ToUpper(topic[:1])+topic[1:])
	return strings.ReplaceAll(wording, "$t", w.pick(historyTopics))
}

func quoted(s string) []byte {
	text, _ := json.Marshal(s) // a string always encodes
	return text
}

// record writes a line with the client's own keys, in its order.
func (w *historyWriter) record(kind, format string, args ...any) {
	w.serial++
	fmt.Fprintf(&w.out, `{"parentUuid":"00000000-0000-4000-8000-%012x","isSidechain":false,"userType":"external","cwd":"/src/shop",`+
		`"sessionId":%q,"version":"2.1.0","gitBranch":"main","type":%q,`, w.serial-1, w.session, kind)
	fmt.Fprintf(&w.out, format, args...)
	fmt.Fprintf(&w.out, `,"uuid":"00000000-0000-4000-8000-%012x","timestamp":%q}`+"\n", w.serial, w.at.Format(time.RFC3339))
}

func (w *historyWriter) assistant(format string, args ...any) {
	w.record("assistant", `"message":{"model":"model","id":"msg_01","type":"message","role":"assistant","content":[`+format+
		`],"stop_reason":null,"usage":{"input_tokens":3,"cache_read_input_tokens":51200,"output_tokens":180}}`, args...)
}

func (w *historyWriter) exchange() {
	wordings := historyTasks
	if w.IntN(4) == 0 {
		wordings = historyCorrections
	}
	w.record("user", `"message":{"role":"user","content":%s}`, quoted(w.fill(w.pick(historyOpeners)+w.pick(wordings)+w.pick(historyClosers))))
	w.assistant(`{"type":"tool_use","id":"toolu_01","name":"Edit","input":{"file_path":%q,"old_string":"a","new_string":"b"}}`, w.fill("/src/shop/$f"))
	w.assistant(`{"type":"text","text":%q}`, w.fill("I changed $n in $f so that $t is handled."))
}

// pad writes one tool call, and returns its size.
func (w *historyWriter) pad() int64 {
	before, output := w.out.Len(), w.outputs[w.IntN(len(w.outputs))]
	switch w.IntN(6) {
	case 0:
		w.assistant(`{"type":"thinking","thinking":%s,"signature":"c2ln"}`, output)
	case 1:
		w.assistant(`{"type":"tool_use","id":"toolu_02","name":"Write","input":{"file_path":%q,"content":%s}}`, w.fill("/src/shop/$f"), output)
	}
	w.assistant(`{"type":"tool_use","id":"toolu_03","name":"Bash","input":{"command":%q}}`, w.fill("cat -n $f"))
	w.record("progress", `"data":{"type":"hook_progress","hookEvent":"PostToolUse","hookName":"PostToolUse:Bash"},"toolUseID":"toolu_03"`)
	w.record("user", `"message":{"role":"user","content":[{"tool_use_id":"toolu_03","type":"tool_result","content":%s}]},`+
		`"toolUseResult":{"stdout":%[1]s,"stderr":"","interrupted":false}`, output)
	return int64(w.out.Len() - before)
}
