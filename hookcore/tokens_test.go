package hookcore

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tiktoken-go/tokenizer"

	"stet/canon"
	"stet/internal/agenttext"
)

// tokens counts with o200k_base. It is not Claude's tokenizer, which is not public.
func tokens(t *testing.T, text string) int {
	t.Helper()
	codec, err := tokenizer.Get(tokenizer.O200kBase)
	if err != nil {
		t.Fatal(err)
	}
	n, err := codec.Count(text)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestBriefTokens(t *testing.T) {
	n := tokens(t, agenttext.Brief)
	t.Logf("the brief is %d tokens", n)
	if n > 250 {
		t.Error("over 250")
	}
}

func fortyRules(t *testing.T) []canon.Entry {
	t.Helper()
	data, err := os.ReadFile("testdata/forty-rules.txt")
	if err != nil {
		t.Fatal(err)
	}
	var rules []canon.Entry
	for line := range strings.Lines(string(data)) {
		glob, text, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		rules = append(rules, canon.Entry{Text: text, Globs: strings.Fields(glob)})
	}
	return rules
}

// A session that writes in two of six areas, held once in each, against one that
// has every rule in its instructions. Both get the brief, so that is left out.
func TestScopedDeliveryCostsHalf(t *testing.T) {
	store := newProject(t, canon.Rule, fortyRules(t)...)
	var sent strings.Builder
	for _, call := range [][3]string{
		{"SessionStart"}, {"UserPromptSubmit"},
		{"PreToolUse", "Write", "src/api/orders.go"}, {"PreToolUse", "Write", "src/api/orders.go"}, {"PreToolUse", "Write", "src/api/cart.go"},
		{"PreToolUse", "Write", "src/web/Cart.tsx"}, {"PreToolUse", "Write", "src/web/Cart.tsx"}, {"UserPromptSubmit"},
	} {
		var reply struct {
			HookSpecificOutput struct{ AdditionalContext, PermissionDecisionReason string }
		}
		_ = json.Unmarshal([]byte(send(payload(store, call[0], call[1], call[2], ""), time.Minute)), &reply)
		sent.WriteString(reply.HookSpecificOutput.AdditionalContext + reply.HookSpecificOutput.PermissionDecisionReason + "\n")
	}
	list, _ := store.Entries(canon.Rule)
	if got := strings.Count(sent.String(), "- rule "); len(list.Entries) != 40 || got != 16 {
		t.Fatalf("sent %d of %d rules, want 4 unscoped and 12 scoped", got, len(list.Entries))
	}
	resident := ""
	for _, rule := range list.Entries {
		resident += "\n" + agenttext.Rule(rule)
	}
	cost, whole := tokens(t, strings.Replace(sent.String(), agenttext.Brief, "", 1)), tokens(t, resident)
	t.Logf("delivered %d tokens, resident %d: %d%%", cost, whole, 100*cost/whole)
	if 2*cost > whole {
		t.Error("over half")
	}
}

// The budget is spent by an estimate, which must not run far below a real count.
func TestEstimateIsCautious(t *testing.T) {
	var prose strings.Builder
	for _, rule := range fortyRules(t) {
		prose.WriteString(agenttext.Rule(rule) + "\n")
	}
	for _, text := range []string{
		prose.String(), "エラーメッセージには原因と次の手順を必ず書くこと", "Сообщения об ошибках называют причину", "src/a_b/9f3c2e71d4.min.js?v=2",
	} {
		if counted, estimate := tokens(t, text), agenttext.Tokens(text); 10*estimate < 8*counted || estimate > 3*counted {
			t.Errorf("estimated %d for %d: %.40s", estimate, counted, text)
		}
	}
}
