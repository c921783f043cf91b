package hookcore

import (
	"strings"

	"stet/internal/jsonpick"
	"stet/internal/quotes"
	"stet/internal/session"
)

// leaveCaller lets stet find out, if a call to it quotes the person, which session's prompts to look in.
func (t *turn) leaveCaller() {
	words := t.call.quoted()
	if words == "" {
		return
	}
	for _, p := range t.work.onePerJournal() {
		t.out.onceSent(func() { _ = quotes.LeaveCaller(p.StateDir(), words, t.ev.Session) })
	}
}

// quoted returns the quote that a call gives to one of stet's tools or commands, or "".
func (c *call) quoted() string {
	if c.ev.OwnTool != "" {
		input, _ := jsonpick.Parse(c.ev.Input)
		return input.String("quote")
	}
	for _, call := range c.Calls {
		for i, arg := range call.Args {
			if words, ok := strings.CutPrefix(arg, "--quote="); ok && call.Program == "stet" {
				return words
			} else if arg == "--quote" && call.Program == "stet" && i+1 < len(call.Args) {
				return call.Args[i+1]
			}
		}
	}
	return ""
}

// passNotices shows the person what a call to stet left for them.
func (t *turn) passNotices(p *project) {
	for _, notice := range session.TakeNotices(p.StateDir(), t.ev.Session) {
		t.out.tell(notice)
	}
}
