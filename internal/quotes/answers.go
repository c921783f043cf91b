package quotes

import (
	"slices"
	"strconv"
	"time"

	"stet/internal/english"
	"stet/internal/secret"
	"stet/internal/session"
)

const answersKind = "answers"

// LogAnswer records the person's answer to a question that the client put for
// the agent. It can be quoted in that session, and found again in any.
func LogAnswer(state, sessionID, question, answer string) error {
	answer = secret.MaskAnswer(question, answer)
	if err := log(state, session.Lasting, answersKind, answerLine, question, answer); err != nil {
		return err
	}
	return log(state, sessionID, logKind, answerLine, question, answer)
}

// EarlierAnswer returns the person's latest answer to a question, in these words or nearly so.
func EarlierAnswer(state, question string) (Quote, bool) {
	const nearlyAll = 0.85
	for _, fields := range slices.Backward(session.Records(state, session.Lasting, answersKind)) {
		if len(fields) >= 4 && (english.Similar(question, fields[2]) || english.Overlap(question, fields[2]) >= nearlyAll) {
			seconds, _ := strconv.ParseInt(fields[1], 10, 64)
			return Quote{Question: fields[2], Text: fields[3], At: time.Unix(seconds, 0)}, true
		}
	}
	return Quote{}, false
}
