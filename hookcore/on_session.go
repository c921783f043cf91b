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
func (t *turn) onStart() {
	home, main := t.work.home(), t.ev.Kind == client.SessionStart
	if main && t.ev.Start != client.Resumed {
		for _, p := range t.work.everywhere() {
			p.state.Forget(t.ev.Start == client.Compacted)
		}
	}
	if home == nil || rulebook.IsVisit(home.Store) {
		t.tellLeftOut()
	}
	if home == nil {
		return
	}
	if t.out.heard() {
		t.brief(home)
	}
	if !main {
		return
	}
	if t.ev.Start == client.Forked || t.ev.Start == client.Resumed && !home.state.Exists() {
		t.delivery.inherit(home)
	}
	if t.ev.Start != client.Compacted {
		t.endWaiter()
	}
	t.out.onceSent(func() { session.Sweep(home.StateDir()) })
}

// tellLeftOut tells the person of a project that a sparse checkout has no files of.
func (t *turn) tellLeftOut() {
	if top := git.Top(t.ev.Cwd); top != "" && t.ev.Agent == "" {
		if err := canon.Unstarted(top).CheckedOut(); err != nil {
			t.out.tell(plain.Line(err.Error()))
		}
	}
}

func (t *turn) brief(p *project) {
	t.delivery.brief(p)
	t.verdicts.send(p)
	t.delivery.sendQuotes(p, nil)
	listClaims(t.out, "stet: open questions; claimed paths cannot be written yet", p.openQuestions())
	for _, other := range t.work.roots() {
		if other.state != p.state {
			where := " in " + plain.Line(other.Root())
			t.delivery.sendStanding(other, "stet: rules to follow"+where+":", canon.Filter{Unscoped: true})
			listClaims(t.out, "stet: open questions"+where+"; claimed paths cannot be written yet", other.openQuestions())
		}
	}
}

// onPrompt brings the context up to date before the model answers.
func (t *turn) onPrompt() {
	p := t.work.home()
	if p == nil {
		return
	}
	p.state.EndBatch()
	if t.out.heard() && t.delivery.needsBrief(p) {
		t.brief(p)
	}
	t.catchUp()
	if t.out.heard() {
		t.delivery.sendQuotes(p, nil)
	}
	t.watcher.finish()
	if t.ev.Typed != "" && t.out.heard() {
		files := t.work.nearest(mentioned(t.ev.Typed, t.ev.Cwd))
		t.delivery.forReading(files)
		t.delivery.sendQuotesAndNotes(files)
	}
	t.passNotices(p) // of a form that was answered late
	t.logPrompt(p)
	t.endWaiter()
}

// onCompact marks the context as empty. It sends nothing: text sent now would
// be summarised away.
func (t *turn) onCompact() {
	for _, p := range t.work.everywhere() {
		p.state.Forget(true)
	}
}

// noticeCompaction catches up with a compaction that had no event.
func (t *turn) noticeCompaction() {
	if t.ev.CompactedSince == nil {
		return
	}
	home := t.work.home()
	if home == nil {
		return
	}
	compacted, mark := t.ev.CompactedSince(home.state.CompactMark)
	if compacted {
		t.onCompact()
	}
	if mark != home.state.CompactMark {
		for _, p := range t.work.everywhere() {
			p.state.CompactMark = mark
		}
	}
}

// onStop tells the person of escaped writes, churn and waiting questions. The agent
// is told only of violations and missed steps, since any word to it forces another turn.
func (t *turn) onStop() {
	p := t.work.home()
	if p == nil {
		return
	}
	p.state.EndBatch()
	t.delivery.verifyLoaded(p)
	t.rememberPrompts(t.ev.Scheduled)
	t.watcher.finish()
	t.steps().atStop()
	for _, p := range t.work.everywhere() {
		t.tellChurn(p)
	}
	before := len(t.out.notices)
	p.tellWaiting()
	if waiting := t.out.notices[before:]; len(waiting) > 0 {
		t.ring(strings.TrimPrefix(waiting[0], "stet: "))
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
		p.out.tell("an agent left a note, “" + agenttext.Inert(plain.Clip(notes.Entries[0].Text, 120)) + "”" + review)
	default:
		p.out.tell("agents left " + plain.Count(len(notes.Entries), "new note") + review)
	}
}

// ring has the terminal call the person, if they sit at one and have no desktop here.
func (t *turn) ring(text string) {
	if t.ev.Attended && t.out.terminal == "" {
		t.out.terminal = terminal.Notification(text)
	}
}
