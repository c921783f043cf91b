package hookcore

import (
	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/plain"
)

const claimsPerDelivery = 8

// claims returns the open questions, and says which of them cannot gate.
func (t *turn) claims(p *project) []canon.Claim {
	claims, broken, err := p.Claims()
	if err != nil {
		t.notify(p, err.Error()+"; no write is gated until that is fixed")
	}
	for i, b := range broken {
		text := "question " + b.ID + " is damaged (" + b.Error + "), so the paths that it claims are not protected"
		if t.notify(p, text+"; clear it with: stet undo "+plain.ShellWord(b.ID)) && i < 2 {
			t.message.add("stet: " + plain.Clip(text, 300) + ".")
		}
	}
	return claims
}

// gate denies a write to a file that an open question claims, and reports whether it did.
func (t *turn) gate(f file) bool {
	var covering []canon.Claim
	for _, c := range t.claims(f.project) {
		covers, err := f.project.Covers(c.Globs, f.names)
		if err != nil {
			t.notify(f.project, "question "+c.ID+" has a "+err.Error())
		}
		if covers {
			covering = append(covering, c)
		}
	}
	if len(covering) == 0 {
		return false
	}
	t.deny = true
	t.listClaims("stet: "+f.shown()+" was not written: it waits for a person's verdict on", covering)
	t.message.add(agenttext.Meanwhile(covering[0].ID) + " Do not make the change by another route.")
	return true
}

func (t *turn) listClaims(heading string, claims []canon.Claim) {
	var lines []string
	for _, c := range claims[:min(len(claims), claimsPerDelivery)] {
		lines = append(lines, agenttext.Claim(c))
	}
	if rest := len(claims) - t.message.list(heading+":", lines); rest > 0 {
		t.message.add("stet: " + plain.Count(rest, "more open question") + "; see all with: stet status")
	}
}
