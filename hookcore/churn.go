package hookcore

import (
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/plain"
	"stet/internal/quotes"
	"stet/internal/secret"
	"stet/internal/session"
)

// logPrompt records a prompt for churn and for quotes, with its words if a person typed them.
func (h *handler) logPrompt(home *project) {
	typed := h.ev.Typed
	if quotes.AgentWrote(home.StateDir(), h.ev.Prompt) {
		typed = ""
	}
	start := plain.Clip(plain.Line(secret.Mask(plain.Clip(typed, 4000))), 160)
	for _, p := range h.work.onePerJournal() {
		h.out.onceSent(func() {
			_ = session.LogPrompt(p.StateDir(), h.ev.Session, h.ev.PromptID, start)
			if h.ev.Agent == "" {
				_ = quotes.LogPrompt(p.StateDir(), h.ev.Session, typed)
			}
		})
	}
}

// wasProposed reports whether this session has proposed a rule for a file, or for what was said of it.
func (p *project) wasProposed(c session.Churn) bool {
	for id := range p.state.Questions {
		it, _, err := p.Item(id)
		if err != nil || it.Proposal == nil {
			continue
		}
		quoted := slices.ContainsFunc(it.Proposal.Evidence, func(e canon.Evidence) bool {
			return slices.ContainsFunc(c.Instructions, func(words string) bool { return strings.Contains(words, plain.Line(e.Quote)) })
		})
		if covers, _ := p.Covers(it.Scope(), []string{c.Path}); quoted || covers && len(it.Scope()) > 0 {
			return true
		}
	}
	return false
}

func (h *handler) logWrites(files []file) {
	for _, f := range files {
		if name := f.names[0]; !strings.HasSuffix(name, "/") && !strings.HasPrefix(name, ".stet/") {
			f.project.markEdited()
			h.out.onceSent(func() { _ = session.LogWrite(f.project.StateDir(), h.ev.Session, h.ev.PromptID, name) })
		}
	}
}

// tellChurn tells the person, once a file, that they keep correcting it.
func (h *handler) tellChurn(p *project) {
	files := slices.DeleteFunc(session.ChurnOf(p.StateDir(), h.ev.Session, session.ChurnThreshold),
		func(c session.Churn) bool { return p.state.ChurnReported[c.Path] || p.wasProposed(c) })
	if len(files) == 0 {
		return
	}
	first := files[0]
	text := "stet: " + plain.Clip(plain.Line(first.Path), 200) + " was revised under " + plain.Count(len(first.Instructions), "separate instruction") + ":"
	for _, words := range first.Instructions[max(0, len(first.Instructions)-5):] {
		text += "\n  “" + plain.Line(words) + "”"
	}
	text += "\nIf they share a preference, say it once: stet rule \"…\" --globs " + plain.ShellWord(plain.Clip(plain.Line(first.Scope()), 200))
	var others []string
	for _, c := range files {
		p.state.ChurnReported[c.Path] = true
		others = append(others, plain.Line(c.Path))
	}
	if len(others) > 1 {
		text += "\nLikewise " + plain.Clip(strings.Join(others[1:], ", "), 200) + "; see: stet churn"
	}
	h.out.notices = append(h.out.notices, text)
}
