package hookcore

// onCompact marks the context as empty. It sends nothing: text sent now would
// be summarised away.
func (t *turn) onCompact() {
	for _, p := range t.everywhere() {
		p.told.Forget(true)
	}
}

// noticeCompaction catches up with a compaction that had no event.
func (t *turn) noticeCompaction() {
	if t.compactedSince == nil {
		return
	}
	p := t.home()
	if p == nil {
		return
	}
	mark := p.told.Kept(keyCompactMark)
	compacted, next := t.compactedSince(mark)
	if compacted {
		t.onCompact()
	}
	if next == mark {
		return
	}
	for _, p := range t.everywhere() {
		p.told.Keep(keyCompactMark, next)
	}
}
