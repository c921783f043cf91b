package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const helpWidth = 80

// helpCommand is a function because it reads the table that lists it.
func helpCommand() command {
	return command{
		name:    "help",
		summary: "list the commands, or explain one",
		args:    []operand{{name: "COMMAND", complete: commandNames, optional: true}},
		about:   `List the commands, or explain one and show an example.`,
		example: `stet help decide`,
		setup:   func(*flagSet) runFunc { return runHelp },
	}
}

func runHelp(_ context.Context, c *console, args []string) error {
	if len(args) > 0 {
		cmd, err := lookup(args[0])
		if err == nil {
			c.printf("%s", cmd.help())
		}
		return err
	}
	c.printf("Usage: stet [COMMAND] [FLAGS]\n\nstet keeps your corrections as rules, and gives them to your coding agents.\n")
	isFirst := func(cmd command) bool { return slices.Contains(firstCommands, cmd.name) }
	first := section{title: "Start here"}
	for _, name := range firstCommands {
		cmd, err := lookup(name)
		if err != nil {
			return err
		}
		first.commands = append(first.commands, cmd)
	}
	c.printSection(first)
	for _, s := range table() {
		c.printSection(section{s.title, slices.DeleteFunc(s.commands, isFirst)})
	}
	c.printf(`
With no command, stet does what serve does. Every command takes --help.

    $ stet claude
    $ stet rule "Buttons start with a verb" --globs 'web/**'
`)
	return nil
}

func (c *console) printSection(s section) {
	c.printf("\n%s\n", c.paint(bold, s.title))
	for _, cmd := range s.commands {
		c.printf("    %-10s  %s\n", cmd.name, cmd.summary)
	}
}

// help returns what "stet help NAME" prints.
func (cmd command) help() string {
	flags, _ := cmd.declare()
	parts := []string{"Usage: " + strings.Join(cmd.usageLines(flags), "\n       ") + "\n"}
	for paragraph := range strings.SplitSeq(cmd.about, "\n\n") {
		if !strings.HasPrefix(paragraph, " ") { // an indented one keeps its lines
			paragraph = wrap(paragraph, 0)
		}
		parts = append(parts, paragraph+"\n")
	}
	var rows [][2]string
	for _, s := range flags.subcommands {
		rows = append(rows, [2]string{s.name, s.summary})
	}
	if len(rows) > 0 {
		parts = append(parts, "Subcommands:\n"+columns(rows))
	}
	for _, group := range flags.groups() {
		rows = nil
		for _, o := range group {
			rows = append(rows, [2]string{o.synopsis(), o.description()})
		}
		parts = append(parts, group[0].heading+":\n"+columns(rows))
	}
	if cmd.example != "" {
		parts = append(parts, "    $ "+strings.ReplaceAll(cmd.example, "\n", "\n    $ ")+"\n")
	}
	return strings.Join(parts, "\n")
}

// usageLines returns the form of the command, then that of each subcommand.
func (cmd command) usageLines(flags *flagSet) []string {
	lines := []string{usageLine(cmd.name, cmd.args, len(flags.options) > 0)}
	for _, s := range flags.subcommands {
		lines = append(lines, usageLine(cmd.name+" "+s.name, s.args, s.allFlags || len(s.flags) > 0))
	}
	return lines
}

func usageLine(name string, args []operand, hasFlags bool) string {
	line := "stet " + name
	for _, arg := range args {
		word := arg.name
		if arg.repeats {
			word += "..."
		}
		if arg.optional {
			word = "[" + word + "]"
		}
		line += " " + word
	}
	if hasFlags {
		line += " [FLAGS]"
	}
	return line
}

// groups splits the flags wherever their heading changes.
func (f *flagSet) groups() (groups [][]option) {
	for i, o := range f.options {
		if i == 0 || o.heading != f.options[i-1].heading {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], o)
	}
	return groups
}

// synopsis returns the flag as it is typed, such as "--globs GLOB".
func (o option) synopsis() string { return strings.TrimSpace("--" + o.Name + " " + o.value.name) }

// description says what the flag does, and gives its default if it has one.
func (o option) description() string {
	value := strings.Trim(o.DefValue, `[]"`) // pflag writes a list in brackets
	if value == "" || value == "0" || !takesValue(o.Flag) {
		return o.Usage
	}
	return o.Usage + " (default " + value + ")"
}

// columns lays out terms and their descriptions. A long term gets a line to itself.
func columns(rows [][2]string) string {
	const indent, gap, longestTerm = 4, 2, 18
	width := 0
	for _, row := range rows {
		if len(row[0]) <= longestTerm {
			width = max(width, len(row[0]))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		term := row[0]
		if len(term) > width {
			fmt.Fprintf(&text, "%*s%s\n", indent, "", term)
			term = ""
		}
		fmt.Fprintf(&text, "%*s%-*s%s\n", indent, "", width+gap, term, wrap(row[1], indent+width+gap))
	}
	return text.String()
}

// wrap breaks text that starts at a column into lines of at most helpWidth, which all start there.
func wrap(text string, column int) string {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		last := len(lines) - 1
		if last >= 0 && column+utf8.RuneCountInString(lines[last]+" "+word) <= helpWidth {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n"+strings.Repeat(" ", column))
}
