package canon

import (
	"fmt"
	"strings"
	"testing"

	"stet/internal/session"
)

// BenchmarkSelect is for profiling; "make bench" times the hook as a process.
func BenchmarkSelect(b *testing.B) {
	s, _, err := Init(b.Context(), b.TempDir())
	must(s, err)(b)
	var file strings.Builder
	for n := 1; n <= 10000; n++ {
		id := digest(fmt.Sprint(n), idLength)
		e := Entry{ID: id, N: n, Text: "Totals are cached for a minute, so clear the cache before each test", From: fromCorrection, Date: "2026-03-14",
			Globs: []string{fmt.Sprintf("src/area%d/**", n%1000)}}
		fmt.Fprintf(&file, "%s\n\n%s\n\n", headingLine(e, ""), provenanceLines(Rule, e, "")[0])
	}
	put(b, s, Rule, file.String())
	must(session.MakeDir(s.state))(b)
	for b.Loop() {
		if list := must(s.Select(Rule, Filter{Names: []string{"src/area1/file.go"}}))(b); len(list.Entries) != 10 {
			b.Fatalf("got %d entries", len(list.Entries))
		}
	}
}
