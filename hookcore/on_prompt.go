package hookcore

import (
	"stet/internal/journal"
	"stet/internal/plain"
)

// onPrompt brings the context up to date before the model answers.
func (t *turn) onPrompt() {
	p := t.home()
	if p == nil {
		return
	}
	p.told.Land()
	if p.told.Get(keyBriefed) == "" && p.told.Former(keyBriefed) != "" { // compacted, and not briefed since
		t.brief(p)
	} else {
		t.sendChanges(p)
		t.sendVerdicts(p)
	}
	t.onCommit = append(t.onCommit, func() {
		_ = journal.LogPrompt(p.StateDir(), t.session, t.promptID, plain.Clip(plain.Line(plain.Clip(t.prompt, 1000)), 160))
	})
}
