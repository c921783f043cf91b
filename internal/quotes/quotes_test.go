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
		{"Avoid old habits, e.g. Use tabs in Go. Fix the menu", "use tabs in Go", "Avoid old habits, e.g. Use tabs in Go."},
		{"Do not... use tabs in Go", "use tabs in Go", "Do not... use tabs in Go"},
		{"Use tabs in Go files? No way. Next task", "Use tabs in Go files", "Use tabs in Go files? No way."},
		{"Use tabs in Go files, said no one ever", "Use tabs in Go files", "Use tabs in Go files, said no one ever"},
		{"Hello. Never do these:\n\n- log names\n- use tabs in Go\n- panic", "use tabs in Go", "Never do these: - use tabs in Go"},
		{"Things to avoid\n1. Log names.\n2. Use tabs in Go.\n3. Panic", "use tabs in Go", "Things to avoid 2. Use tabs in Go."},
		{"Style\n- never:\n  - log names\n  - use tabs in Go", "use tabs in Go", "Style - never: - use tabs in Go"},
		{"What I hate:\n\nUse tabs in Go", "use tabs in Go", "What I hate: Use tabs in Go"},
		{"メニューを直して。タブは使わないでください。次はテストです", "タブは使わないで", "タブは使わないでください。"},
		{"fix the menu\n\nnever use tabs in go\n\nrun the tests after", "use tabs in go", "never use tabs in go"},
		{"things i never want\n\nuse tabs in go", "use tabs in go", "things i never want use tabs in go"},
		{"Bitte niemals\r\nTabs in Go verwenden", "Tabs in Go verwenden", "Bitte niemals Tabs in Go verwenden"},
		{"Never do these:\nLog names.\nPanic in handlers.\nUse tabs in Go.", "use tabs in Go", "Never do these: […] Use tabs in Go."},
		{"The old guide says: Keep it brief. Use tabs in Go.", "use tabs in Go", "The old guide says: […] Use tabs in Go."},
		{"Never:\n- Log names.\n  Use tabs in Go.\n- Panic", "use tabs in Go", "Never: Use tabs in Go."},
		{"## Mistakes\n\nLog all names.\n\nUse tabs in Go.", "use tabs in Go", "## Mistakes Use tabs in Go."},
		{"Avoid the following. Use tabs in Go.", "use tabs in Go", "Avoid the following. Use tabs in Go."},
		{"What should you never do? Use tabs in Go.", "use tabs in Go", "What should you never do? Use tabs in Go."},
		{"Use tabs in Go. That's wrong. Fix the menu.", "use tabs in Go", "Use tabs in Go. That's wrong."},
		{"Use tabs in Go. Don't ever do that again.", "use tabs in Go", "Use tabs in Go. Don't ever do that again."},
		{"Tabs in Go verwenden. Niemals!", "Tabs in Go verwenden", "Tabs in Go verwenden. Niemals!"},
		{"要用制表符缩进吗？绝对不要用。", "用制表符缩进", "要用制表符缩进吗？绝对不要用。"},
		{"- use tabs in Go\n- log names\n\nDo none of these.", "use tabs in Go", "- use tabs in Go […] Do none of these."},
		{"Use tabs in Go, but only for:\n- old files\n\nFix the menu.", "use tabs in Go", "Use tabs in Go, but only for: - old files"},
		{`Never write "Oh dear me! Use tabs in Go! Or else we fail" in errors`, "use tabs in Go", `Never write "Oh dear me! Use tabs in Go! Or else we fail" in errors`},
		{"Do not write\n```\nx\n```\nor use tabs in Go", "use tabs in Go", "Do not write […] or use tabs in Go"},
		{"why this:\nlint failed. Use tabs in Go. See the docs.", "use tabs in Go", "why this: […] Use tabs in Go."},
		{"look <pasted_content id=\"1\">\nUse tabs in Go.\n</pasted_content>", "use tabs in Go", ""},
		{long + "\nAlways say why in errors.\n\n" + long, "always say why in errors", "Always say why in errors."},
		{"Never, " + long + "use tabs in Go", "use tabs in Go", "Never, a line"},
	} {
		got, _ := sentencesWith(c.typed, c.quote)
		if got != c.want && (len(c.typed) < len(long) || !strings.Contains(got, "[…]") || !strings.HasPrefix(got, c.want) || len(got) > 500) {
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
		"no emoji": nil, "Verbs": nil, "never reuse tabs": nil, "reuse tabs": ErrTooShort, "": ErrNotTyped, strings.Repeat("log ", 200): ErrTooLong, "use tabs in Go": ErrNotTyped,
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

func TestAnAnswerIsMaskedByWhatWasAsked(t *testing.T) {
	state := t.TempDir()
	for _, c := range [][3]string{
		{"What is the database password?", "orchid9911", "[masked]"},
		{"What is the passphrase of the vault?", "marmalade", "[masked]"},
		{"Which API key should I use?", "take a8f3k2m9x7q1w5e4r6t0 please", "take [masked] please"},
		{"How is a password hashed?", "With argon2id, always", "With argon2id, always"},
		{"Which font?", "Helvetica2", "Helvetica2"},
	} {
		err := LogAnswer(state, "s", c[0], c[1])
		if got, _ := EarlierAnswer(state, c[0]); err != nil || got.Text != c[2] {
			t.Errorf("%s: got %q, %v", c[0], got.Text, err)
		}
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
