package doctor

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/wiring"
)

// checkWiring finds a client that is wired, but not so that it works.
func checkWiring(ctx context.Context, x *exam) {
	root := filepath.Dir(x.store.Dir()) // a worktree may be using the main checkout's
	wired := false
	for _, client := range wiring.Clients() {
		status := client.Inspect(ctx, wiring.Options{Root: root})
		wired = wired || status.Wired
		if !status.Wired && !status.Damaged {
			continue
		}
		for _, p := range status.Problems {
			if command, ok := strings.CutPrefix(p.Fix, "run: "); ok {
				x.add(Problem{Kind: "broken-wiring", Fix: command}, "%s: %s", client.Title, p.Message)
			} else if p.Step {
				x.add(Problem{Kind: "broken-wiring", Fix: status.Command("status")}, "%s; %s", p.Message, p.Fix)
			} else {
				x.add(Problem{Kind: "broken-wiring", Fix: status.Command()}, "%s: %s; before the fix, %s", client.Title, p.Message, p.Fix)
			}
		}
		if i := slices.IndexFunc(status.Warnings, func(w wiring.Problem) bool { return w.Outdated }); i >= 0 {
			first := status.Warnings[i] // wiring again mends the others too
			x.add(Problem{Kind: "outdated-wiring", Fix: strings.TrimPrefix(first.Fix, "run: ")}, "%s: %s", client.Title, first.Message)
		}
	}
	if wired { // Inspect has already tried the programs that the client runs
		return
	}
	_, problems := wiring.Companions(ctx)
	for _, p := range problems {
		x.add(Problem{Kind: "broken-install", Fix: "stet version"}, "%s; %s", p.Message, p.Fix)
	}
}
