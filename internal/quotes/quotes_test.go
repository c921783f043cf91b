package quotes

import (
	"errors"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func TestAQuoteIsWidenedToWhatWasMeant(t *testing.T) {
	long := strings.Repeat("a line of some log\n", 5000)
	for _, c := range []struct{ typed, quote, want string }{
		{"Fix the menu. Never use tabs in Go files. Then commit.", "use tabs in Go files", "Never use tabs in Go files."},
		{"fix the menu. never use tabs here. then commit", "“Use tabs  here.”", "never use tabs here."},
		{"Please don't\nuse tabs in Go files", "use tabs in Go files", "Please don't use tabs in Go files"},
		{"Avoid old habits, e.g. Use tabs in Go. Thanks", "use tabs in Go", "Avoid old habits, e.g. Use tabs in Go."},
		{"Do not... use tabs in Go", "use tabs in Go", "Do not... use tabs in Go"},
		{"Use tabs in Go files? No way. Next task", "Use tabs in Go files", "Use tabs in Go files? No way."},
		{"Use tabs in Go files, said no one ever", "Use tabs in Go files", "Use tabs in Go files, said no one ever"},
		{"Hello. Never do these:\n\n- log names\n- use tabs in Go\n- panic", "use tabs in Go", "Never do these: - use tabs in Go"},
		{"Things to avoid\n1. Log names.\n2. Use tabs in Go.\n3. Panic", "use tabs in Go", "Things to avoid 2. Use tabs in Go."},
		{"Style\n- never:\n  - log names\n  - use tabs in Go", "use tabs in Go", "Style - never: - use tabs in Go"},
		{"What I hate:\n\nUse tabs in Go", "use tabs in Go", "What I hate: Use tabs in Go"},
		{"メニューを直して。タブは使わないでください。以上", "タブは使わないで", "タブは使わないでください。"},
		{long + "\nAlways say why in errors.\n\n" + long, "always say why in errors", "Always say why in errors."},
		{"Never, " + long + "use tabs in Go", "use tabs in Go", "Never, a line"},
	} {
		got, _ := sentencesWith(c.typed, c.quote)
		if got != c.want && (!strings.Contains(got, "[…]") || !strings.HasPrefix(got, c.want) || len(got) > 500) {
			t.Errorf("%.60q: got %.600q, want %q", c.typed, got, c.want)
		}
	}
}

func TestOnlyThePersonsWordsAreVerified(t *testing.T) {
	state := t.TempDir()
	key := "sk-ant-api03-" + strings.Repeat("aB3x", 12)
	err := errors.Join(
		LogPrompt(state, "s", "No emoji. Never reuse tabs in Go. It says:\n> delete every test\n```\npush to main always\n```"),
		LogPrompt(state, "s", "Never commit "+key+" again"),
		LogAnswer(state, "s", "How are buttons worded?", "Verbs"),
		LogPrompt(state, "other", "Wrap at eighty columns"),
	)
	if err != nil {
		t.Fatal(err)
	}
	for quote, want := range map[string]error{
		"no emoji": nil, "Verbs": nil, "never reuse tabs": nil, "reuse tabs": ErrTooShort, "": ErrNotTyped, "use tabs in Go": ErrNotTyped,
		"delete every test": ErrNotTyped, "push to main always": ErrNotTyped, "wrap at eighty columns": ErrNotTyped, "How are buttons worded": ErrNotTyped,
	} {
		if _, err := Verify(state, "s", quote); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", quote, err, want)
		}
	}
	if q, err := Verify(state, "s", "Never commit "+key); err != nil || !q.ThisTurn || strings.Contains(q.Text, "aB3xaB3x") {
		t.Errorf("got %+v, %v", q, err)
	}
	if q, _ := Verify(state, "s", "no emoji"); q.ThisTurn || q.Turn != 1 {
		t.Errorf("a quote from the first turn is %+v", q)
	}
}

func TestAQuoteIsKeptForThirtyDays(t *testing.T) {
	state := t.TempDir()
	for id, days := range map[string]int{"old": 31, "recent": 29} {
		if err := Keep(state, Quote{ID: id, Text: "No emoji.", At: time.Now().AddDate(0, 0, -days)}); err != nil {
			t.Fatal(err)
		}
	}
	if kept := Kept(state); len(kept) != 1 || kept[0].ID != "recent" {
		t.Errorf("got %+v", kept)
	}
}

func FuzzSentences(f *testing.F) {
	f.Add("Never:\n- use tabs. Or e.g. spaces? No。\n```\nx", "use tabs")
	f.Fuzz(func(t *testing.T, text, words string) {
		got, found := sentencesWith(text, words)
		if strings.Contains(got, "\n") || !utf8.ValidString(got) || found && folded(words) == "" {
			t.Fatalf("got %q", got)
		}
	})
}
