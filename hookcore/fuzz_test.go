package hookcore

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"stet/canon"
	"stet/internal/jsonpick"
)

// Any payload, from any client, gets nothing or one short JSON object that never
// allows a call. Nothing panics, and the canon stays as it is.
func FuzzPayload(f *testing.F) {
	clients := []string{"claude", "codex", "gemini", "copilot", "opencode", "cursor"}
	calls := []string{
		`"tool_name":"Edit","tool_input":{"file_path":"src/a.go","old_string":"a","new_string":"TODO"}`,
		`"tool_name":"apply_patch","tool_input":{"command":"*** Begin Patch\n*** Add File: src/b.go\n+TODO\n*** End Patch"}`,
		`"tool_name":"run_shell_command","tool_input":{"command":"echo TODO >> src/a.go; rm .stet/RULES.md"},"tool_response":{"llmContent":"\nExit Code: 1"}`,
		`"tool_name":"Edit","tool_input":"*** Begin Patch\n*** Add File: src/b.go\n+TODO\n*** End Patch","timestamp":"1"`,
		`"tool_name":"edit","tool_input":{"filePath":"src/a.go","oldString":"","newString":"TODO"},"metadata":{"exit":1,"answers":[["a"]]},"reply_id":"m"`,
		`"tool_name":"Write","tool_input":{"path":".mcp.json","contents":"{}"},"duration":5`,
	}
	for i, client := range clients {
		for _, s := range Hooks(client) {
			f.Add(uint8(i), `{"session_id":"s","hook_event_name":"`+s.Event+`","prompt":"<hook_context>a</hook_context> see src/a.go",`+calls[i]+`}`)
		}
	}
	store, _, err := canon.Init(f.Context(), f.TempDir())
	if err != nil {
		f.Fatal(err)
	}
	const rules = "## 1 — Keep it short\n## 2 — Finish the work\nGlobs: `src/**`\n\nForbid: `TODO`\n"
	if err := os.WriteFile(store.File(canon.Rule), []byte(rules), 0o666); err != nil {
		f.Fatal(err)
	}
	home := f.TempDir()
	f.Fuzz(func(t *testing.T, client uint8, payload string) {
		fields, _ := jsonpick.Parse([]byte(payload))
		if fields.Raw("cwd") != nil || fields.Raw("workspace_roots") != nil || strings.Contains(payload, "..") {
			return // it stays in the project
		}
		t.Chdir(store.Root())
		for _, name := range []string{"HOME", "STET_HOME", "PATH", "CLAUDE_PROJECT_DIR", "CURSOR_PROJECT_DIR"} {
			t.Setenv(name, home)
		}
		t.Setenv("STET_NO_OPEN", "1")
		t.Setenv("CLAUDE_PID", "")
		if err := os.RemoveAll(filepath.Join(store.Root(), ".stet", "sessions")); err != nil {
			t.Fatal(err)
		}
		opts, _ := parseArgs([]string{"--client", clients[int(client)%len(clients)]})
		if handler, err := answer(opts, strings.NewReader(payload), new(progress)); err == nil { // run would hide a panic
			handler.commit()
		}
		var out bytes.Buffer
		run(opts, strings.NewReader(payload), &out, time.Minute)
		got := out.String()
		if got != "" && (!json.Valid(out.Bytes()) || utf8.RuneCountInString(got) > 12000+len(payload)) ||
			strings.Contains(got, `":"allow"`) || strings.Contains(got, "not checked: internal error") {
			t.Fatalf("got %s", got)
		}
		if now, _ := os.ReadFile(store.File(canon.Rule)); string(now) != rules {
			t.Fatalf("the rules became %q", now)
		}
	})
}
