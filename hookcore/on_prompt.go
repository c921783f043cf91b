package hookcore

// onPrompt brings the context up to date before the model answers.
func (t *turn) onPrompt() {
	p := t.home()
	if p == nil {
		return
	}
	p.told.Land()
	switch {
	case !t.heard():
	case t.needsBrief(p):
		t.brief(p)
	default:
		t.sendChanges(p)
		t.sendVerdicts(p)
	}
	t.reportEscapes()
	if t.typed != "" {
		t.deliver(nil, t.nearest(mentioned(t.typed, t.cwd)))
	}
	t.logPrompt(p)
}
