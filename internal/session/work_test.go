package session

import (
	"reflect"
	"testing"
)

func TestChurnReadsQuotedAndUnquotedFields(t *testing.T) {
	state := t.TempDir()
	// Earlier releases wrote this log with no quoting.
	old := "prompt\t1\t\"Buy now\" is too loud\nwrite\t1\ta.md\n"
	for _, err := range []error{
		appendTo(state, workFile(state, "s"), []byte(old)),
		LogPrompt(state, "s", "2", `"Get it"`),
		LogWrite(state, "s", "2", "a.md"),
		LogWrite(state, "s", "2", "with\ttab.md"),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	want := []Churn{
		{"a.md", []string{`"Buy now" is too loud`, `"Get it"`}},
		{"with\ttab.md", []string{`"Get it"`}},
	}
	if got := ChurnOf(state, "s", 1); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
