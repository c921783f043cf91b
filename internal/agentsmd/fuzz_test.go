package agentsmd

import (
	"testing"

	"stet/canon"
)

// A block with any rule can be put into any text, found again, and cut out to leave that text.
func FuzzBlock(f *testing.F) {
	for _, seed := range []string{
		"", "a\r", "# Title\r\n\r\ntext", "```\n" + endMarker + "\n```\n", "a\n<!-- stet:begin pad=1 tail=1 budget=9 -->\nold\n" + endMarker + "\nb\n",
		"<<<<<<< a\n<!-- stet:begin -->\n=======\n<!-- stet:begin all=1 -->\n>>>>>>> b\n" + endMarker,
	} {
		f.Add(seed, "Keep @a [b] "+endMarker)
	}
	f.Fuzz(func(t *testing.T, text, rule string) {
		d, err := parse(text)
		if err != nil {
			return
		}
		fresh := d.block == "" && d.String() == text
		body := render([]canon.Entry{{N: 1, Text: "a" + rule + "z"}}, true, d.opts.Budget).String()
		d.put(body)
		again, err := parse(d.String())
		if err != nil || again.String() != d.String() || again.body() != body || parseBlock(body).String() != body {
			t.Fatalf("cannot read back %q (%v)", d.String(), err)
		}
		if again.cut(); fresh && again.String() != text {
			t.Fatalf("%q became %q", text, again.String())
		}
	})
}
