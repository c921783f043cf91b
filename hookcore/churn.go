package hookcore

import (
	"slices"
	"strings"

	"stet/internal/plain"
	"stet/internal/secret"
	"stet/internal/session"
)

// logPrompt records a prompt for churn, with its words if a person typed them.
func (t *turn) logPrompt(p *project) {
	text := plain.Clip(plain.Line(plain.Clip(secret.Mask(t.ev.Typed), 1000)), 160)
	if p.state.Scheduled[scheduledKey(t.ev.Prompt)] {
		text = ""
	}
	for _, p := range t.work.everywhere() {
		t.out.onceSent(func() { _ = session.LogPrompt(p.StateDir(), t.ev.Session, t.ev.PromptID, text) })
	}
}

func scheduledKey(prompt string) string {
	return session.Digest(strings.TrimSpace(prompt))
}

// rememberScheduled notes the prompts that the agent has set for later, which arrive looking typed.
func (t *turn) rememberScheduled(p *project) {
	for _, prompt := range t.ev.Scheduled {
		p.state.Scheduled[scheduledKey(prompt)] = true
	}
}

func (t *turn) logWrites(files []file) {
	for _, f := range files {
		if name := f.names[0]; !strings.HasSuffix(name, "/") && !strings.HasPrefix(name, ".stet/") {
			f.project.markEdited()
			t.out.onceSent(func() { _ = session.LogWrite(f.project.StateDir(), t.ev.Session, t.ev.PromptID, name) })
		}
	}
}

// tellChurn tells the person, once a file, that they keep correcting it.
func (t *turn) tellChurn(p *project) {
	files := slices.DeleteFunc(session.SessionChurn(p.StateDir(), t.ev.Session, session.ChurnThreshold),
		func(c session.Churn) bool { return p.state.Churned[c.Path] })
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
		p.state.Churned[c.Path] = true
		others = append(others, plain.Line(c.Path))
	}
	if len(others) > 1 {
		text += "\nLikewise " + plain.Clip(strings.Join(others[1:], ", "), 200) + "; see: stet churn"
	}
	t.out.notices = append(t.out.notices, text)
}
