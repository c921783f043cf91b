package agentsmd

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"stet/canon"
)

var formatters = flag.String("formatters", "", "a node_modules/.bin with prettier and markdownlint, to write testdata/formatted again")

// The files in testdata/formatted are what the real formatters made of source.txt.
func TestFormattersLeaveTheBlock(t *testing.T) {
	fixture := func(name string) string { return filepath.Join("testdata", "formatted", name+".txt") }
	write := func(path string, data []byte) {
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	read := func(path string) []byte {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	if *formatters != "" {
		d := mustParse(t, "# Ours\n* see https://example.com\n")
		d.opts.All = true
		d.put(render([]canon.Entry{
			{N: 1, Text: "Keep __init__.py empty, as https://example.com/a_b says, and *never* pad ` code ` or (reverse)[links] on a line as long as this"},
			{N: 2, Text: "Name tests after the unit", Globs: []string{"**/*.test.*", "**/__tests__/**"}},
		}, true, d.opts.Budget).String())
		write(fixture("source"), []byte(d.String()+"\nAnd *then* https://example.com/below\n"))
	}
	source := string(read(fixture("source")))
	for name, args := range map[string][]string{
		"prettier":     {"prettier", "--write"},
		"wrapped":      {"prettier", "--write", "--prose-wrap", "always"},
		"markdownlint": {"markdownlint", "--fix"},
	} {
		if *formatters != "" {
			file := filepath.Join(t.TempDir(), "AGENTS.md")
			write(file, []byte(source))
			if out, err := exec.CommandContext(t.Context(), filepath.Join(*formatters, args[0]), append(args[1:], file)...).CombinedOutput(); err != nil {
				t.Fatalf("%s: %v\n%s", name, err, out)
			}
			write(fixture(name), read(file))
		}
		formatted := string(read(fixture(name)))
		was, d := mustParse(t, source), mustParse(t, formatted)
		if d.put(was.body()); d.String() != formatted || d.before == was.before || d.after == was.after {
			t.Errorf("%s must change the text on each side of the block, and only that:\n%s", name, formatted)
		}
	}
}
