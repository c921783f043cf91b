package wiring

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stet/internal/client"

	_ "stet/internal/testing/seeded"
)

func newFile(text string) *file {
	c := contents{text, true}
	return &file{name: "f", old: c, new: c, recorded: map[string]string{}}
}

// editorText draws settings in any layout, with comments wherever l allows them.
func editorText(t *rapid.T, l hooksEditor) string {
	gaps := []string{"", " ", "\n", "\n  ", "\r\n\t", " \n\n    "}
	if l.Comments {
		gaps = append(gaps, " // why, \"so\"  \n", "// }\r\n  ", "/* a, http://b */", "\n  /* two\n lines */\n  ")
	}
	gap := func() string { return rapid.SampledFrom(gaps).Draw(t, "gap") }
	some := func(open, end string, parts ...string) string {
		var kept []string
		for _, part := range rapid.Permutation(parts).Draw(t, "order") {
			if rapid.Bool().Draw(t, "keep") {
				kept = append(kept, gap()+part+gap())
			}
		}
		return open + strings.Join(kept, ",") + gap() + end
	}
	events := []string{`"enabled": true`}
	for _, w := range l.wanted(call{})[:2] {
		events = append(events, `"`+w.event+`":`+gap()+some("[", "]", `{"command": "lint"}`, `{"hooks": [{"type": "command", "command": "a // b"}]}`))
	}
	return gap() + some("{", "}", `"version": 1`, `"url": "http://é"`,
		`"hooks":`+gap()+some("{", "}", events...),
		`"mcpServers":`+gap()+some("{", "}", `"db": {"command": "db"}`),
	) + gap()
}

func TestRemovalRestoresEveryByteOfEachLayout(t *testing.T) {
	for _, c := range client.All {
		l, ok := Client{c}.editor().(hooksEditor)
		if !ok {
			continue
		}
		t.Run(l.Name, rapid.MakeCheck(func(t *rapid.T) {
			d := &document{file: newFile(editorText(t, l)), format: l.Format}
			if err := d.load(); err != nil {
				t.Fatal(err)
			}
			p, inheritedWiring := &Plan{}, d.otherHooks()
			wanted := l.wanted(call{Command: "stet-hook --client " + l.Name})[:2]
			wire := func() {
				l.addVersion(d)
				l.setHooks(p, d, wanted)
				if l.hooksFile() == l.ServerFile {
					_ = jsonServers{d}.setServer("stet-mcp")
				}
			}
			wire()
			once := d.new
			if err := d.load(); err != nil || len(d.hooks()) != len(wanted) || strings.Join(d.otherHooks(), " ") != strings.Join(inheritedWiring, " ") {
				t.Fatalf("not wired, or a hook moved: %v in %q", err, once.text)
			}
			if wire(); d.new != once {
				t.Fatalf("wiring again changed %q to %q", once.text, d.new.text)
			}
			for _, text := range d.recorded {
				if !holdsNothing.MatchString(text) {
					t.Fatalf("the receipt would lose %q", text)
				}
			}
			_ = jsonServers{d}.dropServer()
			l.setHooks(p, d, nil)
			l.removeVersion(d)
			if d.new != d.old || len(d.recorded) > 0 || len(p.Notes) > 0 {
				t.Fatalf("got %q, receipt %q and notes %q, want %q", d.new.text, d.recorded, p.Notes, d.old.text)
			}
		}))
	}
}

func TestDeletionKeepsLaterComments(t *testing.T) {
	comment := regexp.MustCompile(`why|two|http://b|// }`)
	rapid.Check(t, func(t *rapid.T) {
		gap := func() string {
			return rapid.SampledFrom([]string{"", "\n  ", " // why\n", "// }\r\n", "/* http://b */", "\n/* two\n */ "}).Draw(t, "gap")
		}
		keys := []string{"a", "b", "c"}
		var members []string
		for _, key := range keys {
			members = append(members, gap()+`"`+key+`": 1`+gap())
		}
		d := &document{file: newFile(gap() + "{" + strings.Join(members, ",") + "}" + gap()), format: client.Gemini.Format}
		if err := d.load(); err != nil {
			t.Fatal(err)
		}
		for i, key := range rapid.Permutation(keys).Draw(t, "order") {
			d.delete(jsonPath{key})
			if len(items(&d.root)) != len(keys)-1-i || len(comment.FindAllString(d.new.text, -1)) != len(comment.FindAllString(d.old.text, -1)) {
				t.Fatalf("deleting %s left %q of %q", key, d.new.text, d.old.text)
			}
		}
	})
}

func TestRemovalRestoresEveryByteOfTOML(t *testing.T) {
	parts := []string{
		"", "", "# why", "  # [mcp_servers.stet]", `model = "é" # fast`, "[features]", "[mcp_servers]",
		"[mcp_servers.db]\ncommand = 'db'", "[[list]]", "grid = [\n[1],\n]",
		"prose = '''\n[mcp_servers.stet]\ncommand = \"x\"\n'''", "n = nan",
	}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom([]string{"", byteOrderMark}).Draw(t, "mark")
		for _, part := range rapid.Permutation(parts).Draw(t, "order")[:rapid.IntRange(0, len(parts)).Draw(t, "count")] {
			text += part + rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end")
		}
		if rapid.Bool().Draw(t, "cut") {
			text = strings.TrimRight(text, "\r\n")
		}
		f, err := openTOML(newFile(text))
		if err != nil {
			t.Fatal(err)
		}
		var once contents
		for i, command := range []string{"stet-mcp", `C:\my "tools"\stet-mcp`, "stet-mcp"} {
			if err := f.setServer(command); err != nil {
				t.Fatal(err)
			}
			if i == 0 {
				once = f.new
			}
		}
		if f.new != once {
			t.Fatalf("wiring again changed %q to %q", once.text, f.new.text)
		}
		if err := f.dropServer(); err != nil || f.new != f.old || len(f.recorded) > 0 {
			t.Fatalf("got %q, %v, want %q", f.new.text, err, text)
		}
	})
}
