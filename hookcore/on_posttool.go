package hookcore

import "stet/internal/journal"

// onPostTool logs the files that were written, and passes on fresh verdicts.
func (t *turn) onPostTool() {
	for _, path := range t.writes {
		for _, f := range t.locate(path) {
			if f.nearest {
				t.onCommit = append(t.onCommit, func() { _ = journal.LogWrite(f.project.StateDir(), t.session, t.promptID, f.names[0]) })
			}
		}
	}
	if len(t.projects) == 0 {
		t.home()
	}
	if len(t.projects) > 0 {
		t.sendVerdicts(t.projects[0])
	}
}

// onBatchEnd notes that the model now has everything sent during its batch of calls.
func (t *turn) onBatchEnd() {
	for _, p := range t.everywhere() {
		if p.told.Land(); p.told.Kept(keyBatched) == "" || p.told.Kept(keyRepeats) != "" {
			p.told.KeepForSession(keyBatched, "1")
			p.told.KeepForSession(keyRepeats, "")
		}
	}
}
