package session

import (
	"maps"
	"os"
	"testing"
)

// Whatever a journal holds, damage included, the next process reads what this one recorded.
func FuzzJournal(f *testing.F) {
	f.Add("\t=\tk\tv\n*\tc\t\t\nsub\t~\tk\tw\n\t+\tkept\t1\n", "", "k\t1", "a\nb")
	f.Add("\x00\x00\n\t=\tk\n", "Sub/1", "k", "")
	state := f.TempDir()
	if _, err := MakeDir(state); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, held, agent, key, value string) {
		if err := os.WriteFile(toldFile(state, "s"), []byte(held+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		j := Open(state, "s", agent)
		j.SetInFlight(key, value)
		j.Keep(value, key)
		if err := j.Commit(); err != nil {
			t.Fatal(err)
		}
		next := Open(state, "s", agent)
		if !maps.Equal(next.values, j.values) || !maps.Equal(next.kept, j.kept) || !maps.Equal(next.former, j.former) || !maps.Equal(next.inFlight, j.inFlight) {
			t.Fatalf("recorded %+v and read %+v", j, next)
		}
	})
}
