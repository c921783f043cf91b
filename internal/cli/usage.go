package cli

import (
	"regexp"
	"strings"
)

// This file reads a command's help, so that completion has no table of its own.

// forms returns the words after the command's name in each line of its usage,
// less the flags. A lower-case word is literal; the others are placeholders.
func (cmd command) forms() (forms [][]string) {
	notPositional := regexp.MustCompile(`--[a-z-]+( [A-Z]+| [a-z]+\|[a-z|]+)?|\[(the same )?flags\]|\)\.\.\.|<.*|[][()|]`)
	usage, _, _ := strings.Cut(cmd.help, "\n\n")
	for line := range strings.Lines(usage) {
		if _, rest, ok := strings.Cut(line, "stet "+cmd.name); ok {
			forms = append(forms, strings.Fields(notPositional.ReplaceAllString(rest, " ")))
		}
	}
	return forms
}

// flagHelp returns what the help calls a flag's value, and the start of what it says of the flag.
func (cmd command) flagHelp(name string) (placeholder, purpose string) {
	const value = `(?: ([A-Z]+|[a-z]+\|[a-z|]+)\b)`
	if m := regexp.MustCompile(`--` + name + value).FindStringSubmatch(cmd.help); m != nil {
		placeholder = m[1]
	}
	if m := regexp.MustCompile(`(?m)^    --` + name + `(?:[ =]\S+)?  +([^;:({\n]*)`).FindStringSubmatch(cmd.help); m != nil {
		purpose = strings.TrimSpace(m[1])
	}
	return placeholder, purpose
}
