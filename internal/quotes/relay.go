package quotes

import (
	"slices"
	"strconv"
	"time"

	"stet/internal/session"
)

// A Relay is an agent's report that the person answered an open question in the
// chat. It decides nothing until they confirm it.
type Relay struct {
	Session     string
	ID, Created string // of the question
	Label       string // of the variant, which the agent must not learn
	Said        string
	Decides     string // the question and the variant, for the person
	At          time.Time
}

// All sessions share one log, since the person may confirm in a terminal.
const relayLog, relayKind = "all", "relays"

// KeepRelay stores a relay, in place of any earlier one for its question. One with no label only withdraws that.
func KeepRelay(state string, r Relay) error {
	return session.Append(state, relayLog, relayKind, r.Session, r.ID, r.Created, r.Label, r.Said, r.Decides, strconv.FormatInt(time.Now().UnixNano(), 10))
}

// Relays returns those that can be confirmed, latest first. One lapses after a
// day, or once its question is settled, even if that is undone.
func Relays(state string) (relays []Relay) {
	seen := map[string]bool{}
	for _, f := range slices.Backward(session.Records(state, relayLog, relayKind)) {
		if len(f) < 7 || seen[f[1]] {
			continue
		}
		seen[f[1]] = true
		nanos, _ := strconv.ParseInt(f[6], 10, 64)
		r := Relay{Session: f[0], ID: f[1], Created: f[2], Label: f[3], Said: f[4], Decides: f[5], At: time.Unix(0, nanos)}
		if news, _ := session.NewsOf(state, r.ID); r.Label != "" && news.At.Before(r.At) && time.Since(r.At) < session.KeepFor {
			relays = append(relays, r)
		}
	}
	return relays
}
