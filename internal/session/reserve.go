package session

import (
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"stet/internal/safefile"
)

const (
	sendingField = "sending"
	// A hook that has not committed by now was killed, and sent nothing.
	reservedFor = 5 * time.Second
)

// Reserve announces the entries that this hook is about to send, and returns
// those that another hook announced first. The hooks of parallel reads run at
// the same moment, and would each send the same rules. A reserved entry does
// not count as delivered, so a hook that dies leaves no gap.
func (s *State) Reserve(wordings []string) (taken map[string]bool) {
	j, now := &s.journal, time.Now()
	own := strconv.Itoa(os.Getpid()) + "." + strconv.Itoa(len(j.saved))
	value := strconv.FormatInt(now.UnixNano(), 10) + " " + strings.Join(wordings, " ")
	record := appendRecord(nil, j.agent, sendingField, own, value)
	if j.write(record) != nil {
		return nil
	}
	s.apply(sendingField, own, value)
	delete(s.Sending, own) // so that Commit ends the reservation

	taken = map[string]bool{}
	markTaken := func(value string) {
		at, list, _ := strings.Cut(value, " ")
		if nanos, _ := strconv.ParseInt(at, 10, 64); now.Sub(time.Unix(0, nanos)).Abs() < reservedFor {
			for wording := range strings.FieldsSeq(list) {
				taken[wording] = true
			}
		}
	}
	for _, value := range s.Sending {
		markTaken(value)
	}
	j.eachRecord(j.writtenBefore(len(record)+len("\n")), func(name, _, value string) {
		if name == sendingField {
			markTaken(value)
		}
	})
	return taken
}

// writtenBefore returns what was appended between the reading of the journal and the last n bytes written.
func (j *journal) writtenBefore(n int) string {
	end, err := j.file.Seek(-int64(n), io.SeekCurrent)
	if err != nil || end <= j.size {
		return ""
	}
	data, _ := safefile.ReadOwn(j.path, maxJournalBytes)
	if int64(len(data)) < end {
		return ""
	}
	return string(data[j.size:end])
}
