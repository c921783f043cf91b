package hookcore

import (
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/client"
	"stet/internal/jsonpick"
	"stet/internal/plain"
	"stet/internal/quotes"
	"stet/internal/session"
)

// namedAtStop is how many proposals are named at a turn's end. The rest are counted.
const namedAtStop = 3

// typing returns how the person gives stet a command in this session.
func (p *project) typing() client.Typing {
	return client.Named(p.ev.Client).Typing(p.Root(), p.StateDir())
}

// recordProposed remembers the last proposal that a finished call made. One that
// the call only listed or awaited may be another session's, and does not count.
func (p *project) recordProposed() {
	if p.ev.OwnTool != "propose" && !slices.Contains(bareWords(p.ev.Command), "propose") {
		return
	}
	var ids []string
	output := p.ev.Output()
	if p.ev.OwnTool != "" {
		for _, data := range append(jsonpick.Strings(p.ev.Result), string(p.ev.Result)) {
			if object, err := jsonpick.Parse([]byte(data)); err == nil && object.String("id") != "" {
				ids = append(ids, object.String("id"))
			}
		}
	}
	for _, rest := range strings.Split(strings.ReplaceAll(output, "Already proposed as ", "Proposed "), "Proposed ")[1:] {
		if id, _, ok := strings.Cut(rest, ", for "); ok {
			ids = append(ids, id)
		}
	}
	made := func(it *canon.Item) { p.state.LastProposal, p.state.LastProposalAt = it.ID, it.Created }
	for _, id := range ids {
		if it, _, err := p.Item(id); err == nil && it.Proposal != nil {
			made(it)
		}
	}
	if len(ids) == 0 { // the command's output went elsewhere, so go by its arguments
		waiting, _, _ := p.Items(canon.Pending)
		for _, it := range waiting {
			if it.Proposal != nil && slices.ContainsFunc([]string{`"`, "'"}, func(q string) bool { return strings.Contains(p.ev.Command, q+it.Question+q) }) {
				made(it)
			}
		}
	}
}

// latestProposal returns the id that a command with none means, or why there is
// none. It never falls back on an earlier proposal, which the person may have put off.
func (p *project) latestProposal(verb string) (id, missing string) {
	if relays := p.relays(); len(relays) > 0 { // the person was told that this comes first
		return relays[0].ID, ""
	}
	id = p.state.LastProposal
	switch it, status, err := p.Item(id); {
	case id == "":
		missing = "this session has proposed no rule"
	case err != nil || it.Created != p.state.LastProposalAt || status != canon.Pending:
		missing = "this session's latest proposal, " + id + ", no longer waits"
	default:
		return id, ""
	}
	typing := p.typing()
	return "", missing + "\nstet: hint: see what waits with " + typing.Queue() + ", then name one: " + typing.Command(verb, "ID")
}

// tellWaiting names each open question and proposal to the person, once a session.
func (p *project) tellWaiting() {
	claims, _, _ := p.Claims()
	relays := p.tellRelays("stop")
	for _, c := range claims {
		if slices.ContainsFunc(relays, func(r quotes.Relay) bool { return r.ID == c.ID }) {
			continue
		}
		p.tellOnce(`"` + plain.Clip(c.Question, 120) + `" waits for your verdict; to give it, run: ` + p.typing().Queue())
	}
	var own, others []string
	for _, id := range p.Proposed() {
		switch key := session.Digest("proposal " + id); {
		case p.state.Notified[key]:
		case p.state.Questions[id]:
			p.state.Notified[key] = true
			own = append(own, id)
		default:
			p.state.Notified[key] = true
			others = append(others, id)
		}
	}
	ids := slices.Concat(own, others)
	if len(ids) == 0 {
		return
	}
	typing := p.typing()
	latest, _ := p.latestProposal("accept")
	for _, id := range ids[:min(len(ids), namedAtStop)] {
		it, _, err := p.Item(id)
		if err != nil {
			continue
		}
		name := []string{canon.Handle(id)}
		if id == latest && typing != client.InShell {
			name = nil
		}
		terms := "for every file"
		if len(it.Scope()) > 0 {
			terms = "for " + plain.Clip(strings.Join(it.Scope(), ", "), 100)
		}
		if !it.Proposal.Fields().Empty() {
			terms += ", with a check or options that " + typing.Queue() + " shows"
		}
		p.out.tellPerson(plain.Line("proposed rule “" + plain.Clip(it.Question, 300) + "”, " + terms + ". To keep it: " +
			typing.Command(append([]string{"accept"}, name...)...) + " (or: " + typing.Command(append([]string{"reject"}, name...)...) + ")"))
	}
	if more := len(ids) - namedAtStop; more > 0 {
		p.out.tellPerson("you have " + plain.Count(more, "more proposed rule") + " to accept or reject; run: " + typing.Queue())
	}
}
