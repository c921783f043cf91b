package cli

import (
	"github.com/spf13/pflag"

	"stet/canon"
)

var noteCommand = command{
	name:    "note",
	summary: "record, edit or remove a fact about some files",
	help: `Usage: stet note TEXT --globs GLOB
       stet note edit N [TEXT] [--globs GLOB]
       stet note remove N

Record a fact for the next agent that opens a matching file. N is a note's
number or id.

    --globs GLOB  the files it is about, from the project's root; repeat the
                  flag or use commas; !GLOB excludes

    $ stet note "prices are in cents" --globs 'billing/**'
`,
	setup: func(flags *pflag.FlagSet) runFunc { return newEntryCommand(canon.Note, flags).run },
}
