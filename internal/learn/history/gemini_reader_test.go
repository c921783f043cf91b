package history

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const geminiHead, geminiSet = `{"sessionId":"s","projectHash":"p","kind":"main"}`, `{"$set":{"lastUpdated":""}}`

// geminiUser is a message with a part for each text. shown is its displayContent, if any.
func geminiUser(id, shown string, texts ...string) string {
	var parts []string
	for _, text := range texts {
		parts = append(parts, fmt.Sprintf(`{"text":%q}`, text))
	}
	if shown != "" {
		shown = fmt.Sprintf(`,"displayContent":[{"text":%q}]`, shown)
	}
	return fmt.Sprintf(`{"id":%q,"type":"user","content":[%s]%s}`, id, strings.Join(parts, ","), shown)
}

func TestWhatCountsAsThePersonsInGemini(t *testing.T) {
	const hook = "<hook_context>a rule</hook_context>"
	first := geminiUser("1", "one", "one", hook)
	for name, c := range map[string]struct{ lines, want []string }{
		"a hook's context":   {[]string{first, geminiUser("2", "", hook+"\n\ntwo")}, []string{"one", "two"}},
		"a quoted file":      {[]string{geminiUser("1", "", "see @a", "\n--- Content from referenced files ---", "text")}, []string{"see @a"}},
		"the client's words": {[]string{geminiUser("1", "", "<session_context>x"), geminiUser("2", "", "Please continue.")}, nil},
		"a tool's result":    {[]string{`{"id":"1","type":"user","content":[{"functionResponse":{}},{"text":"more"}]}`}, nil},
		"a custom command":   {[]string{geminiUser("1", "/review", "Review the diff.")}, nil},
		"a reason to go on":  {[]string{first, geminiUser("2", "one", "Test it.", hook), geminiUser("3", "", "Test it.", hook), geminiUser("4", "", "stet: mend it")}, []string{"one"}},
		"the same twice":     {[]string{first, geminiUser("2", "one", "one", hook)}, []string{"one", "one"}},
		"an id again":        {[]string{first, `{"id":"1","type":"user","content":"uno"}`}, []string{"uno"}},
		"steering":           {[]string{geminiUser("1", "", "User steering update:\n<user_input>\nslower\n</user_input>\nInternal instruction")}, []string{"slower"}},
		"edits":              {[]string{first, `{"$patch":{"updates":[{"id":"1","content":[{"text":"cut"}]}]}}`, `{"$rewindTo":"1"}`}, []string{"one"}},
		"a compaction": {[]string{
			first, geminiSet, geminiUser("2", "", "A summary."), geminiUser("3", "", "one"), `{"$patch":{"removeIds":["1"]}}`, geminiUser("4", "", "two"),
		}, []string{"one", "two"}},
	} {
		var got []string
		for _, turn := range readLines(t, append([]string{geminiHead}, c.lines...)...).Turns {
			got = append(got, turn.Text)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAGeminiTurnKnowsWhatItAnswers(t *testing.T) {
	turns := readLines(t, geminiHead,
		geminiUser("0", "", "<session_context>\n- **Workspace Directories:**\n  - /shop\n- more"),
		`{"id":"1","type":"gemini","content":"Renaming.","toolCalls":[{"name":"replace","args":{"file_path":"a.go"}},{"name":"read_file","args":{"file_path":"b.go"}}]}`,
		geminiUser("2", "", "A summary."), `{"id":"3","type":"gemini","content":[{"text":"Got it."}]}`, `{"$patch":{"removeIds":["1"]}}`,
		`{"id":"4","type":"info","content":"Request cancelled."}`,
		geminiUser("5", "", "no"),
	).Turns
	if len(turns) != 1 || turns[0].Dir != "/shop" || turns[0].LastReply != "Renaming." || !turns[0].Interrupted || !slices.Equal(turns[0].Files, []string{"/shop/a.go"}) {
		t.Errorf("got %+v", turns)
	}
}
