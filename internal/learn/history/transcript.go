package history

import (
	"bytes"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"stet/internal/client"
	"stet/internal/jsonpick"
	"stet/internal/machinetext"
	"stet/internal/plain"
	"stet/internal/secret"
)

// Limits on what one turn keeps.
const (
	maxTurnText  = 4000
	maxLastReply = 240
	maxTurnFiles = 40
)

// A format says where one assistant's history is, and how to read it.
type format struct {
	// roots returns the directories that hold its conversations.
	roots func() []string
	// database, if set, holds them instead.
	database *database
	// recognises reports whether a line shows that a file is this assistant's.
	recognises func(line jsonpick.Object) bool
	// reader returns the function that is given that line and each later one. It
	// may edit earlier turns, and must not keep the line.
	reader func(*transcript) func(line []byte)
}

// A transcript is a conversation that is being read. Its own fields collect what the assistant did
// since the last turn, which the next turn takes over.
type transcript struct {
	Conversation
	line           int
	dir, lastReply string
	files          []string
	interrupted    bool
	sawSubagent    bool // some lines were a subagent's
}

// addTurn adds the person's words in text, if there are any.
func (t *transcript) addTurn(channel Channel, id, timestamp, text string) {
	text = machinetext.Typed(t.Assistant, text)
	if text == "" {
		return
	}
	if channel == Answered {
		text = secret.MaskAnswer(t.lastReply, text)
	}
	if id == "" {
		id = "line:" + strconv.Itoa(t.line)
	}
	at, _ := time.Parse(time.RFC3339, timestamp)
	if at.Year() < 1971 || at.Year() > 9000 { // an unset clock, or a year that JSON may not hold in another zone
		at = time.Time{}
	}
	t.Turns = append(t.Turns, Turn{
		ID: id, Session: t.Path, Assistant: t.Assistant, At: at.UTC(), Dir: t.dir, Channel: channel,
		Text: safeExcerpt(text, maxTurnText), LastReply: safeExcerpt(t.lastReply, maxLastReply),
		Files: t.files, Interrupted: t.interrupted,
	})
	t.files, t.interrupted = nil, false
}

// addAnswers adds what the person answered in a call to the client's question tool.
func (t *transcript) addAnswers(callID, timestamp string, questions []client.Question) {
	for i, q := range questions {
		id := callID + "/" + strconv.Itoa(i) + "/" + timestamp
		if q.Answer != "" && !slices.ContainsFunc(t.Turns, func(turn Turn) bool { return turn.ID == id }) {
			t.lastReply = q.Text
			t.addTurn(Answered, id, timestamp, q.Answer)
		}
	}
}

// addFile notes a file that the assistant changed or tried to. The history may
// come from another system, so its paths are not read by this one's rules.
func (t *transcript) addFile(file string) {
	if file == "" || len(t.files) == maxTurnFiles {
		return
	}
	if rooted := file[0] == '/' || file[0] == '\\' || len(file) > 1 && file[1] == ':'; !rooted {
		file = path.Join(t.dir, file)
	}
	if !slices.Contains(t.files, file) {
		t.files = append(t.files, file)
	}
}

// safeExcerpt masks well beyond the limit before clipping, so no credential is cut in half.
func safeExcerpt(text string, limit int) string {
	text = text[:min(len(text), 4*limit+16<<10)]
	return strings.Clone(plain.Clip(strings.ToValidUTF8(secret.Mask(text), "\uFFFD"), limit))
}

// containsFast is bytes.Contains for JSON. Quotes are so common there that a search for a needle that
// starts with one is slow, so this looks first for needle[rare].
func containsFast(line []byte, needle string, rare int) bool {
	for from := rare; from < len(line); from++ {
		i := bytes.IndexByte(line[from:], needle[rare])
		if i < 0 {
			break
		}
		from += i
		if rest := line[from-rare:]; len(rest) >= len(needle) && string(rest[:len(needle)]) == needle {
			return true
		}
	}
	return false
}

// repeatedIn reports whether the turn's words are whole lines of text.
func (t Turn) repeatedIn(text string) bool {
	return strings.Contains("\n"+text+"\n", "\n"+t.Text+"\n")
}
