package hookcore

// onPostTool logs what a call wrote, and tells of any claimed file that it changed.
func (t *turn) onPostTool() {
	if t.kind == postTool {
		var written []string
		for _, w := range t.does.Writes {
			written = append(written, w.Path)
		}
		t.logWrites(t.nearest(written))
	}
	if t.command != "" || t.does.Opaque {
		t.reportEscapes()
	}
	if len(t.does.Writes) == 0 {
		if p := t.home(); p != nil {
			t.rememberScheduled(p)
			t.reportHiddenDeed(p)
			t.trackStruggle(p)
		}
	}
	t.reportAllowed()
	t.deliverLate()
}

// onBatchEnd notes that the model now has everything sent during its batch of calls.
func (t *turn) onBatchEnd() {
	t.reportEscapes() // of calls that ended with no event of their own
	for _, p := range t.everywhere() {
		if p.told.Land(); p.told.Kept(keyBatched) == "" || p.told.Kept(keyRepeats) != "" {
			p.told.KeepForSession(keyBatched, "1")
			p.told.KeepForSession(keyRepeats, "")
		}
	}
}
