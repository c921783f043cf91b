package edits

import (
	"testing"

	"stet/internal/shell"
)

func TestRough(t *testing.T) {
	const file = "f() {\r\n\tlog( 1 )\r\n\tone()\r\n}\r\n"
	for _, c := range []struct{ name, old, with, want string }{
		{"other spaces", "  one( )", "  two()\n    three()", "f() {\n\tlog( 1 )\n\ttwo()\n\t  three()\n\tone()\n}\n"},
		{"nothing alike", "uno()", "two()", "f() {\n\tlog( 1 )\n\tone()\n}\ntwo()\n"},
		{"a line that is only carried along", "log(2)", "log(1)", withLF(file)},
	} {
		if got := Rough(file, []shell.Edit{{Old: c.old, New: c.with}}); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
