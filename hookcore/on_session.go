package hookcore

import (
	"strings"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/client"
	"stet/internal/git"
	"stet/internal/notify/terminal"
	"stet/internal/plain"
	"stet/internal/rulebook"
	"stet/internal/session"
)

// onStart briefs a context that is new, resumed or just compacted.
func (h *handler) onStart() {
	home, main := h.work.home(), h.ev.Kind == client.SessionStart
	if main && h.ev.Start != client.Resumed {
		for _, p := range h.work.allProjects() {
			p.state.Forget(h.ev.Start == client.Compacted)
		}
	}
	if home == nil || rulebook.IsVisit(home.Store) {
		h.tellLeftOut()
	}
	if home == nil {
		return
	}
	if h.out.reachesAgent() {
		h.brief(home)
	}
	if !main {
		return
	}
	if h.ev.Start == client.Forked || h.ev.Start == client.Resumed && !home.state.Exists() {
		h.delivery.inherit(home)
	}
	if h.ev.Start != client.Compacted {
		h.endWaiter()
	}
	h.out.onceSent(func() { session.Sweep(home.StateDir()) })
}

// tellLeftOut tells the person of a project that a sparse checkout has no files of.
func (h *handler) tellLeftOut() {
	if top := git.Top(h.ev.Cwd); top != "" && h.ev.Agent == "" {
		if err := canon.Unstarted(top).CheckedOut(); err != nil {
			h.out.tellPerson(plain.Line(err.Error()))
		}
	}
}

func (h *handler) brief(p *project) {
	h.delivery.brief(p)
	h.verdicts.send(p)
	h.delivery.sendQuotes(p, nil)
	listClaims(h.out, "stet: open questions; claimed paths cannot be written yet", p.openQuestions())
	for _, other := range h.work.roots() {
		if other.state != p.state {
			where := " in " + plain.Line(other.Root())
			h.delivery.syncRules(other, "stet: rules to follow"+where+":", canon.Filter{Unscoped: true})
			listClaims(h.out, "stet: open questions"+where+"; claimed paths cannot be written yet", other.openQuestions())
		}
	}
}

// onPrompt brings the context up to date before the model answers.
func (h *handler) onPrompt() {
	p := h.work.home()
	if p == nil {
		return
	}
	p.state.EndBatch()
	if h.out.reachesAgent() && h.delivery.needsBrief(p) {
		h.brief(p)
	}
	h.catchUp()
	if h.out.reachesAgent() {
		h.delivery.sendQuotes(p, nil)
	}
	h.watcher.finish()
	if h.ev.Typed != "" && h.out.reachesAgent() {
		files := h.work.nearest(mentioned(h.ev.Typed, h.ev.Cwd))
		h.delivery.forReading(files)
		h.delivery.sendQuotesAndNotes(files)
	}
	h.passNotices(p) // of a form that was answered late
	h.logPrompt(p)
	h.endWaiter()
}

// onCompact marks the context as empty. It sends nothing: text sent now would
// be summarised away.
func (h *handler) onCompact() {
	for _, p := range h.work.allProjects() {
		p.state.Forget(true)
	}
}

// noticeCompaction catches up with a compaction that had no event.
func (h *handler) noticeCompaction() {
	if h.ev.CompactedSince == nil {
		return
	}
	home := h.work.home()
	if home == nil {
		return
	}
	compacted, mark := h.ev.CompactedSince(home.state.CompactMark)
	if compacted {
		h.onCompact()
	}
	if mark != home.state.CompactMark {
		for _, p := range h.work.allProjects() {
			p.state.CompactMark = mark
		}
	}
}

// onStop tells the person of escaped writes, churn and waiting questions. The agent
// is told only of violations and missed steps, since any word to it forces another turn.
func (h *handler) onStop() {
	p := h.work.home()
	if p == nil {
		return
	}
	p.state.EndBatch()
	h.delivery.verifyLoaded(p)
	h.rememberPrompts(h.ev.Scheduled)
	h.watcher.finish()
	h.steps().atStop()
	for _, p := range h.work.allProjects() {
		h.tellChurn(p)
	}
	before := len(h.out.notices)
	p.tellWaiting()
	if waiting := h.out.notices[before:]; len(waiting) > 0 {
		h.notifyTerminal(strings.TrimPrefix(waiting[0], "stet: "))
	}
	p.tellNewNotes()
}

// tellNewNotes names, once, the notes that agents have left since a turn last ended.
func (p *project) tellNewNotes() {
	if p.ev.Agent != "" {
		return
	}
	ids := session.TakeNewNotes(p.StateDir())
	if len(ids) == 0 {
		return
	}
	notes, _ := p.Select(canon.Note, canon.Filter{Refs: ids}) // a delivery reports a damaged file
	switch review := "; to review notes, run: stet"; len(notes.Entries) {
	case 0:
	case 1:
		p.out.tellPerson("an agent left a note, “" + agenttext.Inert(plain.Clip(notes.Entries[0].Text, 120)) + "”" + review)
	default:
		p.out.tellPerson("agents left " + plain.Count(len(notes.Entries), "new note") + review)
	}
}

// notifyTerminal has the terminal call the person, if they sit at one and have no desktop here.
func (h *handler) notifyTerminal(text string) {
	if h.ev.Attended && h.out.terminal == "" {
		h.out.terminal = terminal.Notification(text)
	}
}
