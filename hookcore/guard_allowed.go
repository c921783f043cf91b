package hookcore

import (
	"slices"
	"strings"

	"stet/internal/plain"
	"stet/internal/secret"
	"stet/internal/shell"
)

// A hook of the person's own may answer the client's permission dialog for
// them, and nothing tells stet who answered. So the person is told of every
// call that was put to them and then ran.

// rememberAsk records what a call is put to the person for. If the call may
// take away the hook or its journal, they are told now.
func (g *guard) rememberAsk() {
	if g.out.deny || len(g.out.askedTo) == 0 {
		return
	}
	call := g.call.ev.Command
	if call == "" && len(g.call.targets) > 0 {
		call = g.call.ev.Tool + " " + g.call.targets[0].names[0]
	}
	what := plain.Clip(strings.Join(g.out.askedTo, " and to "), 400) + " (" + plain.Clip(plain.Line(secret.Mask(call)), 200) + ")"
	for _, p := range g.work.projects {
		p.state.Asked[g.call.key()] = what
	}
	removes := slices.ContainsFunc(g.call.targets, func(w target) bool { return w.Kind == shell.Remove })
	if removes || len(g.work.projects) == 0 || hasAny(g.out.askedTo, unwireClient, removeClaim) {
		g.out.tellPerson("the agent asks to " + what + ". If that is allowed, stet may be unable to say so; see: stet status")
	}
}

// reportAllowed tells the person that a call which needed their yes has run.
func (g *guard) reportAllowed() {
	var what string
	for _, p := range g.work.projects {
		if asked := p.state.Asked[g.call.key()]; asked != "" {
			what = asked
			delete(p.state.Asked, g.call.key())
		}
	}
	if what != "" {
		g.out.tellPerson("the agent was allowed to " + what +
			". If you were not asked, a permission hook answered for you; review with: stet status; git diff")
	}
}
