package doctor

import (
	"context"
	"os"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/config"
	"stet/internal/ops"
	"stet/internal/plain"
	"stet/internal/profile"
	"stet/internal/rulebook"
	"stet/internal/safefile"
)

// checkPersonal finds what is wrong in the person's own rules and settings. No repair touches those files.
func checkPersonal(_ context.Context, x *exam) {
	if _, err := config.Load(); err != nil {
		fix := editCommand(config.File())
		x.add(Problem{Kind: "personal-settings", Fix: fix}, "your settings are not in force: %s", plain.Line(err.Error()))
	}
	for _, path := range []string{profile.ConfigDir(), rulebook.PersonalFile()} {
		if _, err := os.Stat(path); err != nil && safefile.IsLink(path) {
			x.add(Problem{Kind: "personal-rules", Fix: "ls -l " + plain.ShellWord(path)}, "your personal rules are not in force: %s is a link that leads nowhere", path)
			return
		}
	}
	if !rulebook.HasPersonal() {
		return
	}
	found := Problem{Kind: "personal-rules", Fix: editCommand(rulebook.PersonalFile())}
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
		e.Origin = canon.FromUser
		if broken := ops.BrokenCheck(e); broken != "" {
			x.add(found, "%s: %s", x.title(canon.Rule, e), broken)
		}
	}
}
