// Package quotes knows what the person really typed, so that their words can be
// passed on before they have made a rule of them.
//
// The hook calls [LogPrompt] and [LogAnswer]. [Verify] finds an agent's quote
// among them, and returns the whole sentence. [Keep] and [Kept] hold such a
// [Quote] while its proposal waits. All of it stays among the journals, which
// git ignores, with credentials masked. The hook links this package.
package quotes

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"stet/internal/plain"
	"stet/internal/secret"
	"stet/internal/session"
)

// A Quote is something that the person typed, in whole sentences.
type Quote struct {
	Text     string
	Question string // what the agent had asked, if Text is an answer to the client's question tool
	At       time.Time
	Session  string

	Turn     int  // which of the session's prompts it came with, from 1
	ThisTurn bool // no prompt has come since

	// Of a quote that is kept:
	ID    string // of its proposal
	Globs []string
}

// Why a quote is not verified.
var (
	ErrNoRecord = errors.New("stet has no record of this conversation's prompts")
	ErrNotTyped = errors.New("the person did not type those words in this conversation")
	ErrTooShort = errors.New("it is too short to mean anything by itself")
	ErrTooLong  = errors.New("it is too long; quote the one sentence that the rule rests on")
)

const (
	logKind    = "said"
	promptLine = "prompt"
	answerLine = "answer"

	longestQuote = 600 // characters
)

// LogPrompt records the start of a turn, with what the person typed of its prompt, which may be nothing.
func LogPrompt(state, sessionID, typed string) error {
	return log(state, sessionID, logKind, promptLine, "", typed)
}

func log(state, sessionID, kind, line, question, text string) error {
	return session.Append(state, sessionID, kind, line, strconv.FormatInt(time.Now().Unix(), 10), secret.Mask(question), secret.Mask(text))
}

// Verify looks for words among what the person typed in a session, latest first.
// Case, spacing and the style of quotation marks make no difference.
func Verify(state, sessionID, words string) (Quote, error) {
	return verify(state, sessionID, words, false)
}

// VerifyAnswer is [Verify] for the answer to an open question, which one word can be.
func VerifyAnswer(state, sessionID, words string) (Quote, error) {
	return verify(state, sessionID, words, true)
}

func verify(state, sessionID, words string, anyLength bool) (Quote, error) {
	var typed []Quote
	turn := 0
	for _, fields := range session.Records(state, sessionID, logKind) {
		if len(fields) < 4 {
			continue
		}
		if fields[0] == promptLine {
			turn++
		}
		seconds, _ := strconv.ParseInt(fields[1], 10, 64)
		typed = append(typed, Quote{Text: fields[3], Question: fields[2], At: time.Unix(seconds, 0), Session: sessionID, Turn: turn})
	}
	if len(typed) == 0 {
		return Quote{}, ErrNoRecord
	}
	if utf8.RuneCountInString(words) > longestQuote {
		return Quote{}, ErrTooLong
	}
	words, err := secret.Mask(words), ErrNotTyped
	for _, q := range slices.Backward(typed) {
		whole, found := sentencesWith(q.Text, words)
		if !found {
			continue
		}
		// An answer has its question to give it meaning.
		if !anyLength && !meansSomething(words, whole) && (q.Question == "" || folded(words) != folded(q.Text)) {
			err = ErrTooShort
			continue
		}
		q.Text = whole
		q.Question = plain.Line(q.Question)
		q.ThisTurn = q.Turn == turn
		return q, nil
	}
	return Quote{}, err
}

// A prompt that an agent wrote arrives looking typed, and maybe in another session.
const agentsKind = "written"

// LogAgentPrompt records a prompt that an agent has set for later, or gives to a client that it starts.
func LogAgentPrompt(state, prompt string) error {
	if AgentWrote(state, prompt) {
		return nil
	}
	return session.Append(state, session.Lasting, agentsKind, session.Digest(strings.TrimSpace(prompt)))
}

// AgentWrote reports whether [LogAgentPrompt] was given a prompt.
func AgentWrote(state, prompt string) bool {
	digest := session.Digest(strings.TrimSpace(prompt))
	return slices.ContainsFunc(session.Records(state, session.Lasting, agentsKind), func(fields []string) bool { return fields[0] == digest })
}

// Neither the MCP server nor a command is told which session calls it. The hook
// is, and sees the call first.

func callerKey(words string) string { return "quote-" + session.Digest(strings.TrimSpace(words)) }

// LeaveCaller records the session that is about to quote words.
func LeaveCaller(state, words, sessionID string) error {
	return session.LeaveCaller(state, callerKey(words), sessionID)
}

// Caller returns the session that quotes words: the one that [LeaveCaller]
// recorded, or else the one that had the latest prompt.
func Caller(state, words string) string {
	if id := session.TakeCaller(state, callerKey(words)); id != "" {
		return id
	}
	return session.Latest(state, logKind)
}
