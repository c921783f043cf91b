package canon

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
)

// fataler is what testing.T and rapid.T share.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must[T any](v T, err error) func(fataler) T {
	return func(t fataler) T {
		t.Helper()
		if err != nil {
			t.Fatalf("%v", err)
		}
		return v
	}
}

func newStore(t *testing.T) *Store {
	t.Helper()
	s, _, err := Init(t.Context(), t.TempDir())
	return must(s, err)(t)
}

func update(t fataler, s *Store, fn func(*Tx) (Entry, error)) (e Entry) {
	t.Helper()
	err := s.Update(context.Background(), func(tx *Tx) (err error) { e, err = fn(tx); return err })
	return must(e, err)(t)
}

func add(t fataler, s *Store, kind Kind, text string, globs ...string) Entry {
	t.Helper()
	return update(t, s, func(tx *Tx) (Entry, error) { return tx.Add(kind, Entry{Text: text, Globs: globs, Date: "2026-03-14"}) })
}

func put(t fataler, s *Store, kind Kind, text string) {
	t.Helper()
	must(0, os.WriteFile(s.File(kind), []byte(text), 0o666))(t)
}

func contents(t fataler, s *Store, kind Kind) string {
	t.Helper()
	return string(must(os.ReadFile(s.File(kind)))(t))
}

// summary gives each entry as "N text [globs] {tags} body", leaving out what is empty.
func summary(entries []Entry) string {
	var b strings.Builder
	for _, e := range entries {
		fmt.Fprintf(&b, "%s %s", map[bool]string{false: e.Ref(), true: "-"}[e.unnumbered], e.Text)
		if len(e.Globs) > 0 {
			fmt.Fprintf(&b, " [%s]", strings.Join(e.Globs, " | "))
		}
		if len(e.Tags) > 0 {
			fmt.Fprintf(&b, " {%s}", strings.Join(e.Tags, " | "))
		}
		if e.Body != "" {
			fmt.Fprintf(&b, " %q", e.Body)
		}
		b.WriteString("\n")
	}
	return b.String()
}
