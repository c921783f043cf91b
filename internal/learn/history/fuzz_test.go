package history

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// Any transcript yields turns within their limits and none of stet's own words, and its line ends make no difference.
func FuzzTranscript(f *testing.F) {
	seeds := []string{`{"type":"user","uuid":"1","sessionId":"s","cwd":"/p","timestamp":"2026-03-14T10:00:00Z","message":{"role":"user","content":"never use tabs"}}
{"type":"assistant","uuid":"2","sessionId":"s","message":{"role":"assistant","content":[{"type":"text","text":"Done"},{"type":"tool_use","name":"Edit","input":{"file_path":"a"}}]}}
{"type":"user","uuid":"3","sessionId":"s","message":{"role":"user","content":[{"type":"text","text":"[Request interrupted by user]"},{"type":"tool_result","content":"x"}]}}
`, `{"type":"session_meta","payload":{"id":"s","cwd":"/p","source":"cli"}}
{"type":"event_msg","timestamp":"2026-03-14T10:00:00Z","payload":{"type":"user_message","message":"never use tabs"}}
{"type":"response_item","payload":{"type":"custom_tool_call","name":"apply_patch","input":"*** Begin Patch\n*** Add File: a\n+x\n*** End Patch"}}
{"type":"event_msg","payload":{"type":"turn_aborted"}}
`, `{"sessionId":"s","projectHash":"h","kind":"main"}
{"id":"1","type":"user","timestamp":"2026-03-14T10:00:00Z","content":[{"text":"<hook_context>a</hook_context> never use tabs"}]}
{"id":"2","type":"gemini","content":"Done","toolCalls":[{"name":"write_file","args":{"file_path":"a"}}]}
{"$rewindTo":"2"}
`, `{"opencodeSession":"s","dir":"/p","role":"user","created":1773482400000,"type":"text","text":"\"never use tabs\""}
{"opencodeSession":"s","dir":"/p","role":"assistant","type":"tool","tool":"question","questions":[{"question":"Which?"}],"answers":[["This"]]}
{"opencodeSession":"s","dir":"/p","role":"assistant","error":"MessageAbortedError","type":"tool","tool":"edit","file":"a"}
`, `{"type":"session.start","data":{"context":{"cwd":"/p"}}}
{"type":"user.message","data":{"content":"never use tabs"},"id":"1","timestamp":"2026-03-14T10:00:00Z"}
{"type":"assistant.message","data":{"content":"Done","toolRequests":[{"name":"apply_patch","arguments":"*** Add File: a\n"}]}}
`}
	for _, seed := range seeds {
		f.Add(seed)
	}
	path := filepath.Join(f.TempDir(), "s.jsonl")
	f.Fuzz(func(t *testing.T, text string) {
		read := func(text string) (turns []Turn) {
			if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
			if err := Read(t.Context(), []File{{Path: path}}, func(warning string) { t.Error(warning) }, func(c Conversation) { turns = c.Turns }); err != nil {
				t.Fatal(err)
			}
			return turns
		}
		turns := read(text)
		if slices.Contains(seeds, text) && (len(turns) == 0 || turns[0].Text != "never use tabs") {
			t.Fatalf("a seed reads as %+v", turns)
		}
		for _, turn := range turns {
			if turn.Text == "" || strings.HasPrefix(turn.Text, "stet: ") || !utf8.ValidString(turn.Text+turn.LastReply) ||
				utf8.RuneCountInString(turn.Text) > maxTurnText || len(turn.Files) > maxTurnFiles {
				t.Fatalf("unfit to keep: %+v", turn)
			}
		}
		if saved := read(strings.ReplaceAll(text, "\n", "\r\n")); !reflect.DeepEqual(saved, turns) {
			t.Fatalf("%+v\nbut with CRLF\n%+v", turns, saved)
		}
	})
}
