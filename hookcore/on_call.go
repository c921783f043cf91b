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
func (h *handler) onPreTool() {
	h.call.readCommand()
	h.call.findTargets()
	claimed := slices.ContainsFunc(h.call.targets, h.gate.denies)
	h.progress.gated.Store(!claimed)
	// Each of these writes its refusal into the reply, and the first to refuse ends the chain.
	refused := claimed || h.gate.deniesProtected() || h.guard.denies() || h.steps().refuses() || h.refuseGuess() || h.recallAnswers()
	if !refused {
		h.followRules()
	}
	h.guard.rememberAsk()
	if !h.out.deny {
		h.prepare()
	}
	// The person's dialog is no place for news, and a wait brings its own.
	if len(h.work.projects) > 0 && (h.out.deny || h.out.ask == "" && !asks(h.ev)) {
		h.catchUp()
	}
}

// refuseGuess denies an edit of a file that does not exist under the given name,
// for which the client would guess another. It reports whether it denied.
func (h *handler) refuseGuess() bool {
	if !h.ev.Guessed || h.work.home() == nil {
		return false
	}
	h.out.deny = true
	h.out.add("stet: nothing was written: there is no file " + plain.Clip(plain.Line(h.call.Writes[0].Path), 200) + ". Repeat the call with the file's absolute path.")
	return true
}

// followRules applies the rules of a call's commands and of its files.
func (h *handler) followRules() {
	commands := h.call.commandsByProject()
	if h.checks.deniesCommand(commands) {
		return
	}
	h.enforceAndDeliver()
	for _, s := range commands {
		h.delivery.forCommands(s)
		if h.out.reachesAgent() {
			h.delivery.sendCommandNotes(s)
		}
	}
}

// enforceAndDeliver runs the checks and sends the rules, so that one refusal gives
// both the rules that a write breaks and those that the agent has not read.
func (h *handler) enforceAndDeliver() {
	writes, reads := h.call.writtenFiles(), h.call.readFiles()
	for _, p := range h.work.projects {
		h.delivery.verifyLoaded(p)
	}
	for _, f := range h.call.byProject(writes) {
		rules := h.delivery.rulesForWriting(f.file)
		quoted := h.checks.enforce(f.project, rules)
		h.delivery.forWriting(h.call, f, slices.DeleteFunc(rules, func(rule canon.Entry) bool { return quoted[rule.ID] }))
	}
	if h.out.reachesAgent() {
		h.delivery.forReading(reads)
		h.delivery.sendQuotesAndNotes(slices.Concat(writes, reads))
	}
	if h.out.deny {
		h.verdicts.send(writes[0].project) // no event follows a denial
	}
}

// prepare records what the events after a call will need to know about it.
func (h *handler) prepare() {
	if h.ev.Command != "" { // afterwards, the directory that it started in is not known
		h.logWrites(h.call.filesOf(func(w shell.Write) bool {
			// A program's output, such as a log, is not a revision.
			return w.Text != nil || w.Kind == shell.Rewrite || w.Kind != shell.Remove && w.Program != "" && w.Program != "tee"
		}))
	}
	h.watcher.start()
	h.steps().begin()
	h.leaveCaller()
	h.rememberPrompts(h.call.promptsGiven())
	if h.ev.OwnTool == "ask" || h.ev.OwnTool == "await" { // the call may wait, and then no Stop comes
		h.notifyTerminal("a question waits for you")
	}
	if h.ev.OwnTool == "" || h.ev.CallID == "" {
		return
	}
	if p := h.work.home(); p != nil && p.Root() != h.ev.LaunchDir {
		h.out.onceSent(func() { _ = session.LeaveCaller(p.StateDir(), h.ev.CallID, p.Root()) })
	}
}

// onPostTool logs what a call wrote and showed, and tells of any claimed or checked file that it changed.
func (h *handler) onPostTool() {
	if h.ev.Kind == client.PostTool {
		h.logWrites(h.call.writtenFiles())
	}
	if h.ev.Command != "" || h.call.Opaque {
		h.watcher.finish()
		h.steps().endRuns()
	}
	if len(h.call.Writes) == 0 {
		if p := h.work.home(); p != nil {
			h.rememberPrompts(h.ev.Scheduled)
			h.guard.reportHiddenAction(p)
			h.remindToLeaveNote(p)
		}
	}
	h.guard.reportAllowed()
	h.recordAnswers()
	h.delivery.shown(h.call)
	h.delivery.opened(h.call)
	if asks(h.ev) {
		for _, p := range h.work.onePerJournal() {
			h.verdicts.recordAsked(p)
			p.recordProposed()
			h.passNotices(p)
			p.tellRelays("call")
		}
	} else if h.ev.OwnTool == "rules" { // it also gives the verdicts that nobody has heard
		for _, p := range h.work.onePerJournal() {
			h.verdicts.recordShown(p, nil)
		}
	}
	if h.out.reachesAgent() && (h.ev.Late || h.ev.Unannounced) {
		h.deliverLate()
	}
	if h.ev.Command != "" && h.out.reachesAgent() {
		if p := h.work.home(); p != nil {
			h.delivery.sendErrorNotes(p)
		}
	}
	h.catchUp()
}

// deliverLate sends with a call's result what could not be sent before it.
func (h *handler) deliverLate() {
	if p := h.work.home(); p != nil && h.delivery.needsBrief(p) {
		h.brief(p)
	}
	h.call.readCommand()
	if h.ev.Kind == client.PostTool {
		h.delivery.afterWriting(h.call.filesOf(func(w shell.Write) bool { return h.call.isAuthored(w) && h.call.isLarge(w) }))
	}
	files := slices.Concat(h.call.writtenFiles(), h.call.readFiles())
	h.delivery.forReading(files)
	h.delivery.sendQuotesAndNotes(files)
	for _, s := range h.call.commandsByProject() {
		h.delivery.sendCommandNotes(s)
	}
}

// onBatchEnd notes that the model now has everything sent during its batch of calls.
func (h *handler) onBatchEnd() {
	h.watcher.finish() // for calls that ended with no event of their own
	for _, p := range h.work.allProjects() {
		h.delivery.verifyLoaded(p)
		p.state.EndBatch()
		p.state.BatchesEnd, p.state.Repeats = true, 0
	}
	h.catchUp()
}
