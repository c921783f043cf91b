// Package history reads the past conversations of each assistant.
//
// Start with [Find], then [Read]. Other packages see only a [Turn]: the person's
// own words, with credentials masked. Summaries, skills, slash commands, command
// output, notifications, subagents and stet's own text are left out, and so is a
// line that is not JSON, which may still be being written.
//
// To add an assistant, describe it in NAME.go, read its lines in NAME_reader.go,
// and list it in [Assistants].
package history

import (
	"crypto/sha256"
	"strconv"
	"strings"
	"time"
)

// A Channel is how a person's words reached the assistant.
type Channel string

// The channels. Only Typed is a prompt in the ordinary sense.
const (
	Typed     Channel = "typed"
	Rejection Channel = "rejection" // given when refusing a tool call
	Attached  Channel = "attached"  // sent along with a tool's result
	Answered  Channel = "answered"  // an answer to the client's question tool
	Queued    Channel = "queued"    // typed while the assistant was busy
)

// A Turn is something that a person said, with what the assistant was doing.
type Turn struct {
	ID        string // the record's uuid, or "line:N" if it has none
	Session   string // the file that holds it
	Assistant string
	At        time.Time
	Dir       string // the working directory
	Channel   Channel
	Text      string // with credentials masked

	LastReply   string   `json:"Doing"` // the start of what the assistant said before it
	Files       []string // the absolute paths that the assistant edited, or tried to, since the last turn
	Interrupted bool     // the person stopped the assistant to say this
}

// A Key is the same for a turn and its copy in a resumed conversation.
type Key [16]byte

// Key identifies the turn.
func (t Turn) Key() Key {
	id := t.ID
	if strings.HasPrefix(id, "line:") { // unique only within its file
		id = strconv.FormatInt(t.At.UnixMilli(), 10)
		if t.At.IsZero() {
			id = t.Session + t.ID
		}
	}
	sum := sha256.Sum256([]byte(t.Assistant + "\x00" + id + "\x00" + t.Text))
	return Key(sum[:16])
}
