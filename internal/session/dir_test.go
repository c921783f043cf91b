package session

import (
	"os"
	"testing"
	"time"
)

func TestSweepKeepsOnlyRecentJournals(t *testing.T) {
	state := t.TempDir()
	for _, session := range []string{"old", "recent"} {
		if err := Open(state, session, "").Writable(); err != nil || !Has(state, session) {
			t.Fatal(err)
		}
	}
	then := time.Now().Add(-25 * time.Hour)
	if err := os.Chtimes(journalFile(state, "old"), then, then); err != nil {
		t.Fatal(err)
	}
	if Sweep(state); Has(state, "old") || !Has(state, "recent") {
		t.Errorf("old is there: %v; recent is there: %v", Has(state, "old"), Has(state, "recent"))
	}
}
