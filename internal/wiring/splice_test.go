package wiring

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func parse(text string) (*document, error) {
	c := contents{text, true}
	d := &document{file: &file{name: "f.json", old: c, new: c, recorded: map[string]string{}}}
	return d, d.load()
}

func TestEditsCopyTheLayout(t *testing.T) {
	for name, tt := range map[string]struct{ before, after string }{
		"blank":         {"", "{\n  \"a\": [\n    \"x\"\n  ]\n}\n"},
		"tabs":          {"{\n\t\"k\": 1\n}", "{\n\t\"k\": 1,\n\t\"a\": [\n\t\t\"x\"\n\t]\n}"},
		"CRLF and BOM":  {"\ufeff{\r\n    \"a\": []\r\n}\r\n", "\ufeff{\r\n    \"a\": [\r\n        \"x\"\r\n    ]\r\n}\r\n"},
		"one-line list": {"{\n  \"a\": [\"w\"]\n}\n", "{\n  \"a\": [\"w\", \"x\"]\n}\n"},
		"one-line file": {`{"k":1.50}`, `{"k":1.50, "a": ["x"]}`},
		"repeated key":  {`{"a": [1], "a": [2]}`, `{"a": [1], "a": [2, "x"]}`},
		"escaped key":   {`{"\u0061": [1]}`, `{"\u0061": [1, "x"]}`},
		"Windows-1252":  {"{\"k\": \"caf\xe9\"}", "{\"k\": \"caf\xe9\", \"a\": [\"x\"]}"},
	} {
		t.Run(name, func(t *testing.T) {
			d, err := parse(tt.before)
			if err != nil {
				t.Fatal(err)
			}
			d.addToList(jsonPath{"a"}, "x", false)
			if d.new.text != tt.after {
				t.Errorf("added: got %q, want %q", d.new.text, tt.after)
			}
			d.removeFromList(jsonPath{"a"}, "x")
			if d.new != d.old {
				t.Errorf("removed: got %+v, want %+v", d.new, d.old)
			}
		})
	}
}

func TestUnusableDocuments(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  \"a\": 1,\n}":        "f.json:3: not valid JSON: a comma comes before the closing }",
		"{\r\n  // why\r\n}":       "f.json:2: not valid JSON: comments are not allowed",
		"{\n<<<<<<< HEAD\n}":       "f.json:2: not valid JSON: a merge conflict is unresolved",
		"{\n  \"a\": [":            "f.json:2: not valid JSON: unexpected end of JSON input",
		"\n[]":                     "f.json:2: the file must be an object, {…}",
		"\xff\xfe{\x00}\x00":       "f.json is not UTF-8 text; it may be UTF-16",
		strings.Repeat("[", 20000): "f.json:1: not valid JSON: invalid character '[' exceeded max depth",
	} {
		if _, err := parse(text); err == nil || err.Error() != want {
			t.Errorf("%.20q: got %v, want %s", text, err, want)
		}
	}
}

// settingsText draws settings in any layout, with each container that wiring
// touches missing, empty or in use.
func settingsText(t *rapid.T) string {
	gap := func() string {
		return rapid.SampledFrom([]string{"", " ", "\n", "\n  ", "\r\n\t", " \n\n    "}).Draw(t, "gap")
	}
	some := func(open, end string, parts ...string) string {
		var kept []string
		for _, part := range rapid.Permutation(parts).Draw(t, "order") {
			if rapid.Bool().Draw(t, "keep") {
				kept = append(kept, gap()+part+gap())
			}
		}
		return open + strings.Join(kept, ",") + gap() + end
	}
	groups := func() string {
		return some("[", "]", `{"hooks": []}`, `{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}`, "null")
	}
	return gap() + some("{", "}",
		`"model": "é"`,
		`"hooks":`+gap()+some("{", "}", `"Stop":`+groups(), `"PreToolUse":`+groups(), `"Other":`+groups()),
		`"permissions":`+gap()+some("{", "}", `"deny": []`, `"allow":`+some("[", "]", `"Read"`, `"mcp__stet"`)),
		`"enabledMcpjsonServers":`+some("[", "]", `"db"`, `"stet"`),
		`"env":`+some("{", "}", `"A": "1"`),
	) + gap()
}

func TestRemovalRestoresEveryByte(t *testing.T) {
	run := call{Type: "command", Command: "stet-hook", Args: []string{}}
	wanted := []wantedHook{{"PreToolUse", "Read|Write", run}, {"Stop", "", run}}
	rapid.Check(t, func(t *rapid.T) {
		d, err := parse(settingsText(t))
		if err != nil {
			t.Fatal(err)
		}
		wire := func() {
			unwired := !isWired(d)
			d.setHooks(wanted)
			allowServer(d, unwired)
			setPathVariable(d, serverBinary, "/opt/stet-mcp")
		}
		wire()
		once := d.new
		if !json.Valid([]byte(once.text)) || len(d.hooks()) != len(wanted) {
			t.Fatalf("not wired: %q", once.text)
		}
		if wire(); d.new != once {
			t.Fatalf("wiring again changed %q to %q", once.text, d.new.text)
		}
		setPathVariable(d, serverBinary, "")
		d.removeFromList(allowKey, serverTools)
		d.removeFromList(enabledKey, serverName)
		d.setHooks(nil)
		if d.new != d.old || len(d.recorded) > 0 {
			t.Fatalf("got %q and receipt %q, want %q", d.new.text, d.recorded, d.old.text)
		}
	})
}
