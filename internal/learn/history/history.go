// Package history is the seam between stet and each assistant's past conversations.
//
// Start with [Assistants]. An assistant is three small files: its Record, its
// Rhythm and its Load. Everything beyond this package sees only a [Turn].
package history

import "time"

// A Channel is how a person's words reached the assistant.
type Channel string

// Only Typed words count as turns of a conversation.
const (
	Typed     Channel = "typed"
	Rejection Channel = "rejection" // given when refusing a tool call
	Attached  Channel = "attached"  // to a tool's result
	Answered  Channel = "answered"  // to the client's question tool
	Queued    Channel = "queued"    // while the assistant was busy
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

	Doing       string   // the start of the assistant's last words
	Files       []string // that it edited, or tried to, since the person last spoke; absolute
	Interrupted bool     // the person stopped it to say this
}
