package hookcore

// onCompact marks the context as empty. It sends nothing: text sent now would
// be summarised away.
func (t *turn) onCompact() {
	for _, p := range t.everywhere() {
		p.told.Forget(true)
	}
}
