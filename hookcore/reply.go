package hookcore

import (
	"slices"
	"strconv"
	"strings"

	"stet/internal/client"
	"stet/internal/plain"
)

// A reply gathers what to say to one event, and what to record once that is said.
type reply struct {
	message // for the agent

	deny    bool
	ask     string   // why the person must allow the call first
	askedTo []string // what they are asked to allow
	block   string   // the answer to a typed command
	notices []string // for the person

	terminal string // an escape sequence

	mute bool // nothing but a denial would reach the agent

	afterDeciding []func()
	afterSending  []func()
}

// reachesAgent reports whether the agent would get the message. If not, nothing
// counts as sent, and it comes with the first reply that does reach the agent.
func (r *reply) reachesAgent() bool { return !r.mute || r.deny }

// onceDecided has fn run when the deadline no longer applies: work that changes things must not be abandoned.
func (r *reply) onceDecided(fn func()) { r.afterDeciding = append(r.afterDeciding, fn) }

// onceSent has fn run when the reply is out, so that a crash costs a repeat and never a gap.
func (r *reply) onceSent(fn func()) { r.afterSending = append(r.afterSending, fn) }

// tellPerson adds a line for the person.
func (r *reply) tellPerson(text string) { r.notices = append(r.notices, "stet: "+text) }

// warnUnchecked tells the person that something went unchecked: each time that it happens,
// and ahead of other notices. It reports false if this reply says so already.
func (r *reply) warnUnchecked(text string) bool {
	notice := "stet: " + plain.Clip(plain.Line(text), 400)
	if slices.Contains(r.notices, notice) {
		return false
	}
	r.notices = slices.Insert(r.notices, 0, notice)
	return true
}

func (r *reply) forClient() client.Reply {
	const maxNotices = 4
	if more := len(r.notices) - maxNotices; more > 0 {
		r.notices = append(r.notices[:maxNotices], "stet: and "+strconv.Itoa(more)+" more; see: stet status")
	}
	out := client.Reply{Block: r.block, Terminal: r.terminal, Notice: strings.Join(r.notices, "\n")}
	if r.deny {
		out.Denial = r.String()
	} else {
		out.Ask, out.Context = r.ask, r.String()
	}
	return out
}
