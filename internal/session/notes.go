package session

import (
	"os"
	"strconv"
	"strings"

	"stet/internal/safefile"
)

func newNotesFile(state string) string { return KeptFile(state, "new-notes") }

// LeaveNewNote records a note that the person has not been told of.
func LeaveNewNote(state, id string) error {
	return appendTo(state, newNotesFile(state), []byte(id+"\n"))
}

// TakeNewNotes returns the ids of those notes to one caller only.
func TakeNewNotes(state string) map[string]bool {
	taken := newNotesFile(state) + strconv.Itoa(os.Getpid())
	if os.Rename(newNotesFile(state), taken) != nil {
		return nil
	}
	defer os.Remove(taken)
	data, _ := safefile.ReadOwn(taken, maxJournalBytes)
	ids := map[string]bool{}
	for id := range strings.FieldsSeq(string(data)) {
		ids[id] = true
	}
	return ids
}
