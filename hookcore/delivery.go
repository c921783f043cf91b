package hookcore

import (
	"slices"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/client"
	"stet/internal/plain"
	"stet/internal/rulebook"
)

// A delivery sends a context the rules and notes that it lacks, and keeps count
// of those that reach it by other routes.
type delivery struct {
	ev     *client.Event
	work   *workspace
	out    *reply
	budget int // in tokens, for each list of rules
}

const rulesHeading = "stet: rules to follow:"

// forReading sends the rules of files that a call reads.
func (d *delivery) forReading(files []file) {
	for _, f := range merged(files) {
		d.sendScoped(f, rulesHeading)
	}
}

// afterWriting sends the rules of large files that were written without them.
func (d *delivery) afterWriting(files []file) {
	for _, f := range merged(files) {
		d.sendScoped(f, checkWrittenHeading(f))
	}
}

func (d *delivery) sendScoped(f file, heading string) {
	p := f.project
	rules, _ := p.rules(canon.Filter{Names: f.names})
	due, heldBack := rulebook.Fit(d.leftToClient(f, slices.DeleteFunc(rules, p.has)), d.budget)
	d.send(p, heading, f.command("rules"), d.reserve(p, due), len(heldBack))
}

// reserve drops the rules that the hook of a parallel call is sending.
func (d *delivery) reserve(p *project, rules []canon.Entry) []canon.Entry {
	if len(rules) == 0 || !d.ev.Batches || d.ev.Tool == "" {
		return rules
	}
	keys := make([]string, len(rules))
	for i, rule := range rules {
		keys[i] = revisionKey(rule)
	}
	taken := p.state.Reserve(keys)
	return slices.DeleteFunc(rules, func(rule canon.Entry) bool { return taken[revisionKey(rule)] })
}

// send lists rules, as many as the message has room for, and returns those. It
// counts the others, with heldBack more, and names the command that shows them.
func (d *delivery) send(p *project, heading, command string, rules []canon.Entry, heldBack int) []canon.Entry {
	lines := agenttext.Grouped(rules)
	sent := rules[:d.out.list(heading, lines)]
	for i, rule := range sent {
		p.markDelivered(rule, agenttext.Tokens(lines[i]))
	}
	d.countHeldBack(p, canon.Rule, command, heldBack+len(rules)-len(sent))
	return sent
}

// countHeldBack says how many entries did not fit, unless that was the last thing said of them.
func (d *delivery) countHeldBack(p *project, kind canon.Kind, command string, n int) {
	if n > 0 && p.state.HeldBack[command] != n {
		p.state.HeldBack[command] = n
		d.out.add("stet: " + plain.Count(n, "more "+string(kind)) + " held back; read all with: " + command)
	}
}
