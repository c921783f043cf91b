package hookcore

import (
	"stet/internal/plain"
)

// onStop tells the person of escaped writes, churn and waiting questions. The agent
// is told only of violations, since any word to it forces another turn.
func (t *turn) onStop() {
	p := t.home()
	if p == nil {
		return
	}
	p.told.Land()
	t.rememberScheduled(p)
	t.reportEscapes()
	for _, p := range t.everywhere() {
		t.tellChurn(p)
	}
	claims, _, _ := p.Claims()
	for _, c := range claims {
		t.notify(p, `"`+plain.Clip(c.Question, 120)+`" waits for your verdict; to give it, run: stet`)
	}
	if n := len(p.Proposed()); n > 0 {
		t.notify(p, "you have "+plain.Count(n, "proposed rule")+" to accept or reject; run: stet")
	}
}
