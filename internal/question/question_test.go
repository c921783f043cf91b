package question

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"stet/canon"
)

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func prepare(t *testing.T, req Request) *Draft {
	t.Helper()
	d, err := Prepare(req)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestTells(t *testing.T) {
	for _, c := range []struct{ kind, text, tell string }{
		{"text", "Buy now (current)", "(current)"},
		{"text", "[Recommended] Buy now", "[Recommended]"},
		{"text", "Blue (the existing design).", "(the existing design)"},
		{"text", "Leave it (as-is)", "(as-is)"},
		{"text", "Tabs (no change)", "(no change)"},
		{"text", "Tabs, which I'd recommend", "I'd recommend"},
		{"text", "My pick: tabs", "My pick"},
		{"text", "I think this reads better", "I think this reads better"},
		{"text", "Enter it again (current password)", ""},
		{"text", "Which should I pick?", ""},
		{"text", "We recommend a longer password", ""},
		{"text", "My favourites", ""},
		{"text", "get(key)(default) or rows[current]", ""},
		{"text", "See the [original](https://example.com)", ""},
		{"text", "Write `(default)` after it", ""},
		{"code", "f(default)\nx := rows [current]\nif (existing) {}", ""},
		{"code", "#[default]\nwait := 5 // seconds (default)", ""},
		{"code", "x := 1 // rows[current]", ""},
		{"code", "// (recommended)\nx := 1", "(recommended)"},
		{"diff", "+x = 1  # I prefer this\n", "I prefer"},
	} {
		_, err := Prepare(Request{Question: "Which?", Variants: []canon.Variant{
			{Blocks: []canon.Block{{Kind: c.kind, Text: c.text}}},
			{Blocks: []canon.Block{{Kind: c.kind, Text: "the other"}}},
		}})
		if c.tell == "" && err != nil || c.tell != "" && (err == nil || !strings.Contains(err.Error(), `tell "`+c.tell+`"`)) {
			t.Errorf("%s %q: got %v, want the tell %q", c.kind, c.text, err, c.tell)
		}
	}
}

func TestWordsInEveryVariantAreNoTell(t *testing.T) {
	prepare(t, Request{Question: "Which?", Options: []string{"Standard post (recommended)", "Regular mail (recommended)"}})
}

func TestOnlyTheMapTellsWhichIsWhich(t *testing.T) {
	files := map[string]string{"old.PNG": "old pixels", "new.png": "new pixels"}
	req := Request{Question: "Which?", Dir: folder(t, files), Variants: []canon.Variant{
		{Label: "old.PNG", Blocks: []canon.Block{{Kind: "image", Src: "old.PNG"}}},
		{Label: "new.png", Blocks: []canon.Block{{Kind: "image", Src: "new.png"}}},
	}}
	first := prepare(t, req).Item
	first.Map = nil
	shown := map[string]bool{}
	for range 64 { // one order throughout has odds of 1 in 2^63
		d := prepare(t, req)
		if identity := d.Item.Map["A"]; !shown[identity] {
			shown[identity] = true
			dir := t.TempDir()
			if err := d.CopyAssets(dir); err != nil {
				t.Fatal(err)
			}
			if got, _ := os.ReadFile(filepath.Join(dir, "A-1.png")); string(got) != files[identity] {
				t.Errorf("the map says A is %s, but it holds %q", identity, got)
			}
		}
		if d.Item.Map = nil; !reflect.DeepEqual(d.Item, first) {
			t.Fatalf("two shuffles differ outside the map:\n%+v\n%+v", d.Item, first)
		}
	}
	if len(shown) != 2 {
		t.Errorf("A was only ever %v", shown)
	}
}

func TestFingerprint(t *testing.T) {
	of := func(question string, options ...string) string {
		return prepare(t, Request{Question: question, Options: options}).Item.Fingerprint
	}
	base := of("Which one?", "x", "y")
	if of("which  one? ", "y", "x") != base {
		t.Error("order, case or spacing made it another question")
	}
	if of("Which one?", "x", "z") == base || of("Which other?", "x", "y") == base {
		t.Error("different questions share a fingerprint")
	}
}

func TestFilesOverALimitAreNotRead(t *testing.T) {
	dir := folder(t, map[string]string{"a.png": "a", "b.png": "b"})
	if err := os.Truncate(filepath.Join(dir, "a.png"), maxAssetBytes); err != nil {
		t.Fatal(err)
	}
	both := []string{"a.png", "b.png"}
	for want, req := range map[string]Request{
		"200.1 MB of files, and the limit is 200 MB": {Images: both},
		"200.1 MB of text, and the limit is 1 MB":    {Code: both},
	} {
		req.Question, req.Dir = "Which?", dir
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Prepare(req)
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20 {
			t.Errorf("refusing it took %d bytes", used)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestEndlessInputIsRefused(t *testing.T) {
	if _, err := Parse(endless{}); err == nil || !strings.Contains(err.Error(), "over 8 MB") {
		t.Errorf("got %v", err)
	}
}

func TestParseReadsMarkedEncodings(t *testing.T) {
	const item = `{"question":"Déjà?"}`
	wide := []byte{0xff, 0xfe}
	for _, r := range item {
		wide = append(wide, byte(r), byte(r>>8))
	}
	for _, data := range []string{"\xef\xbb\xbf" + item, string(wide), "{\"question\":\"D\xe9j\xe0?\"}"} {
		if req, err := Parse(strings.NewReader(data)); err != nil || req.Question != "Déjà?" {
			t.Errorf("%q: got %q, %v", data, req.Question, err)
		}
	}
}

func TestSchemaAgreesWithTheCode(t *testing.T) {
	type object struct{ Properties map[string]any }
	var schema struct {
		object
		Defs     map[string]object `json:"$defs"`
		Examples []json.RawMessage
	}
	if err := json.Unmarshal([]byte(Schema), &schema); err != nil {
		t.Fatal(err)
	}
	for key := range schema.Properties {
		if _, err := Parse(strings.NewReader(`{"` + key + `":null}`)); err != nil {
			t.Errorf("the schema has %q: %v", key, err)
		}
	}
	for field := range reflect.TypeFor[canon.Block]().Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); schema.Defs["block"].Properties[key] == nil {
			t.Errorf("the schema's block lacks %q", key)
		}
	}
	req, err := Parse(strings.NewReader(string(schema.Examples[0])))
	if err != nil {
		t.Fatal(err)
	}
	if got := prepare(t, req).Item.Labels(); !slices.Equal(got, []string{"A", "B"}) {
		t.Errorf("the example has the labels %v", got)
	}
}

func TestSlug(t *testing.T) {
	for question, want := range map[string]string{
		"Which label?":                 "which-label",
		"どちらがいい？":                      "decision",
		"Con?":                         "decision",
		strings.Repeat("abcdefg ", 10): "abcdefg-abcdefg-abcdefg-abcdefg-abcdefg",
	} {
		if got := Slug(question); got != want {
			t.Errorf("Slug(%q) = %q, want %q", question, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"question":"Q","map":{"A":"x"},"variants":[{"label":"A","blocks":[{"kind":"text","text":"x"}]}]}`)
	f.Add(`{"variants":[{"blocks":[{"kind":"url","href":"x:"}]},{}],"glob":1}`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data string) {
		req, err := Parse(strings.NewReader(data))
		if err == nil {
			req.Dir = dir
			_, err = Prepare(req)
		}
		if _, refused := errors.AsType[Refusal](err); err != nil && !refused && !errors.Is(err, ErrNoInput) {
			t.Errorf("not a refusal: %v", err)
		}
	})
}
