package cli

import (
	"github.com/spf13/pflag"

	"stet/canon"
)

var ruleCommand = command{
	name:     "rule",
	summary:  "make, edit or remove a rule",
	personal: true,
	fromLine: ruleLineArgs,
	help: `Usage: stet rule TEXT [--globs GLOB] [--tag TAG] [FLAGS]
       stet rule edit N [TEXT] [the same flags]
       stet rule remove N [N | FIRST-LAST]...
       stet rule off REF --because TEXT
       stet rule on REF

    $ stet rule "Buttons start with a verb" --globs 'web/**'
    $ stet rule "Log through the logger" --globs 'src/**' --forbid 'console\.log' --in code
    $ stet rule "Never force-push a branch" --forbid-command 'git push --force|-f'
    $ stet rule "Lint before each commit" --needs 'make lint' --on 'git commit'
    $ stet rule "Regenerate the client, do not edit it" --globs 'gen/**' --protect

Make a rule, which reaches an agent before the write or command that it
governs. The first line is the rule and any others explain it. N is a rule's
number or id.
An edit changes only what you give; an empty value, as in --tag '', clears that part.
Off and on are for a pack's rule or a personal one, as acme:12 or me:3, in this project.

    --globs GLOB  the files it governs, from the project's root (default: all);
                  repeat the flag or use commas; !GLOB excludes
    --tag TAG     a word to find it by; repeat the flag or use commas
    --user        yours, for every repository; such a rule is cited as me:N
    --untie       on an edit: keep an imported rule, whatever its source now says
` + fieldHelp(18),
	setup: func(flags *pflag.FlagSet) runFunc {
		cmd := newEntryCommand(canon.Rule, flags)
		flags.StringArrayVar(&cmd.tags, "tag", nil, "")
		flags.BoolVar(&cmd.user, "user", false, "")
		flags.BoolVar(&cmd.untie, "untie", false, "")
		cmd.fields = fieldFlags(flags)
		return withOffAndOn(flags, cmd.run)
	},
}
