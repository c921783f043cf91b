package cli

import (
	"slices"
	"testing"

	"stet/internal/client"
)

// Whatever is typed, it names one item, the first word, and has only the command's own flags.
func FuzzAnswerLine(f *testing.F) {
	for _, line := range []string{"+k7mq B: it's short --no-rule", "cart --because", `cart "" ""`, "cart --rule 'a b' --pin", "cart too strict"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		for _, cmd := range []command{acceptCommand, rejectCommand, decideCommand} {
			flags, _ := cmd.declare()
			args, _ := typedLine{flags, func(string) bool { return false }, func(string, ...any) {}}.answerArgs(line)
			end := slices.Index(args, "--")
			if id, _ := client.NextWord(line); end >= 0 && args[end+1] != id {
				t.Errorf("%s %q gave %q", cmd.name, line, args)
			}
			for _, arg := range args[:max(0, end)] {
				if name, _ := flagName(arg); flags.Lookup(name) == nil {
					t.Errorf("%s %q gave %q", cmd.name, line, args)
				}
			}
		}
	})
}
