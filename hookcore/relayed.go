package hookcore

import (
	"slices"

	"stet/canon"
	"stet/internal/client"
	"stet/internal/plain"
	"stet/internal/quotes"
	"stet/internal/session"
)

// relays returns the answers that this session relayed and the person has yet to confirm, latest first.
func (p *project) relays() []quotes.Relay {
	return slices.DeleteFunc(quotes.Relays(p.StateDir()), func(r quotes.Relay) bool {
		it, status, err := p.Item(r.ID)
		return r.Session != p.ev.Session || err != nil || status != canon.Pending || it.Created != r.Created
	})
}

// tellRelays says what confirming would decide: when an answer is relayed, and again at the turn's end.
func (p *project) tellRelays(when string) []quotes.Relay {
	relays := p.relays()
	for i, r := range slices.Backward(relays) {
		key := session.Digest(when + r.At.String())
		if p.state.Notified[key] {
			continue
		}
		p.state.Notified[key] = true
		command := p.typing().Command("accept", canon.Handle(r.ID))
		if i == 0 && p.typing() != client.InShell {
			command = p.typing().Command("accept")
		}
		p.out.tellPerson("the agent took “" + plain.Clip(plain.Line(r.Said), 200) + "” to answer " + r.Decides + ". To confirm that: " + command)
	}
	return relays
}
