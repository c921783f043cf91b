package hookcore

import (
	"strconv"
	"strings"
	"time"

	"stet/canon"
	"stet/internal/anchor"
	"stet/internal/journal"
	"stet/internal/plain"
	"stet/internal/safefile"
)

// A turn is the handling of one event. Deciding only gathers what to say and
// what to record; nothing is recorded until the reply is out.
type turn struct {
	event
	began  time.Time
	budget int // tokens of rules that this delivery may still hold

	written    []target
	unforeseen bool // a write that checks govern leaves text that the call does not show

	message  message
	deny     bool
	ask      string
	block    string
	notices  []string
	projects []*project
	links    safefile.Resolver
	around   map[string][]*canon.Store // by directory
	caughtUp []*journal.Journal        // whose verdicts have been looked at
	onCommit []func()

	// afterDeadline is work that changes things, and so must not be abandoned as undecided.
	afterDeadline func()
}

// A project is a store, with what this context has been told of it.
type project struct {
	*canon.Store
	told *journal.Journal

	claims     []*claim // see gating
	claimsRead bool
	finder     *anchor.Finder         // see anchors
	used       map[string]journal.Use // by this reply
}

// Journal keys. Those ending in a colon are prefixes.
const (
	keyBriefed   = "briefed"
	keyRule      = "rule:"   // by id and revision: how to name it if it is withdrawn
	keyNote      = "note:"   // by id and revision
	keyCounted   = "counted" // the unscoped rules that were held back
	keyHeld      = "held:"   // by path: the rules that a write was held for
	keyDenied    = "denied:" // by the digest of a call: a mark for each time it was held
	keyCapped    = "capped:" // by path: how many notes were last said to be held back
	keyChecked   = "checked" // the state of RULES.md when changes were last told
	keyNews      = "news:"
	keySince     = "since"      // when the context began
	keyNoticed   = "noticed:"   // by digest: the person has been told
	keyAlso      = "also:"      // by root: another project that this session has a journal in
	keyVisiting  = "visiting"   // the session began in another project
	keyBatched   = "batched"    // the end of a batch has been reported
	keyBatch     = "batch"      // the last that a call came in
	keyRepeats   = "repeats"    // a mark for each held call that was repeated with no such report
	keyWatch     = "watch:"     // by call and root: whose call is being watched
	keyEscaped   = "escaped:"   // by digest: a change to claimed files that has been told
	keyDeed      = "deed"       // when an agent's shell last did what is a person's, once told
	keyBroke     = "broke:"     // by rule and path: a mark for each denial
	keyUntold    = "untold"     // what the agent must be told at the next prompt
	keyFailed    = "failed:"    // by the digest of a command: its failures, and the edits between
	keyReminded  = "reminded"   // to leave a note
	keyScheduled = "scheduled:" // by digest: a prompt that the agent set for later
	keyChurned   = "churned:"   // by path: the person has been told
)

func newTurn(ev event, opts options) *turn {
	return &turn{event: ev, budget: opts.budget, began: time.Now(), links: safefile.Resolver{}, around: map[string][]*canon.Store{}}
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
	}
}

// open returns the project of a store, reading its journal once.
func (t *turn) open(s *canon.Store) *project {
	p := &project{Store: s}
	for _, known := range t.projects {
		if known.Root() == s.Root() {
			return known
		} else if known.StateDir() == s.StateDir() { // another worktree
			p.told = known.told
		}
	}
	t.projects = append(t.projects, p)
	if p.told != nil {
		return p
	}
	if p.told = journal.Open(s.StateDir(), t.session, t.agent); p.told.Kept(keySince) == "" {
		p.told.Keep(keySince, strconv.FormatInt(time.Now().UnixNano(), 10))
	}
	if t.batch != "" && p.told.Kept(keyBatch) != t.batch {
		p.told.Land()
		p.told.Keep(keyBatch, t.batch)
		if p.told.Kept(keyRepeats) != "" {
			p.told.KeepForSession(keyRepeats, "")
		}
	}
	// Compaction is reported in one project only, and must reach this one too.
	if !p.told.Exists() && t.kind != sessionStart {
		if first := t.launched(); first != nil && first.StateDir() != s.StateDir() {
			t.open(first).told.KeepForSession(keyAlso+s.Root(), "1")
			p.told.KeepForSession(keyVisiting, "1")
		}
	}
	return p
}

// launched returns the store in which this session already has a journal, if
// that is where it was launched or where it is now.
func (t *turn) launched() *canon.Store {
	for _, dir := range []string{t.launchDir, t.cwd} {
		if dir == "" {
			continue
		}
		if s := t.storeAt(dir); s != nil && journal.Has(s.StateDir(), t.session) {
			return s
		}
	}
	return nil
}

// home returns the project that the session is working in, or nil.
func (t *turn) home() *project {
	s := t.storeAt(t.cwd)
	if s == nil {
		if s = t.launched(); s == nil {
			return nil
		}
	}
	return t.open(s)
}

// everywhere returns the projects in which this session has a journal, home first.
func (t *turn) everywhere() []*project {
	t.home()
	if t.launchDir != "" && t.launchDir != t.cwd {
		if s := t.launched(); s != nil {
			t.open(s)
		}
	}
	for i := 0; i < len(t.projects); i++ { // opening appends
		for root := range t.projects[i].told.AllKept(keyAlso) {
			if s, err := canon.Open(root); err == nil {
				t.open(s)
			}
		}
	}
	return t.projects
}

// mark records something that this reply tells the agent.
func (t *turn) mark(p *project, key, value string) {
	if t.batches && (t.kind == preTool || t.kind == postTool || t.kind == toolFailed) {
		p.told.SetInFlight(key, value)
	} else {
		p.told.Set(key, value)
	}
}

// count adds to what an entry has done, once the reply is out.
func (p *project) count(e canon.Entry, use journal.Use) {
	if p.used == nil {
		p.used = map[string]journal.Use{}
	}
	had := p.used[e.ID]
	p.used[e.ID] = journal.Use{Delivered: had.Delivered + use.Delivered, Denied: had.Denied + use.Denied, Last: time.Now()}
}

// notify tells the person something, once a session for each kind of event.
// It reports whether this is that time.
func (t *turn) notify(p *project, text string) bool {
	key := keyNoticed + journal.Digest(t.name+text)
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
			_ = journal.AddUsage(p.StateDir(), p.used)
		}
		journal.MarkFired(p.StateDir(), journal.ClientEvent(t.client, t.name))
	}
	for _, fn := range t.onCommit {
		fn()
	}
}
