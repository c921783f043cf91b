package cli

import (
	"stet/canon"
)

var ruleCommand = command{
	name:     "rule",
	summary:  "make, edit or remove a rule",
	personal: true,
	fromLine: ruleLineArgs,
	args:     []operand{textOperand},
	about: `Make a rule, which reaches an agent before the write or command that it governs.
The first line is the rule, and any others explain it. If a rule with the same
globs already says the same, that one is shown and none is added.`,
	example: `stet rule "Buttons start with a verb" --globs 'web/**'
stet rule "Log through the logger" --globs 'src/**' --forbid 'console\.log' --in code
stet rule "Never force-push a branch" --forbid-command 'git push --force|-f'
stet rule "Lint before each commit" --needs 'make lint' --on 'git commit'
stet rule "Regenerate the client, do not edit it" --globs 'gen/**' --protect`,
	setup: func(flags *flagSet) runFunc {
		cmd := newEntryCommand(canon.Rule, flags)
		flags.globs(&cmd.globs, "the files that it governs, instead of all; repeat it or use commas")
		bind(flags, &cmd.tags, "tag", tagOperand, "a word to find it by")
		bind(flags, &cmd.user, "user", noValue, "a personal rule, for all your repositories; it is cited as me:N")
		bind(flags, &cmd.untie, "untie", noValue, "with edit: keep an imported rule, whatever its source now says")
		declareOffAndOn(flags)
		cmd.fields = fieldFlags(flags)
		return cmd.inProject(cmd.add)
	},
}
