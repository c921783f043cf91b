package session

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"stet/internal/safefile"
)

func watchFile(state, key string) string { return filepath.Join(dir(state), Digest(key)+".watch") }

// LeaveWatch keeps what the claimed or checked files were like before a call.
func LeaveWatch(state, key string, data []byte) error {
	_ = os.Remove(watchFile(state, key))
	return appendTo(state, watchFile(state, key), data)
}

// TakeWatch returns what [LeaveWatch] kept, once.
func TakeWatch(state, key string) (data string, ok bool) {
	read, err := safefile.ReadOwn(watchFile(state, key), 1<<30)
	if err != nil || len(read) == 0 || os.Remove(watchFile(state, key)) != nil {
		return "", false
	}
	return string(read[1:]), true // after the line end that appendTo puts first
}

// ReadWatch returns what [LeaveWatch] kept, or "", and leaves it there.
func ReadWatch(state, key string) string {
	data, _ := safefile.ReadOwn(watchFile(state, key), 1<<30)
	return strings.TrimPrefix(string(data), "\n")
}

// LeaveAudit keeps the latest audit of a checkout, to spare the next one its unchanged files.
func LeaveAudit(state, root string, data []byte) {
	aside := watchFile(state, "audit "+strconv.Itoa(os.Getpid()))
	if appendTo(state, aside, data) != nil || os.Rename(aside, watchFile(state, root)) != nil {
		_ = os.Remove(aside)
	}
}

// LastAudit returns what [LeaveAudit] kept, or "".
func LastAudit(state, root string) string { return ReadWatch(state, root) }
