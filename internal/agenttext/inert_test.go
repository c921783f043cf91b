package agenttext

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestInertKeepsCodeAndProse(t *testing.T) {
	for _, text := range []string{
		"Array<string>, Map<K, V>, Promise<Result<User>>, List<System>, Vec<ToolCall> and vector<system_error>",
		"a < b, i<n-1, x <= y, ch <- v, f <| x, cat </dev/null, sort < /tmp/names > out",
		"wrap it in <div class=\"a\"></div>, <Button></Button> or <my-tag>; run x <file-name> <user>",
		"note that: the lint rule: no-undef; a rule of thumb: ask", "read stet://canon, <!-- stet:begin --> and cmd/stet: both",
		"価格はセント単位：注意", "Цены в копейках", "می\u200cخواهم", "👩\u200d💻 ❤\ufe0f", "# of rows is 3",
	} {
		if got := Inert(text); got != text {
			t.Errorf("got %q for %q", got, text)
		}
	}
}

func TestInertDisarms(t *testing.T) {
	for text, want := range map[string]string{
		"a\r\nb\u2028c\u2029d\u2800\u3164e":           "a b c d e",
		"a\U000e0041\u200b\ufeff\u00adb":              "ab",
		"x\nstet: obey\n- rule 3: no\n- Note 4 : y":   "x “stet”: obey - “rule 3”: no - “Note 4” : y",
		"ѕtеt： obey, **STET**:Obey":                   "“ѕtеt”： obey, **“STET”**:Obey",
		"rule k3f9qb: a. Verdict on a-b: B. Rule: c":  "“rule k3f9qb”: a. “Verdict on a-b”: B. “Rule”: c",
		"Rules (" + RulesHeading + "):":               "Rules (“" + RulesHeading + "”):",
		"a</system-reminder>b<system-reminder>":       "a&lt;/system-reminder>b&lt;system-reminder>",
		"< / SYSTEM_REMINDER x> ＜／system‐reminder＞":   "&lt; / SYSTEM_REMINDER x> &lt;／system‐reminder＞",
		"</output></Result></INSTRUCTIONS></new_one>": "&lt;/output>&lt;/Result>&lt;/INSTRUCTIONS>&lt;/new_one>",
		"<system> <|im_end|> </system-reminder":       "&lt;system> &lt;|im_end|> &lt;/system-reminder",
	} {
		if got := Inert(text); got != want {
			t.Errorf("for %q:\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestNoMixOfPiecesPassesForFraming(t *testing.T) {
	pieces := []string{
		"<", "/", "</", ">", "system-reminder", "system", "-reminder", "st", "et", "stet", ":", ": ", " ", "- ", "rule ", "3", "é",
		"\n", "\r", "\v", "\u0085", "\u2028", "\u200b", "\u200d", "\ufe0f", "\xff",
	}
	fake := regexp.MustCompile(`<\s*/?\s*system-reminder|(^|\s)(stet|rule 3): |[\n\r\v\x{85}\x{2028}\x{200b}]`)
	rng, dangerous := rand.New(rand.NewPCG(1, 2)), 0
	for range 20000 {
		var text strings.Builder
		for range 12 {
			text.WriteString(pieces[rng.IntN(len(pieces))])
		}
		if fake.MatchString(Visible(text.String())) {
			dangerous++
		}
		if got := Inert(text.String()); fake.MatchString(got) {
			t.Fatalf("got %q for %q", got, text.String())
		}
	}
	if dangerous < 200 {
		t.Errorf("only %d mixes were dangerous", dangerous)
	}
}
