package ops

import "stet/internal/session"

// A ChurnedFile is a file that was revised again and again.
type ChurnedFile struct {
	Path         string   `json:"path"`
	Count        int      `json:"count"`
	Instructions []string `json:"instructions"`
	Glob         string   `json:"glob"` // for a rule about it
}

// Churn returns the files written under at least threshold typed instructions
// in the last day's sessions, most first.
func (p *Project) Churn(threshold int) []ChurnedFile {
	files := []ChurnedFile{}
	if p.store == nil {
		p.warnNoProject()
		return files
	}
	for _, c := range session.AllChurn(p.store.StateDir(), threshold) {
		files = append(files, ChurnedFile{c.Path, len(c.Instructions), c.Instructions, c.Scope()})
	}
	return files
}
