package hookcore

import (
	"strconv"
	"strings"
	"time"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/anchor"
	"stet/internal/client"
	"stet/internal/plain"
	"stet/internal/rulebook"
	"stet/internal/secret"
	"stet/internal/session"
)

// A project is a store, with its rules and what this context has been told of them.
type project struct {
	*canon.Store
	book  *rulebook.Book
	state *session.State // worktrees share one

	ev  *client.Event
	out *reply

	claims     []*claim // see activeClaims
	claimsRead bool
	steps      []canon.Entry // see stepRules
	stepsRead  bool
	finder     *anchor.Finder // see anchors
	uses       []session.Use  // by this reply
}

// rules selects from the rulebook, and tells the person what is wrong there.
func (p *project) rules(f canon.Filter) (_ []canon.Entry, readable bool) {
	list, err := p.book.Select(f)
	p.report(canon.Rule, list, err)
	return list.Entries, err == nil
}

// report tells the person what went wrong in reading the rules or the notes.
func (p *project) report(kind canon.Kind, list canon.Listing, err error) {
	if err != nil {
		p.tellOnce(err.Error() + "; none of its " + string(kind) + "s reach the agent until that is fixed")
	}
	if n := len(list.Problems); n > 1 {
		p.tellOnce(list.Problems[0].String() + " (and " + strconv.Itoa(n-1) + " more; see: stet " + string(kind) + "s)")
	} else if n == 1 {
		p.tellOnce(list.Problems[0].String())
	}
}

// governs reports whether a rule applies to one of names. An unscoped rule applies to all.
func (p *project) governs(rule canon.Entry, names ...string) bool {
	covers, _ := p.Covers(rule.Globs, names)
	return covers || len(rule.Globs) == 0
}

func (p *project) anchors() *anchor.Finder {
	if p.finder == nil {
		p.finder = anchor.NewFinder(p.Store)
	}
	return p.finder
}

// revisionKey names an entry as it now reads. A merge can leave two revisions under one id.
func revisionKey(e canon.Entry) string { return e.ID + "." + e.Revision() }

// idOf returns the id in a [revisionKey].
func idOf(key string) string {
	id, _, _ := strings.Cut(key, ".")
	return id
}

func ruleLabel(rule canon.Entry) string {
	return "rule " + rule.Ref() + ": " + agenttext.Enclosed(plain.Clip(plain.Line(rule.Text), 80))
}

// has reports whether the context has a rule in its present wording.
func (p *project) has(rule canon.Entry) bool { return p.state.Rules[revisionKey(rule)] != "" }

// markDelivered records that a rule reaches the context with this event, by whatever
// route, and how many tokens stet spent on that.
func (p *project) markDelivered(rule canon.Entry, tokens int) {
	key := revisionKey(rule)
	delete(p.state.Assumed, key)
	if p.state.Rules[key] != "" {
		return
	}
	p.state.Rules[key] = ruleLabel(rule)
	// The model reads the results of a batch of calls only when all have run.
	if p.ev.Batches && p.ev.Tool != "" {
		p.state.Unread[key] = true
	}
	p.log(session.Delivered, rule, tokens, "")
}

// log adds a line to the usage log, once the reply is out.
func (p *project) log(effect session.Effect, e canon.Entry, tokens int, detail string) {
	p.uses = append(p.uses, session.Use{At: time.Now(), Effect: effect, ID: e.ID, Count: 1, Tokens: tokens, Detail: detail})
}

// logStopped is log for a denial, with the line or the command that broke the rule.
func (p *project) logStopped(rule canon.Entry, where, what string) {
	p.log(session.Stopped, rule, 0, where)
	if secret.Find(what) == "" {
		p.uses[len(p.uses)-1].What = plain.Clip(what, 120)
	}
}

// tellOnce tells the person something, once a session for each kind of event.
// It reports false if they have been told already.
func (p *project) tellOnce(text string) bool {
	key := session.Digest(p.ev.Name + text)
	if p.state.Notified[key] {
		return false
	}
	p.state.Notified[key] = true
	p.out.tellPerson(plain.Clip(plain.Line(text), 400))
	return true
}

// tellBoth tells the person now, and the agent as soon as it can be told.
func (p *project) tellBoth(text, advice string) {
	p.out.tellPerson(text + ".")
	line := "stet: " + text + ". " + advice
	if p.ev.Kind == client.Stop {
		p.postpone(line)
	} else {
		p.out.add(plain.Clip(line, max(200, maxMessage-p.out.size)))
	}
}

// postpone keeps a line for the next reply that the agent hears.
func (p *project) postpone(line string) {
	p.state.Postponed = plain.Clip(strings.TrimSpace(p.state.Postponed+" "+line), 2000)
}
