package hookcore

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
	t.reportEscapes()
	if !t.automatic {
		t.deliver(nil, t.nearest(mentioned(t.prompt, t.cwd)))
	}
	t.logPrompt(p)
}
