package hookcore

import "stet/canon"

// Journal keys. Those ending in a colon are prefixes.
const (
	keyBriefed   = "briefed"    // the context has the brief
	keyRule      = "rule:"      // by id and revision: how to name it if it is withdrawn
	keyNote      = "note:"      // by id and revision
	keyCounted   = "counted"    // the unscoped rules that were held back
	keyHeld      = "held:"      // by path: the rules that a write was held for
	keyDenied    = "denied:"    // by the digest of a call: a mark for each time it was held
	keyCapped    = "capped:"    // by path: how many notes were last said to be held back
	keyChecked   = "checked"    // the state of RULES.md when changes were last told
	keyNews      = "news:"      // by question: the stamp of the news that the context was given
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
	keyAsked     = "asked:"     // by call: what it was put to the person for
	keyBroke     = "broke:"     // by rule and path: a mark for each denial
	keyUntold    = "untold"     // what the agent must be told at the next prompt
	keyFailed    = "failed:"    // by the digest of a command: its failures, and the edits between
	keyReminded  = "reminded"   // to leave a note
	keyScheduled = "scheduled:" // by digest: a prompt that the agent set for later
	keyChurned   = "churned:"   // by path: the person has been told

	keyQuoted      = "quoted:"      // by id: how to name a rule that came inside a verdict, or before a fork
	keyLoaded      = "loaded:"      // by name: a file of scoped rules that the client has loaded
	keyWithdrawn   = "withdrawn"    // the state of RULES.md when withdrawals were last told
	keyStake       = "stake:"       // by question: the session asked it, awaited it or was denied by it
	keyVerdict     = "verdict:"     // by question: the stamp of the verdict that the context was given
	keyTurnedOff   = "turned-off"   // settings without stet were blocked, and the person has not been told
	keyCompactMark = "compact-mark" // see event.compactedSince
)

// wording names an entry as it now reads.
func wording(e canon.Entry) string { return e.ID + "." + e.Revision() }

func ruleKey(rule canon.Entry) string { return keyRule + wording(rule) }

func noteKey(note canon.Entry) string { return keyNote + wording(note) }
