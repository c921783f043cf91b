package doctor

import (
	"context"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/ops"
	"stet/internal/plain"
	"stet/internal/rulebook"
)

// checkPersonal finds what is wrong in the person's own rules. No repair touches that file.
func checkPersonal(_ context.Context, x *exam) {
	if !rulebook.HasPersonal() {
		return
	}
	found := Problem{Kind: "personal-rules", Fix: "${EDITOR:-vi} " + plain.ShellWord(rulebook.PersonalFile())}
	var list canon.Listing
	store, err := x.store.Personal()
	if err == nil {
		list, err = store.Entries(canon.Rule)
	}
	if err != nil {
		x.add(found, "your personal rules are not in force: %v", err)
	}
	for _, p := range list.Problems {
		x.add(found, "%s", agenttext.Inert(p.String()))
	}
	for _, e := range list.Entries {
		if e.Origin = canon.FromUser; ops.BrokenCheck(e) != "" {
			x.add(found, "%s: %s", x.title(canon.Rule, e), ops.BrokenCheck(e))
		}
	}
}
