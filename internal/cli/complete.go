package cli

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"stet/internal/plain"
)

// completeCommand is for the completion scripts, and so is not in the table.
func completeCommand() command {
	return command{
		name: "complete",
		args: []operand{{name: "WORD", repeats: true}},
		about: `Print what the last WORD of a command line could be: a candidate, a tab and its
meaning on each line, or ":files". The scripts of stet completion run this.`,
		raw: runComplete, verbatim: true,
	}
}

// A candidate is a word that could be typed next.
type candidate struct{ word, meaning string }

// anyFile leaves the word to the shell.
var anyFile = candidate{word: ":files"}

func runComplete(_ context.Context, c *console, words []string) error {
	if len(words) == 0 {
		words = []string{""}
	}
	before, current, lead := words[:len(words)-1], words[len(words)-1], ""
	// Bash splits --flag=value in three; the other shells want it back whole.
	if flag, value, ok := strings.Cut(current, "="); ok && strings.HasPrefix(flag, "--") {
		before, current, lead = append(before, flag), value, flag+"="
	} else if current == "=" {
		current = ""
	}
	before = slices.DeleteFunc(before, func(word string) bool { return word == "=" })

	// Bash inserts a candidate unquoted, and a cloned repository chose some of them.
	unquoted := regexp.MustCompile(`^[\pL\pN_.+-]+$`)
	seen := map[string]bool{}
	for _, next := range candidates(before, current) {
		if next == anyFile {
			c.printf("%s\n", next.word)
		} else if strings.HasPrefix(next.word, current) && unquoted.MatchString(next.word) && !seen[next.word] {
			seen[next.word] = true
			c.printf("%s\n", strings.TrimSpace(lead+next.word+"\t"+plain.Clip(plain.Line(next.meaning), 70)))
		}
	}
	return nil
}

// A completer offers values for an operand, given the arguments before it and what is typed of it so far.
type completer func(earlier []string, current string) []candidate

// candidates returns what could follow the words before the cursor.
func candidates(before []string, current string) (found []candidate) {
	if len(before) == 0 {
		return commandNames(nil, current)
	}
	cmd, err := lookup(before[0])
	if err != nil {
		return nil
	}
	flags, _ := cmd.declare()
	args, unfinished := flags.readPartial(before[1:])
	if unfinished != nil {
		return unfinished.value.candidates(args, current)
	}
	sub, hasSub := flags.findSubcommand(args)
	if strings.HasPrefix(current, "-") {
		for _, o := range flags.options {
			if !hasSub || sub.takes(o.Name) {
				found = append(found, candidate{"--" + o.Name, o.Usage})
			}
		}
		return append(found, candidate{"--help", "explain this command"})
	}
	if hasSub {
		return operandAt(sub.args, len(args)-1).candidates(args[1:], current)
	}
	if len(args) == 0 {
		for _, s := range flags.subcommands {
			found = append(found, candidate{s.name, s.summary})
		}
	}
	return append(found, operandAt(cmd.args, len(args)).candidates(args, current)...)
}

// readPartial returns the arguments of an unfinished command line, and the flag
// that ends it if that still lacks its value.
func (f *flagSet) readPartial(words []string) (args []string, unfinished *option) {
	for _, word := range words {
		if unfinished != nil {
			unfinished = nil // word is its value
			continue
		}
		name, isFlag := strings.CutPrefix(word, "--")
		if !isFlag {
			args = append(args, word)
		} else if i := slices.IndexFunc(f.options, func(o option) bool { return o.Name == name && takesValue(o.Flag) }); i >= 0 {
			unfinished = &f.options[i]
		}
	}
	return args, unfinished
}

// operandAt returns the operand that the argument at index i would be, or none.
func operandAt(operands []operand, i int) operand {
	switch last := len(operands) - 1; {
	case i <= last:
		return operands[i]
	case last >= 0 && operands[last].repeats:
		return operands[last]
	}
	return operand{}
}

func (o operand) candidates(earlier []string, current string) []candidate {
	if o.complete == nil {
		return nil
	}
	return o.complete(earlier, current)
}

func commandNames([]string, string) (found []candidate) {
	for _, cmd := range listedCommands() {
		found = append(found, candidate{cmd.name, cmd.summary})
	}
	return found
}

func fileNames([]string, string) []candidate { return []candidate{anyFile} }

func wordsOf(words ...string) (found []candidate) {
	for _, word := range words {
		found = append(found, candidate{word: word})
	}
	return found
}
