package session

import "strings"

// State is what the hook remembers of one agent of a session. Change its
// fields, then call [State.Commit]. Its maps are never nil, and a zero value in
// one is the same as no entry.
type State struct {
	Context
	Agent
	Shared

	journal journal
}

// Context is what the agent's model has in front of it. A compaction empties it.
// Rules and notes are keyed by id and revision, so a reworded one is new.
type Context struct {
	Briefed bool

	Rules       map[string]string // each with how to name it if it is withdrawn
	Unread      map[string]bool   // rules sent during a batch of calls that has not ended
	RulesSeen   string            // the rulebook's stamp when its changes were last told
	Assumed     map[string]bool   // those of Rules that are there only because the client should have loaded them
	Inherited   map[string]string // by id: how to name the rules that a fork may have from its parent
	Expected    map[string]bool   // files of scoped rules that the client was left to load
	ExpectedNow map[string]bool   // those of Expected that it should load when this batch ends

	Quotes map[string]string // by proposal: how to name the person's words if they are withdrawn

	AnswersRecalled map[string]bool // by digest: the questions whose earlier answer was given

	Notes      map[string]bool
	StaleNotes map[string]bool // those that were sent as stale
	NotesSent  int             // by the hook

	HeldBack  map[string]int    // by list: how many entries were last said not to fit
	HeldCalls map[string]int    // by digest: how often a call was held in this batch
	Sending   map[string]string // by process; see [State.Reserve]
	News      map[string]string // by question: the stamp of the news that was given

	Failures    map[string]int  // by the digest of a command that keeps failing
	EditedSince map[string]bool // those with a file edited since they failed
	Reminded    bool            // to leave a note
}

// Agent outlives a compaction.
type Agent struct {
	Began       int64  // in Unix nanoseconds
	Batch       string // the last that a call came in, for a client that names them
	CompactMark string // how far the client's transcript has been searched for a compaction

	WasBriefed  bool            // before a compaction
	FormerRules map[string]bool // by id: what the context had before a compaction

	LastNews  map[string]string // like [Context.News]
	Verdicts  map[string]string // by question: the stamp of the verdict that was given
	Denials   map[string]int    // by rule and path
	Postponed string            // what to say in the next reply that reaches the model
}

// Shared is common to all the agents of a session.
type Shared struct {
	Visiting bool            // the session began in another project
	Projects map[string]bool // by root: others in which the session has a journal

	BatchesEnd bool // the client has reported the end of a batch
	Repeats    int  // held calls that were repeated with no such report

	LoadedAtStart map[string]bool // the rules in the files that the client said it loaded at the start

	Questions map[string]bool   // that the session asked, awaited or was denied by
	Watches   map[string]string // by call and root: whose call is being watched
	Asked     map[string]string // by call: what it was put to the person for
	Settings  map[string]string // by path: what a client's file had of stet before a call that changes it unforeseeably

	Turns           map[string]bool   // by root: a snapshot was taken before this turn's first write
	Changed         map[string]string // by rule and root: one of its files that an earlier turn changed
	ChangedWith     map[string]string // and one of those that must change with them
	Runs            map[string]string // by call, root and pattern: how far a needed command has come
	Stops           map[string]int    // by rule and root: how its need stands at the end of a turn
	PartnerReported map[string]bool   // by rule and root: the agent has been told that the rule's partner files did not change

	LastProposal   string // the id of the session's latest
	LastProposalAt string // when that was queued, since an id can be used again

	Notified        map[string]bool // by digest: what the person has been told
	ChangesReported map[string]bool // by digest: changes made by a command that have been reported
	ChurnReported   map[string]bool // by path: the person has been told
	TurnedOff       bool            // settings without stet were blocked, and the person has not been told
	LastAction      string          // when a script last did what only a person may, once reported
}

// fields names each field in the journal. A name that is not here is skipped,
// so versions of stet can share a journal at the cost of a repeat.
func (s *State) fields() []field {
	return []field{
		{"rules", inContext, table(&s.Rules)},
		{"unread", inContext, table(&s.Unread)},
		{"quotes", inContext, table(&s.Quotes)},
		{"recalled", inContext, table(&s.AnswersRecalled)},
		{"notes", inContext, table(&s.Notes)},
		{"briefed", inContext, single(&s.Briefed)},
		{"rules-seen", inContext, single(&s.RulesSeen)},
		{"assumed", inContext, table(&s.Assumed)},
		{"inherited", inContext, table(&s.Inherited)},
		{"notes-sent", inContext, single(&s.NotesSent)},
		{"expected", inContext, table(&s.Expected)},
		{"coming", inContext, table(&s.ExpectedNow)},
		{"stale-notes", inContext, table(&s.StaleNotes)},
		{"held-back", inContext, table(&s.HeldBack)},
		{"held-calls", inContext, table(&s.HeldCalls)},
		{sendingField, inContext, table(&s.Sending)},
		{"news", inContext, table(&s.News)},
		{"failures", inContext, table(&s.Failures)},
		{"edited-since", inContext, table(&s.EditedSince)},
		{"reminded", inContext, single(&s.Reminded)},

		{"began", inAgent, single(&s.Began)},
		{"batch", inAgent, single(&s.Batch)},
		{"compact-mark", inAgent, single(&s.CompactMark)},
		{"last-news", inAgent, table(&s.LastNews)},
		{"verdicts", inAgent, table(&s.Verdicts)},
		{"denials", inAgent, table(&s.Denials)},
		{"untold", inAgent, single(&s.Postponed)},

		{"visiting", inSession, single(&s.Visiting)},
		{"projects", inSession, table(&s.Projects)},
		{"batches-end", inSession, single(&s.BatchesEnd)},
		{"repeats", inSession, single(&s.Repeats)},
		{"resident", inSession, table(&s.LoadedAtStart)},
		{"asked", inSession, table(&s.Asked)},
		{"turned-off", inSession, single(&s.TurnedOff)},
		{"questions", inSession, table(&s.Questions)},
		{"last-proposal", inSession, single(&s.LastProposal)},
		{"last-proposal-at", inSession, single(&s.LastProposalAt)},
		{"watches", inSession, table(&s.Watches)},
		{"settings", inSession, table(&s.Settings)},
		{"turns", inSession, table(&s.Turns)},
		{"changed", inSession, table(&s.Changed)},
		{"changed-with", inSession, table(&s.ChangedWith)},
		{"runs", inSession, table(&s.Runs)},
		{"stops", inSession, table(&s.Stops)},
		{"told-alone", inSession, table(&s.PartnerReported)},
		{"noticed", inSession, table(&s.Notified)},
		{"escapes", inSession, table(&s.ChangesReported)},
		{"churned", inSession, table(&s.ChurnReported)},
		{"last-action", inSession, single(&s.LastAction)},
	}
}

// EndBatch records that the model has received everything sent so far.
func (s *State) EndBatch() {
	clear(s.Unread)
	clear(s.HeldCalls)
	clear(s.ExpectedNow)
}

// HasHad reports whether the agent was given some wording of a rule, now or before a compaction.
func (s *State) HasHad(id string) bool {
	for wording := range s.Rules {
		if strings.HasPrefix(wording, id+".") {
			return true
		}
	}
	return s.FormerRules[id]
}
