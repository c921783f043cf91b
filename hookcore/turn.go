package hookcore

import (
	"strconv"
	"strings"
	"time"

	"stet/canon"
	"stet/internal/plain"
	"stet/internal/safefile"
	"stet/internal/session"
)

// A turn is the handling of one event. Deciding only gathers what to say and
// what to record; nothing is recorded until the reply is out.
type turn struct {
	event
	began    time.Time
	progress *progress
	budget   int // tokens of rules that this delivery may still hold

	written    []target
	unforeseen bool // a write that checks govern leaves text that the call does not show

	message  message
	deny     bool
	ask      string
	askedTo  []string // what the person is asked to allow
	block    string
	notices  []string
	projects []*project
	links    safefile.Resolver
	around   map[string][]*canon.Store // by directory
	caughtUp []*session.Journal        // whose verdicts have been looked at
	onCommit []func()

	// afterDeadline is work that changes things, and so must not be abandoned as undecided.
	afterDeadline func()
}

func newTurn(ev event, opts options) *turn {
	return &turn{event: ev, budget: opts.budget, began: time.Now(), progress: new(progress), links: safefile.Resolver{}, around: map[string][]*canon.Store{}}
}

func (t *turn) decide() {
	t.noticeCompaction()
	switch t.kind {
	case sessionStart, subagentStart:
		t.onStart()
	case userPrompt:
		t.onPrompt()
	case preTool:
		t.onPreTool()
		t.rememberAsk()
	case expansion:
		t.onExpansion()
	case postTool, toolFailed:
		t.onPostTool()
	case batchEnd:
		t.onBatchEnd()
	case preCompact, postCompact:
		t.onCompact()
	case stop:
		t.onStop()
	case sessionEnd:
		t.onEnd()
	case configChange:
		t.onConfigChange()
	}
	t.tellTurnedOff()
}

// mark records something that this reply tells the agent.
func (t *turn) mark(p *project, key, value string) {
	if t.batches && (t.kind == preTool || t.kind == postTool || t.kind == toolFailed) {
		p.told.SetInFlight(key, value)
	} else {
		p.told.Set(key, value)
	}
}

// notify tells the person something, once a session for each kind of event.
// It reports whether this is that time.
func (t *turn) notify(p *project, text string) bool {
	key := keyNoticed + session.Digest(t.name+text)
	if p.told.Kept(key) != "" {
		return false
	}
	p.told.KeepForSession(key, "1")
	t.notices = append(t.notices, "stet: "+plain.Clip(plain.Line(text), 400))
	return true
}

// rules selects from the canon, and tells the person what is wrong there.
func (t *turn) rules(p *project, f canon.Filter) []canon.Entry {
	list, err := p.Select(canon.Rule, f)
	t.report(p, canon.Rule, list, err)
	return list.Entries
}

func (t *turn) report(p *project, kind canon.Kind, list canon.Listing, err error) {
	if err != nil {
		t.notify(p, err.Error()+"; no "+string(kind)+"s reach the agent until that is fixed")
	}
	if n := len(list.Problems); n > 1 {
		t.notify(p, list.Problems[0].String()+" (and "+strconv.Itoa(n-1)+" more; see: stet "+string(kind)+"s)")
	} else if n == 1 {
		t.notify(p, list.Problems[0].String())
	}
}

func (t *turn) reply() reply {
	const maxNotices = 4
	if more := len(t.notices) - maxNotices; more > 0 {
		t.notices = append(t.notices[:maxNotices], "stet: and "+strconv.Itoa(more)+" more; see: stet status")
	}
	r := reply{block: t.block, notice: strings.Join(t.notices, "\n")}
	if t.deny {
		r.denial = t.message.String()
	} else {
		r.ask, r.context = t.ask, t.message.String()
	}
	return r
}

// commit records what was sent. A failure here only costs a repeat.
func (t *turn) commit() {
	for _, p := range t.projects {
		_ = p.told.Commit()
		if len(p.used) > 0 {
			_ = session.AddUsage(p.StateDir(), p.used)
		}
		session.MarkFired(p.StateDir(), session.ClientEvent(t.client, t.name))
	}
	for _, fn := range t.onCommit {
		fn()
	}
}
