package hookcore

import (
	"slices"

	"stet/canon"
	"stet/internal/client"
	"stet/internal/plain"
	"stet/internal/session"
	"stet/internal/shell"
)

// onPreTool gates the paths that a call would write, keeps from the agent what
// is a person's to do, and sends the rules and notes of every file that it touches.
func (t *turn) onPreTool() {
	t.call.readCommand()
	t.call.findTargets()
	claimed := slices.ContainsFunc(t.call.targets, t.gate.denies)
	t.progress.gated.Store(!claimed)
	if !claimed && !t.gate.protects() && !t.guard.denies() && !t.steps().refuses() && !t.refuseGuess() && !t.recallAnswers() {
		t.followRules()
	}
	t.guard.rememberAsk()
	if !t.out.deny {
		t.prepare()
	}
	// The person's dialog is no place for news, and a wait brings its own.
	if len(t.work.projects) > 0 && (t.out.deny || t.out.ask == "" && !asks(t.ev)) {
		t.catchUp()
	}
}

func (t *turn) refuseGuess() bool {
	if !t.ev.Guessed || t.work.home() == nil {
		return false
	}
	t.out.deny = true
	t.out.add("stet: nothing was written: there is no file " + plain.Clip(plain.Line(t.call.Writes[0].Path), 200) + ". Repeat the call with the file's absolute path.")
	return true
}

// followRules applies the rules of a call's commands and of its files.
func (t *turn) followRules() {
	commands := t.call.started()
	if t.checks.forbid(commands) {
		return
	}
	t.enforceAndDeliver()
	for _, s := range commands {
		if t.delivery.forCommands(s); t.out.heard() {
			t.delivery.sendCommandNotes(s)
		}
	}
}

// enforceAndDeliver makes one refusal of all that is wrong with a write or unread.
func (t *turn) enforceAndDeliver() {
	writes, reads := t.call.writtenFiles(), t.call.readFiles()
	for _, p := range t.work.projects {
		t.delivery.verifyLoaded(p)
	}
	for _, f := range t.call.byProject(writes) {
		rules := t.delivery.rulesForWriting(f.file)
		quoted := t.checks.enforce(f.project, rules)
		t.delivery.forWriting(t.call, f, slices.DeleteFunc(rules, func(rule canon.Entry) bool { return quoted[rule.ID] }))
	}
	if t.out.heard() {
		t.delivery.forReading(reads)
		t.delivery.sendQuotesAndNotes(slices.Concat(writes, reads))
	}
	if t.out.deny {
		t.verdicts.send(writes[0].project) // no event follows a denial
	}
}

// prepare leaves what the events after a call need to know of it.
func (t *turn) prepare() {
	if t.ev.Command != "" { // afterwards, the directory that it started in is not known
		t.logWrites(t.call.filesOf(func(w shell.Write) bool {
			// A program's output, such as a log, is not a revision.
			return w.Text != nil || w.Kind == shell.Rewrite || w.Kind != shell.Remove && w.Program != "" && w.Program != "tee"
		}))
	}
	t.watcher.start()
	t.steps().begin()
	t.leaveCaller()
	t.rememberPrompts(t.call.promptsGiven())
	if t.ev.OwnTool == "ask" || t.ev.OwnTool == "await" { // the call may wait, and then no Stop comes
		t.ring("a question waits for you")
	}
	if t.ev.OwnTool == "" || t.ev.CallID == "" {
		return
	}
	if p := t.work.home(); p != nil && p.Root() != t.ev.LaunchDir {
		t.out.onceSent(func() { _ = session.LeaveCaller(p.StateDir(), t.ev.CallID, p.Root()) })
	}
}

// onPostTool logs what a call wrote and showed, and tells of any claimed or checked file that it changed.
func (t *turn) onPostTool() {
	if t.ev.Kind == client.PostTool {
		t.logWrites(t.call.writtenFiles())
	}
	if t.ev.Command != "" || t.call.Opaque {
		t.watcher.finish()
		t.steps().endRuns()
	}
	if len(t.call.Writes) == 0 {
		if p := t.work.home(); p != nil {
			t.rememberPrompts(t.ev.Scheduled)
			t.guard.reportHiddenAction(p)
			t.trackStruggle(p)
		}
	}
	t.guard.reportAllowed()
	t.keepAnswers()
	t.delivery.shown(t.call)
	t.delivery.opened(t.call)
	if asks(t.ev) {
		for _, p := range t.work.onePerJournal() {
			t.verdicts.noteAsked(p)
			p.noteProposed()
			t.passNotices(p)
			p.tellRelays("call")
		}
	} else if t.ev.OwnTool == "rules" { // it also gives the verdicts that nobody has heard
		for _, p := range t.work.onePerJournal() {
			t.verdicts.noteShown(p, nil)
		}
	}
	if t.out.heard() && (t.ev.Late || t.ev.Unannounced) {
		t.deliverLate()
	}
	if t.ev.Command != "" && t.out.heard() {
		if p := t.work.home(); p != nil {
			t.delivery.sendErrorNotes(p)
		}
	}
	t.catchUp()
}

// deliverLate sends with a call's result what could not be sent before it.
func (t *turn) deliverLate() {
	if p := t.work.home(); p != nil && t.delivery.needsBrief(p) {
		t.brief(p)
	}
	t.call.readCommand()
	if t.ev.Kind == client.PostTool {
		t.delivery.afterWriting(t.call.filesOf(func(w shell.Write) bool { return t.call.words(w) && t.call.isLarge(w) }))
	}
	files := slices.Concat(t.call.writtenFiles(), t.call.readFiles())
	t.delivery.forReading(files)
	t.delivery.sendQuotesAndNotes(files)
	for _, s := range t.call.started() {
		t.delivery.sendCommandNotes(s)
	}
}

// onBatchEnd notes that the model now has everything sent during its batch of calls.
func (t *turn) onBatchEnd() {
	t.watcher.finish() // for calls that ended with no event of their own
	for _, p := range t.work.everywhere() {
		t.delivery.verifyLoaded(p)
		p.state.EndBatch()
		p.state.BatchesEnd, p.state.Repeats = true, 0
	}
	t.catchUp()
}
