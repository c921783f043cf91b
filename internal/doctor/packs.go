package doctor

import (
	"context"

	"stet/internal/agenttext"
	"stet/internal/pack"
	"stet/internal/plain"
	"stet/internal/rulebook"
)

// checkPacks finds the packs that are not as stet left them, and rules that are
// turned off but no longer exist. It fetches nothing.
func checkPacks(_ context.Context, x *exam) {
	packs, err := pack.List(x.store)
	if err != nil {
		x.add(Problem{Kind: "pack", Fix: "rm " + plain.ShellWord(rulebook.PacksDir(x.store))}, "%v", err)
	}
	for _, p := range packs {
		if p.Problem != "" {
			x.add(Problem{Kind: "pack", Fix: p.Fix}, "pack %s %s", agenttext.Inert(p.Name), agenttext.Inert(p.Problem))
		}
	}
	for _, off := range x.project.RulesOff() {
		if off.Text == "" {
			x.add(Problem{Kind: "off-and-gone", ID: off.ID, Fix: "stet rule on " + plain.ShellWord(off.Ref)},
				"rule %s is off, but its source no longer has it; if it came back under another id, it applies", agenttext.Inert(off.Ref))
		}
	}
}
