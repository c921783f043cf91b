package hookcore

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"stet/canon"
)

func TestAnUndecidedCallWritesNoClaimedPath(t *testing.T) {
	store, free := newProject(t, canon.Rule), newProject(t, canon.Rule)
	item := filepath.Join(store.Root(), ".stet", "pending", "q", "item.json")
	const question = `{"id":"q","question":"Which?","globs":["web/**"],"map":{"A":"a","B":"b"},"variants":[{"label":"A","blocks":[]},{"label":"B","blocks":[]}]}`
	if err := errors.Join(os.MkdirAll(filepath.Dir(item), 0o777), os.WriteFile(item, []byte(question), 0o600)); err != nil {
		t.Fatal(err)
	}
	const claimed, unsure, passes = "web/a was not written", "may write a path", `{"systemMessage":"stet: this call was not checked`
	for _, c := range []struct{ root, start, want string }{
		{store.Root(), `"hook_event_name":"PreToolUse","tool_name":"Write","tool_input":{"file_path":"web/a","content":"x"}}`, claimed},
		{store.Root(), `"hook_event_name":"PreToolUse","tool_name":"Write","tool_input":{"file_path":"web/a","content":"x`, claimed},
		{store.Root(), `"tool_name":"Write","tool_input":{"file_path":"web/a","content":"x`, claimed},
		{store.Root(), `"hook_event_name":"PreToolUse","tool_name":"Write","tool_input":{"content":"x`, unsure},
		{store.Root(), `"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"cat > web/a"}}`, unsure},
		{store.Root(), `"hook_event_name":"PreToolUse","tool_name":"Write","tool_input":{"file_path":"api/a","content":"x`, passes},
		{store.Root(), `"hook_event_name":"PreToolUse","tool_name":"Read","tool_input":{"file_path":"web/a"}}`, passes},
		{store.Root(), `"hook_event_name":"PostToolUse","tool_name":"Write","tool_input":{"file_path":"web/a","content":"x`, passes},
		{free.Root(), `"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"cat > web/a`, passes},
	} {
		never, w := io.Pipe()
		got := send(io.MultiReader(strings.NewReader(fmt.Sprintf(`{"cwd":%q,%s`, c.root, c.start)), never), 100*time.Millisecond)
		if !strings.Contains(got, c.want) || strings.Contains(got, `"deny"`) == (c.want == passes) || !strings.Contains(got, "took more than") {
			t.Errorf("%s: want %q, got %s", c.start, c.want, got)
		}
		_ = w.Close()
	}
}

func TestAWatchSaysEachTimeThatItGaveUp(t *testing.T) {
	store := newProject(t, canon.Rule, canon.Entry{Text: "No logging", Globs: []string{"**"}, Check: canon.Check{Forbid: "log"}})
	opts, _ := parseArgs(nil)
	for _, name := range []string{"PreToolUse", "PostToolUse", "PreToolUse", "PostToolUse"} {
		payload := fmt.Sprintf(`{"session_id":"s","cwd":%q,"hook_event_name":%q,"tool_name":"Bash","tool_input":{"command":"make"}}`, store.Root(), name)
		var out bytes.Buffer
		answerWithin(opts, &out, time.Minute, func(reached *progress) (*handler, error) {
			ev, err := readEvent(opts, strings.NewReader(payload), reached)
			late := newHandler(&ev, opts.budget, reached)
			late.watcher.began = time.Now().Add(-time.Hour)
			late.decide()
			return late, err
		})
		if !strings.Contains(out.String(), `"systemMessage":"stet: the files that checks govern could not all be read in time`) {
			t.Errorf("%s: got %q", name, &out)
		}
	}
}
