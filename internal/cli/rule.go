package cli

import (
	"github.com/spf13/pflag"

	"stet/canon"
)

var ruleCommand = command{
	name:     "rule",
	summary:  "make, edit or remove a rule",
	personal: true,
	help: `Usage: stet rule TEXT [--globs GLOB] [--tag TAG]
       stet rule edit N [TEXT] [--globs GLOB] [--tag TAG]
       stet rule remove N

Make a rule, which reaches an agent before it writes a matching file. The
first line is the rule and any others explain it. N is a rule's number or id.
An edit changes only what you give; --globs '' or --tag '' clears that part.

    --globs GLOB  the files it governs, from the project's root (default: all);
                  repeat the flag or use commas; !GLOB excludes
    --tag TAG     a word to find it by; repeat the flag or use commas

    $ stet rule "Buttons start with a verb" --globs 'web/**' --tag copy
`,
	setup: func(flags *pflag.FlagSet) runFunc {
		cmd := newEntryCommand(canon.Rule, flags)
		flags.StringArrayVar(&cmd.tags, "tag", nil, "")
		return cmd.run
	},
}
