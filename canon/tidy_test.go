package canon

import (
	"strings"
	"testing"
)

// tidy tidies a file, and checks that nothing is left to do.
func tidy(t *testing.T, s *Store, kind Kind) {
	t.Helper()
	var done []string
	before, problems := contents(t, s, kind), must(s.Untidy(kind))(t)
	err := s.Update(t.Context(), func(tx *Tx) (err error) { done, err = tx.Tidy(kind); return err })
	after, left := contents(t, s, kind), must(s.Untidy(kind))(t)
	if err != nil || len(left) > 0 || len(done) != len(problems) || (len(done) == 0) != (before == after) || strings.Contains(after, "=======") {
		t.Fatalf("%v; found %v, did %q and left %v in\n%s\nfrom\n%s", err, problems, done, left, after, before)
	}
	for _, e := range must(s.Entries(kind))(t).Entries {
		if found := must(s.Find(kind, e.Ref()))(t); found.ID != e.ID {
			t.Fatalf("%s names two entries in\n%s", e.Ref(), after)
		}
	}
	checkIndex(t, s, kind)
}

func TestTidy(t *testing.T) {
	expand := strings.NewReplacer("{", " <!-- id:", "}", " -->", "'", "`", "WAS", digest("Old", lineageStep)).Replace
	s := newStore(t)
	for name, tt := range map[string]struct{ file, want string }{
		"a conflict with its base": {
			"<<<<<<< HEAD\r\n## 1 — A{bb}\r\n||||||| base\r\n## 1 — Old{zz}\r\n=======\r\n## 1 — B{cc}\r\n>>>>>>> side\r\n",
			"## 1 — A{bb}\r\n\r\n## 2 — B{cc.1to2}\r\n"},
		"a base that never ends": {"## 1 — A\n<<<<<<< HEAD\n||||||| base\nMine\n", "## 1 — A\n<<<<<<< HEAD\n||||||| base\nMine\n"},
		"interleaved": {
			"## 1 — A{bb}\n## 2 — B{cc}\n\nLearned 2026. Globs: 'a'.{bb}\nLearned 2026. Globs: 'b'.{cc}\n\n> one{bb}\n",
			"## 1 — A{bb}\n\nLearned 2026. Globs: 'a'.{bb}\n\n> one{bb}\n\n## 2 — B{cc}\n\nLearned 2026. Globs: 'b'.{cc}\n"},
		"replaced, and two edits": {
			"## 1 — Old{bb}\n## 1 — A{bb.WAS}\n## 1 — B{bb.WAS}\n\nAnchor: 'x'{bb}\nAnchor: 'x'{bb}\n\nMine.\n",
			"## 1 — A{bb.WAS}\n\n## 1 — B{bb.WAS}\n\nAnchor: 'x'{bb}\n\nMine.\n"},
		"removed": {
			"<!-- removed 1 id:bb -->\n<!-- removed 1 id:bb -->\n\n## 2 — B{cc}\n\n## 1 — A{bb}\n\n> one{bb}\n>\n> two{bb}\n",
			"<!-- removed 1 id:bb -->\n\n## 2 — B{cc}\n"},
		"markers in a fence": {"## 1 — A\n\n'''\n<<<<<<< a\n>>>>>>> b\n'''\n", "## 1 — A\n\n'''\n<<<<<<< a\n>>>>>>> b\n'''\n"},
	} {
		put(t, s, Note, expand(tt.file))
		if tidy(t, s, Note); contents(t, s, Note) != expand(tt.want) {
			t.Errorf("%s: got\n%s", name, contents(t, s, Note))
		}
	}
}

// A branch that has not seen a renumbering goes on using the old number.
func TestARenumberedEntryStaysOne(t *testing.T) {
	s := newStore(t)
	put(t, s, Rule, "## 1 — A <!-- id:bb -->\n## 1 — Old <!-- id:cc -->\n")
	tidy(t, s, Rule)
	update(t, s, func(tx *Tx) (Entry, error) { return tx.Edit(Rule, "2", func(e *Entry) { e.Tags = []string{"t"} }) })
	tidied := contents(t, s, Rule)
	for line, want := range map[string]string{
		"## 1 — Old <!-- id:cc -->":                                    "1 A\n2 Old {t}\n",
		"## 1 — New <!-- id:cc." + digest("Old", lineageStep) + " -->": "1 A\n2 New {t}\n",
		"<!-- removed 1 id:cc -->":                                     "1 A\n",
		"## 3 — A copy <!-- id:cc.1to2 -->":                            "1 A\n2 Old {t}\n3 A copy\n",
	} {
		for _, file := range []string{tidied + line + "\n", line + "\n" + tidied} {
			put(t, s, Rule, file)
			checkIndex(t, s, Rule)
			for range 2 {
				if got := summary(must(s.Entries(Rule))(t).Entries); got != want {
					t.Errorf("got\n%sfrom\n%s", got, contents(t, s, Rule))
				}
				tidy(t, s, Rule)
			}
		}
	}
}
