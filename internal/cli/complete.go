package cli

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"stet/canon"
	"stet/internal/brain"
	"stet/internal/plain"
)

// completeCommand is for the completion scripts, and so is not in the table.
func completeCommand() command {
	return command{
		name: "complete",
		help: `Usage: stet complete WORD...

Print what the last WORD of a command line could be: a candidate, a tab and its
meaning on each line, or ":files". The scripts of stet completion run this.
`,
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

func candidates(before []string, current string) (found []candidate) {
	if len(before) == 0 {
		return commandNames()
	}
	cmd, err := lookup(before[0])
	if err != nil {
		return nil
	}
	flags := pflag.NewFlagSet(cmd.name, pflag.ContinueOnError)
	if cmd.setup != nil {
		cmd.setup(flags)
	}
	var args []string
	for i := 1; i < len(before); i++ {
		name, isFlag := strings.CutPrefix(before[i], "--")
		if f := flags.Lookup(name); !isFlag {
			args = append(args, name)
		} else if f != nil && f.NoOptDefVal == "" {
			if i++; i == len(before) {
				return flagValues(cmd, name, current)
			}
		}
	}
	if strings.HasPrefix(current, "-") {
		flags.VisitAll(func(f *pflag.Flag) {
			if _, purpose := cmd.flagHelp(f.Name); !f.Hidden {
				found = append(found, candidate{"--" + f.Name, purpose})
			}
		})
		return append(found, candidate{"--help", "explain this command"})
	}
	for _, form := range cmd.forms() {
		found = append(found, argumentValues(cmd, wordAt(form, args), args, current)...)
	}
	return found
}

func commandNames() (found []candidate) {
	for _, s := range table() {
		for _, cmd := range s.commands {
			found = append(found, candidate{cmd.name, cmd.summary})
		}
	}
	return found
}

// wordAt returns the word of a form that follows args, or "" if they do not fit it.
func wordAt(form, args []string) string {
	for i, word := range form {
		switch word, repeats := strings.CutSuffix(word, "..."); {
		case i == len(args) || repeats:
			return word
		case word == strings.ToLower(word) && word != args[i]:
			return ""
		}
	}
	return ""
}

func argumentValues(cmd command, placeholder string, args []string, current string) []candidate {
	switch placeholder {
	case "COMMAND":
		return commandNames()
	case "PATH", "FILE":
		return []candidate{anyFile}
	case "ID":
		return itemIDs(cmd.name, current)
	case "LABEL":
		return itemLabels(args[0])
	case "N":
		return entryRefs(canon.Kind(cmd.name), current)
	case strings.ToLower(placeholder):
		return wordsOf(placeholder)
	}
	return nil
}

func flagValues(cmd command, flag, current string) []candidate {
	switch flag {
	case "replaces":
		return entryRefs(canon.Note, current)
	case "tag":
		return ruleTags()
	case "format":
		return wordsOf(checkFormats...)
	case "brain":
		return wordsOf(append(brain.Names(), "none")...)
	}
	switch placeholder, _ := cmd.flagHelp(flag); placeholder {
	case "FILE", "DIR", "GLOB", "URL", "COMMAND":
		return []candidate{anyFile}
	case strings.ToLower(placeholder):
		return wordsOf(strings.Split(placeholder, "|")...)
	}
	return nil
}

func wordsOf(words ...string) (found []candidate) {
	for _, word := range words {
		found = append(found, candidate{word: word})
	}
	return found
}
