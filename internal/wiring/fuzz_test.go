package wiring

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

// Adding to settings, with comments or without, leaves all else as it was, and removal restores every byte.
func FuzzSpliceJSON(f *testing.F) {
	for _, seed := range []string{"", "{}", "\ufeff{\r\n\t\"a\": {\"b\": [\"w\"]},\r\n\t\"k\": 1\r\n}\r\n", `{"a":{},"a":{"b":[ ]}}`, "// top\n{ /* in */ }", "{\"a\": {\"b\": [1 // one\n]} /* a */, \"u\": \"//\"}\n// end"} {
		f.Add(seed, strings.Contains(seed, "/"))
	}
	f.Fuzz(func(t *testing.T, text string, comments bool) {
		open := func(c contents, found map[string]string) (*document, error) {
			d := &document{file: &file{name: "f.json", old: c, new: c, recorded: found}, format: format{Comments: comments}}
			return d, d.load()
		}
		at := jsonPath{"a", "b"}
		d, err := open(contents{text, true}, map[string]string{})
		if err != nil || d.expect('{', at[:1]) != nil || d.expect('[', at) != nil || d.lists(at, "x") {
			return
		}
		others := func(d *document) map[string]json.RawMessage {
			all := get[map[string]json.RawMessage](d, nil)
			delete(all, "a")
			return all
		}
		before := others(d)
		d.addToList(at, "x", false)
		wired, err := open(d.new, d.recorded)
		if err != nil || !wired.lists(at, "x") || !reflect.DeepEqual(others(wired), before) {
			t.Fatalf("%q became %q (%v)", text, d.new.text, err)
		}
		if wired.removeFromList(at, "x"); wired.new != d.old {
			t.Fatalf("%q became %q, and then %q", text, d.new.text, wired.new.text)
		}
	})
}

// The same holds for Codex's configuration, unless the edit is refused.
func FuzzSpliceTOML(f *testing.F) {
	for _, seed := range []string{"", "\ufeffmodel = 'x' # why\r\n", "[mcp_servers.db]\ncommand = \"db\"\n\n# end", "s = '''\n[mcp_servers.stet]\n'''\n", "mcp_servers = {}\n", "[mcp_servers.stet] # ours\ncommand = 'old'\n[mcp_servers.stet.env]\nA = '1'\n[b]\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c := contents{text, true}
		config, err := openTOML(&file{name: "f.toml", old: c, new: c, recorded: map[string]string{}})
		if err != nil {
			return
		}
		_, had := config.server()
		if err := config.setServer(`C:\a b\stet-mcp`); err != nil {
			if config.new != c {
				t.Fatalf("refused, but changed %q to %q", text, config.new.text)
			}
			return
		}
		wired := config.new.text
		if err := config.dropServer(); !had && (err != nil || config.new != c) {
			t.Fatalf("%q became %q, and then %q (%v)", text, wired, config.new.text, err)
		}
	})
}
