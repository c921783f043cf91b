package hookcore

import (
	"cmp"
	"slices"
	"strings"

	"stet/internal/plain"
	"stet/internal/secret"
	"stet/internal/session"
	"stet/internal/shell"
)

// A hook of the person's own may answer the client's permission dialog for
// them, and nothing tells stet who answered. So the person is told of every
// call that was put to them and then ran.

func (t *turn) askedKey() string {
	return keyAsked + cmp.Or(t.callID, session.Digest(t.tool+string(t.input)))
}

// rememberAsk records what a call is put to the person for. If the call may
// take away the hook or its journal, they are told now.
func (t *turn) rememberAsk() {
	if t.deny || len(t.askedTo) == 0 {
		return
	}
	call := t.command
	if call == "" && len(t.written) > 0 {
		call = t.tool + " " + t.written[0].names[0]
	}
	what := plain.Clip(strings.Join(t.askedTo, " and to "), 400) + " (" + plain.Clip(plain.Line(secret.Mask(call)), 200) + ")"
	for _, p := range t.projects {
		p.told.KeepForSession(t.askedKey(), what)
	}
	removes := slices.ContainsFunc(t.written, func(w target) bool { return w.Kind == shell.Remove })
	if removes || len(t.projects) == 0 || hasAny(t.askedTo, unwireClient, removeClaim) {
		t.notices = append(t.notices, "stet: the agent asks to "+what+". If that is allowed, stet may be unable to say so; see: stet status")
	}
}

// reportAllowed tells the person that a call which needed their yes has run.
func (t *turn) reportAllowed() {
	var what string
	for _, p := range t.projects {
		if asked := p.told.Kept(t.askedKey()); asked != "" {
			what = asked
			p.told.KeepForSession(t.askedKey(), "")
		}
	}
	if what != "" {
		t.notices = append(t.notices, "stet: the agent was allowed to "+what+
			". If you were not asked, a permission hook answered for you; review with: stet status; git diff")
	}
}
