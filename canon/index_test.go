package canon

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stet/internal/index"
	"stet/internal/session"
)

// checkIndex holds the index, and Select with and without it, to what a full parse gives.
func checkIndex(t fataler, s *Store, kind Kind) {
	t.Helper()
	must(session.MakeDir(s.state))(t)
	whole, err := s.load(kind)
	if err != nil {
		if _, got := s.Select(kind, Filter{}); got == nil || got.Error() != err.Error() {
			t.Fatalf("errors differ: %v and %v", err, got)
		}
		return
	}
	all, _ := s.scoped(whole)
	filters := []Filter{
		{Unscoped: true, Waiting: true}, {Programs: []string{"git"}}, {Errors: func([]byte) bool { return true }},
		{Unscoped: true}, {Checks: true}, {UnscopedChecks: true}, {Anchored: func(a []byte) bool { return len(a)%2 == 1 }},
		{Names: []string{"a"}}, {Names: []string{"b/x.go"}}, {Names: []string{"x.a", "src/x.ts"}, Unscoped: true}, {Names: []string{"c/D/e.go"}},
	}
	for _, e := range all.Entries[:min(len(all.Entries), 5)] {
		name := strings.NewReplacer("*", "x", "?", "y").Replace(strings.Join(e.Globs[:min(len(e.Globs), 1)], ""))
		filters = append(filters, Filter{Refs: map[string]bool{e.ID: true}}, Filter{Refs: map[string]bool{e.Ref(): true}}, Filter{Source: e.Source}, Filter{Names: []string{name + "x"}})
	}
	for _, f := range filters {
		want := s.pick(kind, all, f)
		for _, got := range []Listing{must(s.Select(kind, f))(t), s.pick(kind, must(s.lookUp(kind, f))(t), f)} {
			if !reflect.DeepEqual(got.Entries, want.Entries) || !slices.Equal(got.Problems, want.Problems) {
				t.Fatalf("%+v picks\n%+v\nwhere a full parse picks\n%+v\nfrom\n%s", f, got, want, contents(t, s, kind))
			}
		}
	}
}

func TestIndexEqualsAFullParse(t *testing.T) {
	s := newStore(t)
	pieces := []string{"## 1 — A\n", "## 2 — B <!-- id:bb -->\n", "## Typed\n", "Forbid: `x`\n", "Require: `y`\n", "Anchor: `abc`\n", "Source: `AGENTS.md`\n",
		"Globs: `**/*.go`\n", "Globs: `**/d/**`, `*.{a,ts}`\n", "Globs: `!a`\n", "Globs: `?`, `a{`\n", "Globs: `C/d`\n", "```\n", "<<<<<<< a\n", "=======\n", ">>>>>>> b\n", "<!-- removed 2 id:bb -->\n", "\n"}
	s.IgnoresCase()
	rapid.Check(t, func(t *rapid.T) {
		s.ignoresCase = rapid.Bool().Draw(t, "fold")
		put(t, s, Rule, strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 20).Draw(t, "lines"), ""))
		checkIndex(t, s, Rule)
		s.ignoresCase = !s.ignoresCase
		if _, err := s.lookUp(Rule, Filter{}); err == nil {
			t.Fatalf("the index was used under the other case-folding")
		}
	})
}

// A field of a type that the index cannot store fails here.
func TestIndexKeepsEveryField(t *testing.T) {
	s := newStore(t)
	must(session.MakeDir(s.state))(t)
	var fill func(reflect.Value)
	fill = func(v reflect.Value) {
		switch v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem(); v.Kind() {
		case reflect.Struct:
			for i := range v.NumField() {
				fill(v.Field(i))
			}
		case reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			fill(v.Index(0))
		case reflect.String:
			v.SetString("x")
		case reflect.Bool:
			v.SetBool(true)
		default:
			v.SetInt(-7)
		}
	}
	var e Entry
	fill(reflect.ValueOf(&e).Elem())
	must(0, s.cache(Rule).Save([]byte(contents(t, s, Rule)), func(b *index.Builder) { b.Add(&e); b.AddKey(keyCheck, "") }))(t)
	if got := must(s.lookUp(Rule, Filter{Checks: true}))(t).Entries; !reflect.DeepEqual(got, []Entry{e}) {
		t.Errorf("got %+v, want %+v", got, e)
	}
}

func TestWriterRefreshesTheIndex(t *testing.T) {
	s := newStore(t)
	must(session.MakeDir(s.state))(t)
	add(t, s, Note, "Wanted", "**/*.go")
	add(t, s, Note, "Another extension", "**/*.ts")
	add(t, s, Note, "Another directory", "**/docs/**", "b/**", "a/*_test.go")
	if got := summary(must(s.lookUp(Note, Filter{Names: []string{"a/b.go"}}))(t).Entries); got != "1 Wanted [**/*.go]\n" {
		t.Errorf("the lookup read\n%s", got)
	}
}

func TestSelectWhereNoIndexCanBeSaved(t *testing.T) {
	s := newStore(t)
	must(session.MakeDir(s.state))(t)
	must(0, os.MkdirAll(filepath.Join(s.cache(Rule).Dir, ".index-"+s.cache(Rule).Name, "in the way"), 0o777))(t)
	add(t, s, Rule, "Still found")
	if got := summary(must(s.Select(Rule, Filter{Unscoped: true}))(t).Entries); got != "1 Still found\n" {
		t.Errorf("got %q", got)
	}
}
