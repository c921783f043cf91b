package e2e

import (
	"os"
	"strings"
	"testing"

	"stet/internal/agenttext"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == askArg {
		os.Exit(askMain(os.Args[2]))
	}
	os.Exit(Main(m))
}

const (
	taxFile   = "billing/tax.go"
	taxSource = "package billing\n\nconst rate = 19\n"

	centsNote  = "Prices in this package are in cents, never euros"
	roundRule  = "Round money half to even in every billing file"
	globalRule = "Write British spelling in all prose"
)

// brief is the first line of what opens every context.
var brief, _, _ = strings.Cut(agenttext.Brief, "\n")

// newShop returns a repository with a note and a rule on billing/ and one rule
// for all files, wired by "stet claude" with flags.
func newShop(t *testing.T, flags ...string) *Repo {
	t.Helper()
	t.Parallel()
	r := NewRepo(t, map[string]string{taxFile: taxSource, "web/src/app.js": "start()\n"})
	r.Stet(append([]string{"claude"}, flags...)...)
	r.Stet("note", centsNote, "--globs", "billing/**")
	r.Stet("rule", roundRule, "--globs", "billing/**")
	r.Stet("rule", globalRule)
	// Claude Code loads AGENTS.md itself, which would hide a hook that said nothing.
	r.Stet("sync", "--remove")
	return r
}
