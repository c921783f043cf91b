package wiring

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stet/internal/client"
)

func TestRemovalRestoresEveryByteOfOpenCodesSettings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		gap := func() string {
			return rapid.SampledFrom([]string{"", " ", "\n  ", "\r\n\t", " // why, \"so\"\n", "/* a,} */"}).Draw(t, "gap")
		}
		some := func(parts ...string) string {
			var kept []string
			for _, part := range rapid.Permutation(parts).Draw(t, "order") {
				if rapid.Bool().Draw(t, "keep") {
					kept = append(kept, gap()+part+gap())
				}
			}
			if len(kept) > 0 && rapid.Bool().Draw(t, "trailing comma") {
				kept = append(kept, "")
			}
			return "{" + strings.Join(kept, ",") + gap() + "}"
		}
		text := gap() + some(`"$schema": "`+opencodeSchema+`"`, `"model": "a,}"`, `"mcp":`+gap()+some(`"db": {"command": ["db",],}`)) + gap()
		d := opencodeServers{&document{file: newFile(text), format: client.OpenCode.Format}}
		if err := d.load(); err != nil {
			t.Fatal(err)
		}
		_ = d.setServer("stet-mcp", "--user")
		if err := d.load(); err != nil {
			t.Fatalf("%v in %q", err, d.new.text)
		}
		if server, _ := d.server(); !slices.Equal(server.argv(noEnv), []string{"stet-mcp", "--user"}) {
			t.Fatalf("not listed in %q", d.new.text)
		}
		_ = d.dropServer()
		if d.new != d.old || len(d.recorded) > 0 {
			t.Fatalf("got %q and receipt %q, want %q", d.new.text, d.recorded, text)
		}
	})
}

func TestPluginOfAnotherVersionIsToldFromAnEditedOne(t *testing.T) {
	argv := []string{`/a "b"/$1/stet-hook`, "--client", "opencode"}
	current := pluginText(argv)
	_, body, _ := strings.Cut(current, "\n")
	for name, c := range map[string]struct {
		text            string
		edited, current bool
	}{
		"current": {current, false, true},
		"CRLF":    {strings.ReplaceAll(current, "\n", "\r\n"), false, true},
		"older":   {signPlugin(body + "// more\n"), false, false},
		"edited":  {current + "// more\n", true, false},
	} {
		f := readPlugin(newFile(c.text))
		if !f.signed || f.edited != c.edited || f.isCurrent() != c.current || (f.checkOurs() != nil) != c.edited || !c.edited && !slices.Equal(f.argv, argv) {
			t.Errorf("%s: signed %t, edited %t, current %t, runs %q", name, f.signed, f.edited, f.isCurrent(), f.argv)
		}
	}
}
