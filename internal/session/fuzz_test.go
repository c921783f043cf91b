package session

import (
	"os"
	"reflect"
	"testing"
)

// Whatever a journal holds, damage included, the next process reads what this one recorded.
func FuzzJournal(f *testing.F) {
	f.Add("\trules\tk\tv\n*\tcompacted\t\t\nsub\tdenials\tk\t2\n", "", "k\t1", "a\nb", false)
	f.Add("\x00\x00\n\trules\tk\n\tbriefed\t\t1\n", "Sub/1", `"k`, "v", true)
	dir := f.TempDir()
	if _, err := MakeDir(dir); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, held, agent, key, value string, compact bool) {
		if err := os.WriteFile(journalFile(dir, "s"), []byte(held+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		s := Open(dir, "s", agent)
		s.Rules[key], s.Postponed = "rule "+value, value
		if compact {
			s.Forget(true)
		}
		s.Questions[value], s.Denials[key] = true, 3
		if err := s.Commit(); err != nil {
			t.Fatal(err)
		}
		next := Open(dir, "s", agent)
		for i, f := range s.journal.fields {
			read := next.journal.fields[i]
			for _, key := range append(f.keys(), read.keys()...) {
				if f.get(key) != read.get(key) {
					t.Fatalf("%s[%q] was %q, and is read as %q", f.name, key, f.get(key), read.get(key))
				}
			}
		}
	})
}

func TestEveryFieldIsSaved(t *testing.T) {
	const derived = 2 // WasBriefed and FormerRules follow from a compaction's record
	declared := reflect.TypeFor[Context]().NumField() + reflect.TypeFor[Agent]().NumField() + reflect.TypeFor[Shared]().NumField()
	if saved := len(new(State).fields()); saved != declared-derived {
		t.Errorf("State has %d fields to save, and fields lists %d", declared-derived, saved)
	}
}

func TestOverlappingHooksSendARuleOnce(t *testing.T) {
	dir := t.TempDir()
	first, second := Open(dir, "s", ""), Open(dir, "s", "")
	second.journal.saved[slot{}] = "" // as if in another process
	if taken := first.Reserve([]string{"a", "b"}); len(taken) > 0 {
		t.Errorf("the first hook found %v taken", taken)
	}
	if taken := second.Reserve([]string{"b", "c"}); !taken["b"] || taken["c"] {
		t.Errorf("the second hook found %v taken", taken)
	}
	if Open(dir, "s", "").Rules["a"] != "" {
		t.Error("a rule counts as delivered before its hook has replied")
	}
}
