package session

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"stet/internal/safefile"
)

// What grows without bound goes in logs of its own, since the hook reads a
// session's state on every call. A kind is the log's file extension.

// Lasting stands in place of a session's id, for a log that all sessions share and the sweep leaves.
const Lasting = "\x00"

func logFile(state, id, kind string) string {
	if id == Lasting {
		return filepath.Join(dir(state), "."+kind)
	}
	return filepath.Join(dir(state), fileName(id)+"."+kind)
}

// Append adds a record to one of a session's logs.
func Append(state, id, kind string, fields ...string) error {
	if id == "" {
		return nil
	}
	for i, f := range fields {
		fields[i] = quote(f)
	}
	return appendTo(state, logFile(state, id, kind), []byte(strings.Join(fields, "\t")+"\n"))
}

// Records returns what [Append] added, oldest first.
func Records(state, id, kind string) (records [][]string) {
	data, _ := safefile.ReadOwn(logFile(state, id, kind), 4*maxJournalBytes)
	for line := range strings.Lines(string(data)) {
		if line, whole := strings.CutSuffix(line, "\n"); whole && line != "" {
			fields := strings.Split(line, "\t")
			for i, f := range fields {
				fields[i] = unquote(f)
			}
			records = append(records, fields)
		}
	}
	return records
}

// Latest returns the session whose log of a kind changed last, or "".
func Latest(state, kind string) (id string) {
	var latest time.Time
	entries, _ := os.ReadDir(dir(state))
	for _, e := range entries {
		if name, ok := strings.CutSuffix(e.Name(), "."+kind); ok {
			if info, err := e.Info(); err == nil && info.ModTime().After(latest) {
				id, latest = name, info.ModTime()
			}
		}
	}
	return id
}

const noticeKind = "notices"

// LeaveNotice has the session's hook tell the person something. A command and
// the MCP server speak only to the agent.
func LeaveNotice(state, id, text string) error { return Append(state, id, noticeKind, text) }

// TakeNotices returns what [LeaveNotice] left, once.
func TakeNotices(state, id string) (notices []string) {
	for _, fields := range Records(state, id, noticeKind) {
		notices = append(notices, fields[0])
	}
	if len(notices) > 0 && os.Remove(logFile(state, id, noticeKind)) != nil {
		return nil
	}
	return notices
}
