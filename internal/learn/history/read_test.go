package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func readFile(t *testing.T, path string) (c Conversation) {
	t.Helper()
	warn := func(warning string) { t.Error(warning) }
	files, err := Find(path, warn)
	if err == nil {
		err = Read(t.Context(), files, warn, func(read Conversation) { c = read })
	}
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func readLines(t *testing.T, lines ...string) Conversation {
	t.Helper()
	path := filepath.Join(t.TempDir(), "s.jsonl")
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	return readFile(t, path)
}

func TestCountsOfRealHistory(t *testing.T) {
	dir := os.Getenv("STET_HISTORY")
	if dir == "" {
		t.Skip("set STET_HISTORY to a directory of transcripts")
	}
	data, err := os.ReadFile(filepath.Join(dir, "expected.json"))
	if err != nil {
		t.Fatal(err)
	}
	type counts struct {
		Typed     int `json:"typed_turns"`
		Rejection int `json:"rejection_feedback"`
		Attached  int `json:"attached_text"`
	}
	var expected struct{ Files map[string]counts }
	if err := json.Unmarshal(data, &expected); err != nil || len(expected.Files) == 0 {
		t.Fatalf("no counts: %v", err)
	}
	for name, want := range expected.Files {
		c, n := readFile(t, filepath.Join(dir, name)), map[Channel]int{}
		for _, turn := range c.Turns {
			n[turn.Channel]++
		}
		if got := (counts{c.Typed, n[Rejection], n[Attached]}); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func user(content string, flags ...string) string {
	return `{"type":"user",` + strings.Join(flags, "") + `"cwd":"/p","message":{"role":"user","content":` + content + `}}`
}
func typed(text string, flags ...string) string { return user(fmt.Sprintf("%q", text), flags...) }
func blocks(list ...string) string              { return user("[" + strings.Join(list, ",") + "]") }
func textBlock(s string) string                 { return fmt.Sprintf(`{"type":"text","text":%q}`, s) }
func result(s string) string                    { return fmt.Sprintf(`{"type":"tool_result","content":%q}`, s) }
func queue(operation, text string) string {
	return fmt.Sprintf(`{"type":"queue-operation","operation":%q,"content":%q}`, operation, text)
}
func event(payload string) string { return `{"type":"event_msg","payload":` + payload + `}` }
func codexSays(text string) string {
	return event(fmt.Sprintf(`{"type":"user_message","message":%q}`, text))
}

const refusal = "The user doesn't want to proceed with this tool use. "

func TestWhatCountsAsThePersons(t *testing.T) {
	item := event(`{"type":"item_completed","item":{"type":"UserMessage","id":"i","content":[{"text":"go"}]}}`)
	for name, c := range map[string]struct {
		lines []string
		want  string
	}{
		"typed":             {[]string{typed("go"), blocks(textBlock("<ide_selection>x"), textBlock("on"))}, "typed:go typed:on"},
		"rejection":         {[]string{blocks(result(refusal + "To tell you how to proceed, the user said:\nuse tabs"))}, "rejection:use tabs"},
		"silent rejection":  {[]string{blocks(result(refusal + "STOP."))}, ""},
		"quoted rejection":  {[]string{blocks(result("1: " + refusal + "the user said: x"))}, ""},
		"attached":          {[]string{blocks(result("ok"), textBlock("then lint"))}, "attached:then lint"},
		"queued":            {[]string{queue("enqueue", "also docs"), queue("remove", "")}, "queued:also docs"},
		"queued, then sent": {[]string{queue("enqueue", "a"), queue("enqueue", "b"), typed("a\nb")}, "typed:a\nb"},
		"queued, withdrawn": {[]string{queue("enqueue", "a"), queue("popAll", "a")}, ""},
		"summaries": {[]string{
			typed("never x", `"isCompactSummary":true,`), typed("This session is being continued from x"), `{"type":"summary","summary":"never x"}`,
		}, ""},
		"skill": {[]string{typed("Base directory for this skill", `"isMeta":true,`)}, ""},
		"commands": {[]string{
			typed("<command-name>/x"), typed("<local-command-stdout>x"), typed("<bash-stdout>x"), queue("enqueue", "/compact"), blocks(result("never x")),
		}, ""},
		"notifications": {[]string{typed("<task-notification>x"), queue("enqueue", "<task-notification>x"), typed("Stop hook feedback: x")}, ""},
		"subagent":      {[]string{typed("go"), typed("never x", `"isSidechain":true,`)}, "typed:go"},
		"stet's own": {[]string{
			typed("go\n<system-reminder>stet: notes on a.go"), typed("stet: rules to follow:"), queue("enqueue", "stet: from the person:"),
			blocks(result("stet: a.go was not written"), textBlock("stet: notes on a.go"), textBlock("<system-reminder>stet: notes")),
			`{"type":"attachment","attachment":{"type":"hook_additional_context","content":["stet: rules to follow:"]}}`,
		}, "typed:go"},
		"opened with stet's words": {[]string{typed("stet: no rule 12"), typed("why?")}, "typed:why?"},
		"names of records":         {[]string{typed("tool_result"), typed(`"type":"progress"`)}, `typed:tool_result typed:"type":"progress"`},
		"damaged lines":            {[]string{"\x00\xff", "[]", typed("go") + "\r", "", user("7"), strings.TrimSuffix(typed("half"), "}")}, "typed:go"},
		"long line":                {[]string{blocks(`{"type":"image","data":"`+strings.Repeat("A", 1<<20)+`"}`, textBlock("see"))}, "typed:see"},
		"codex": {[]string{
			codexSays("# Context\n## My request for Codex:\ngo"), `{"type":"response_item","payload":{"type":"message","role":"user","content":[{"text":"go"}]}}`,
		}, "typed:go"},
		"codex, both forms":       {[]string{codexSays("go"), item, event(`{"type":"agent_message","message":"ok"}`), item}, "typed:go typed:go"},
		"codex, subagent":         {[]string{`{"type":"session_meta","payload":{"source":{"subagent":"review"}}}`, codexSays("go")}, ""},
		"codex, names of records": {[]string{codexSays("reasoning"), codexSays("drop function_call_output")}, "typed:reasoning typed:drop function_call_output"},
	} {
		var said []string
		read := readLines(t, c.lines...)
		for _, turn := range read.Turns {
			said = append(said, string(turn.Channel)+":"+turn.Text)
		}
		if got := strings.Join(said, " "); got != c.want || read.Assistant == "" {
			t.Errorf("%s: read as %q, got %q, want %q", name, read.Assistant, got, c.want)
		}
	}
}

func TestATurnKnowsWhatItAnswers(t *testing.T) {
	for _, lines := range [][]string{{
		`{"type":"assistant","message":{"role":"assistant","content":[{"type":"thinking"},` + textBlock("Editing.") + `]}}`,
		`{"type":"assistant","message":{"role":"assistant","content":[{"type":"tool_use","name":"Edit","input":{"file_path":"/p/a.go"}}]}}`,
		`{"type":"assistant","message":{"role":"assistant","content":[{"type":"tool_use","name":"Read","input":{"file_path":"/p/b.go"}}]}}`,
		typed("[Request interrupted by user]"), typed("no"), typed("and"),
	}, {
		`{"type":"session_meta","payload":{"cwd":"/p"}}`, event(`{"type":"agent_message","message":"Editing."}`),
		`{"type":"response_item","payload":{"input":"*** Begin Patch\n*** Update File: a.go\n"}}`,
		event(`{"type":"turn_aborted","reason":"interrupted"}`), codexSays("no"), codexSays("and"),
	}} {
		turns := readLines(t, lines...).Turns
		if len(turns) != 2 {
			t.Fatalf("got %+v", turns)
		}
		if got := turns[0]; got.Dir != "/p" || got.LastReply != "Editing." || !got.Interrupted || !slices.Equal(got.Files, []string{"/p/a.go"}) {
			t.Errorf("got %+v", got)
		}
		if got := turns[1]; got.Interrupted || got.Files != nil {
			t.Errorf("the next turn has %+v", got)
		}
	}
}

func TestACredentialIsMaskedEvenAtTheCut(t *testing.T) {
	key := "ghp_" + strings.Repeat("a1B2c3", 6)
	turns := readLines(t, `{"type":"assistant","message":{"content":"found `+key+`"}}`,
		typed("use "+key), typed(strings.Repeat("x ", maxTurnText/2-8)+key+" and more words")).Turns
	if len(turns) != 2 {
		t.Fatalf("got %+v", turns)
	}
	for _, text := range []string{turns[0].LastReply, turns[0].Text, turns[1].Text} {
		if strings.Contains(text, "a1B2") || !strings.Contains(text, "[masked]") {
			t.Errorf("got %q", text)
		}
	}
}

func TestAssess(t *testing.T) {
	file := func(assistant string, typed int, modified int64) FileSummary {
		return FileSummary{File: File{Size: 1, Modified: modified, Owner: assistant}, Typed: typed}
	}
	for name, c := range map[string]struct {
		summaries []FileSummary
		err       error
		warning   string
	}{
		"empty or a subagent's": {[]FileSummary{{}, {File: File{Size: 1}, Subagent: true}}, ErrNoHistory, ""},
		"all silent":            {[]FileSummary{file("claude", 0, 1)}, ErrFormatMoved, ""},
		"one assistant silent":  {[]FileSummary{file("claude", 1, 1), file("codex", 0, 1)}, nil, "in 1 file of Codex"},
		"a few silent":          {[]FileSummary{file("codex", 1, 1), file("codex", 0, 2)}, nil, ""},
		"the latest silent":     {append(slices.Repeat([]FileSummary{file("codex", 0, 2)}, 10), file("codex", 1, 1)), nil, "in the latest 10 files of Codex"},
	} {
		warning := ""
		err := CheckFormat(c.summaries, func(w string) { warning, _, _ = strings.Cut(w, ",") })
		if !errors.Is(err, c.err) || warning != c.warning {
			t.Errorf("%s: got %v and %q", name, err, warning)
		}
	}
}

func TestAnswersAreThePersonsTurns(t *testing.T) {
	c := readLines(t, `{"type":"user","uuid":"u","message":{"role":"user","content":[{"type":"tool_result","content":"User has answered"}]},`+
		`"toolUseResult":{"answers":{"Which font?":"Always the system's","And errors?":"Verb first"}}}`)
	if len(c.Turns) != 2 || c.Turns[0].Channel != Answered || c.Turns[0].Text != "Always the system's" || c.Turns[1].LastReply != "And errors?" || c.Turns[0].ID == c.Turns[1].ID {
		t.Errorf("got %+v", c.Turns)
	}
}
