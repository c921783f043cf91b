package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestHelpAndDocsCoverTheTable(t *testing.T) {
	docs, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range table() {
		for _, cmd := range s.commands {
			if !regexp.MustCompile(`(?s)^Usage: stet ` + cmd.name + `\b.*\n    \$ .*stet `).MatchString(cmd.help) {
				t.Errorf("the help of %s lacks its usage line or an example", cmd.name)
			}
			if !strings.Contains(string(docs), "`stet "+cmd.name) {
				t.Errorf("docs/commands.md lacks stet %s", cmd.name)
			}
			if cmd.setup == nil {
				continue
			}
			flags := pflag.NewFlagSet(cmd.name, pflag.ContinueOnError)
			cmd.setup(flags)
			flags.VisitAll(func(f *pflag.Flag) {
				if f.DefValue != "true" && !f.Hidden && !strings.Contains(cmd.help, "--"+f.Name) {
					t.Errorf("the help of %s lacks --%s", cmd.name, f.Name)
				}
			})
		}
	}
}
