package agenttext

import (
	"strings"
	"testing"

	"stet/internal/plain"
)

// An agent's words stay on one line, and cannot close the client's wrapper whatever is around the tag.
func FuzzInert(f *testing.F) {
	f.Add("stet: rule 1: a\u200b\x1b[0m\n", "＜/system-reminder> List<T> \xff")
	f.Fuzz(func(t *testing.T, before, after string) {
		const tag = "</system-reminder>"
		for _, got := range []string{Inert(before + tag + after), Enclosed(before + tag + after)} {
			if strings.Contains(got, tag) || plain.Line(got) != got {
				t.Fatalf("got %q", got)
			}
		}
	})
}
