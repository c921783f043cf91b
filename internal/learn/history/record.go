package history

import (
	"bytes"
	"crypto/sha256"
	"os"
	"path"
	"path/filepath"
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
	maxTurnDoing = 240
	maxTurnFiles = 40
)

// A Record reads one assistant's history.
type Record struct {
	// roots returns the directories that hold its conversations.
	roots func() []string
	// database, if set, holds them instead.
	database *database
	// owns reports whether a line shows that a file is this assistant's.
	owns func(line jsonpick.Object) bool
	// reader returns what takes each line from that one on. It may edit earlier
	// turns, and must not keep the line.
	reader func(*transcript) func(line []byte)
}

// A transcript is a conversation being read, with what the next turn will answer.
type transcript struct {
	Conversation
	line        int
	dir, doing  string
	files       []string
	interrupted bool
	delegated   bool // some lines were a subagent's
}

// say adds the person's words in text, if there are any.
func (t *transcript) say(channel Channel, id, timestamp, text string) {
	if text = machinetext.Typed(t.Assistant, text); text == "" {
		return
	}
	if channel == Answered {
		text = secret.MaskAnswer(t.doing, text)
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
		Text: safeExcerpt(text, maxTurnText), Doing: safeExcerpt(t.doing, maxTurnDoing),
		Files: t.files, Interrupted: t.interrupted,
	})
	t.files, t.interrupted = nil, false
}

// answered adds what the person answered in a call to the client's question tool.
func (t *transcript) answered(callID, timestamp string, questions []client.Question) {
	for i, q := range questions {
		id := callID + "/" + strconv.Itoa(i) + "/" + timestamp
		if q.Answer != "" && !slices.ContainsFunc(t.Turns, func(turn Turn) bool { return turn.ID == id }) {
			t.doing = q.Text
			t.say(Answered, id, timestamp, q.Answer)
		}
	}
}

// edit notes a file that the assistant changed or tried to. The history may
// come from another system, so its paths are not read by this one's rules.
func (t *transcript) edit(file string) {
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

// A Key is the same for a turn and its copy in a resumed conversation.
type Key [16]byte

// Key identifies the turn.
func (t Turn) Key() Key {
	id := t.ID
	if strings.HasPrefix(id, "line:") { // unique only within its file
		if id = strconv.FormatInt(t.At.UnixMilli(), 10); t.At.IsZero() {
			id = t.Session + t.ID
		}
	}
	sum := sha256.Sum256([]byte(t.Assistant + "\x00" + id + "\x00" + t.Text))
	return Key(sum[:16])
}

// recordRoots returns directories under the one that a variable names, or else under one in the user's home.
func recordRoots(variable, inHome string, names ...string) (dirs []string) {
	top := os.Getenv(variable)
	if top == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil
		}
		top = filepath.Join(home, inHome)
	}
	for _, name := range names {
		dirs = append(dirs, filepath.Join(top, name))
	}
	return dirs
}

// lineHas is bytes.Contains for JSON, where a search that starts at a quote is
// slow. It looks first for the needle from its byte at index rare.
func lineHas(line []byte, needle string, rare int) bool {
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
