package hookcore

import (
	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/plain"
	"stet/internal/scope"
	"stet/internal/shell"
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

// A claim is an open question that claims some paths.
type claim struct {
	canon.Claim
	scope  *scope.Scope
	links  []link
	linked bool // links have been looked for
}

// gating returns a project's claims, reading them once.
func (t *turn) gating(p *project) []*claim {
	if p.claimsRead {
		return p.claims
	}
	p.claimsRead = true
	for _, c := range t.claims(p) {
		if len(c.Globs) == 0 {
			continue
		}
		compiled, err := scope.Compile(p.Root(), c.Globs, p.IgnoresCase())
		if err != nil {
			t.notify(p, "question "+c.ID+" has a "+err.Error())
		}
		p.claims = append(p.claims, &claim{Claim: c, scope: compiled})
	}
	return p.claims
}

// gate denies a write to a path that an open question claims, and reports whether it did.
func (t *turn) gate(w target) bool {
	// Git's own data is nobody's design, and dropping a whole worktree changes none.
	if len(w.names) > 0 && scope.Under(w.names[0], ".git") || w.above && w.Kind == shell.Remove && t.callsGit("worktree") {
		return false
	}
	var covering []canon.Claim
	var claimed string
	for _, c := range t.gating(w.project) {
		if name, ok := t.reaches(w, c); ok {
			covering, claimed = append(covering, c.Claim), name
		}
	}
	if len(covering) == 0 {
		return false
	}
	t.deny = true
	if claimed = plain.Clip(plain.Line(claimed), 200); claimed == "" {
		claimed = w.project.Root()
	}
	t.listClaims("stet: "+claimed+" was not written"+t.nothingRan()+": it waits for a person's verdict on", covering)
	t.message.add(agenttext.Meanwhile(covering[0].ID) + " Do not make the change by another route.")
	return true
}

// nothingRan keeps an agent from thinking that the rest of a denied command took effect.
func (t *turn) nothingRan() string {
	if t.command == "" {
		return ""
	}
	return ", and no part of the command ran"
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
