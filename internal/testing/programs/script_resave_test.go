package programs

import (
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"stet/internal/plain"
)

func init() { commands["resave"] = cmdResave }

func inUTF16(mark, text string) string {
	_, encoding, _ := plain.Decode([]byte(mark))
	return string(encoding.Encode(text))
}

// saves are what editors do to a file.
var saves = map[string]func(string) string{
	"crlf":      strings.NewReplacer("\n", "\r\n").Replace,
	"bom":       func(s string) string { return "\ufeff" + s },
	"utf16":     func(s string) string { return inUTF16("\xff\xfe", s) },
	"utf16be":   func(s string) string { return inUTF16("\xfe\xff", s) },
	"unmarked":  func(s string) string { return inUTF16("\xff\xfe", s)[2:] },
	"1252":      strings.NewReplacer("é", "\xe9", "—", "\x97", "“", "\x93", "”", "\x94").Replace,
	"tight":     strings.NewReplacer("\n\n", "\n").Replace,
	"trailing":  strings.NewReplacer("\n", " \t\n").Replace,
	"title":     func(s string) string { return "# Team file\n\n" + s },
	"uppercase": strings.NewReplacer("Globs:", "GLOBS:", "globs:", "GLOBS:").Replace,
}

// resave FROM TO HOW... copies a file, saving it in each of the named ways in turn.
func cmdResave(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 3 {
		ts.Fatalf("usage: resave FROM TO HOW...")
	}
	text := ts.ReadFile(args[0])
	for _, how := range args[2:] {
		if saves[how] == nil {
			ts.Fatalf("no way of saving is called %q", how)
		}
		text = saves[how](text)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(text), 0o666))
}
