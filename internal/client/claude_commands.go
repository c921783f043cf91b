package client

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"stet/internal/safefile"
)

// A SlashCommand is one that the hook answers. Its file only lists it in the client.
type SlashCommand struct {
	Name      string // without the slash
	Verb      string // stet's command, and the name after "stet:" in a plugin
	Arguments string
	Summary   string
}

var claudeCommands = []SlashCommand{
	{"stet", "status", "", "Show what waits for your verdict"},
	{"stet-undo", "undo", "[ID]", "Take back a verdict, or discard an open question"},
	{"stet-rule", "rule", "TEXT [--globs GLOB]", "Make a rule"},
}

// AnswerCommands are the commands that settle what waits. A project has them as words
// after /stet, so only the plugin has a file for each.
var AnswerCommands = []SlashCommand{
	{"", "accept", "[ID] [FLAGS]", "Make a proposal a rule"},
	{"", "reject", "[ID [REASON]]", "Turn a proposal down"},
	{"", "decide", "ID LABEL REASON", "Give your verdict on an open question"},
}

// LineFlag passes one of stet's commands the whole line that followed a slash
// command, so that the hook need not know that command's flags.
const LineFlag = "--line"

// Signature starts a line in each command file that stet wrote, in any version.
const Signature = "<!-- written by stet "

// Signed reports whether the text of a command file is stet's.
func Signed(text string) bool { return strings.Contains(text, "\n"+Signature) }

// InPlugin returns the name that the plugin gives the command.
func (c SlashCommand) InPlugin() string { return "stet:" + c.Verb }

// File returns where the command goes in a .claude directory.
func (c SlashCommand) File(claudeDir string) string {
	return filepath.Join(claudeDir, "commands", c.Name+".md")
}

// PersonsOwn returns the path of the person's own command or skill of the same name
// in a .claude directory, or "".
func (c SlashCommand) PersonsOwn(claudeDir string) string {
	if _, err := os.Lstat(c.File(claudeDir)); err == nil {
		if text, _ := safefile.Read(c.File(claudeDir), 1<<20); !Signed(string(text)) {
			return c.File(claudeDir)
		}
	}
	skills, _ := os.ReadDir(filepath.Join(claudeDir, "skills"))
	for _, skill := range skills {
		path := filepath.Join(claudeDir, "skills", skill.Name(), "SKILL.md")
		if text, err := safefile.Read(path, 8<<20); err == nil && (skill.Name() == c.Name || skillName(string(text)) == c.Name) {
			return path
		}
	}
	return ""
}

// CommandNamed returns the client's command with that name, in a project or in the plugin.
func (c *Client) CommandNamed(name string) (SlashCommand, bool) {
	for _, command := range slices.Concat(c.Commands, AnswerCommands) {
		if len(c.Commands) > 0 && name != "" && (name == command.Name || name == command.InPlugin()) {
			return command, true
		}
	}
	return SlashCommand{}, false
}

// CommandAfter returns the command that starts a line typed after /stet, and the rest of the line.
func (c *Client) CommandAfter(line string) (command SlashCommand, rest string, ok bool) {
	verb, rest := NextWord(line)
	command, ok = c.CommandNamed(SlashCommand{Verb: strings.ToLower(verb)}.InPlugin())
	return command, rest, ok
}

// Lists reports whether the client finds stet's file for a command, above launchDir or in roots.
// The client does not say which file it chose, so the answer is false if the person
// has a command of the same name in any of those places.
func (c *Client) Lists(command SlashCommand, launchDir string, roots ...string) (found bool) {
	var dirs []string
	for dir := launchDir; !slices.Contains(dirs, dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			break
		}
	}
	for _, dir := range append(dirs, roots...) {
		dir = filepath.Join(dir, c.Dir)
		if command.PersonsOwn(dir) != "" {
			return false
		}
		found = found || safefile.Exists(command.File(dir))
	}
	return found
}

func skillName(text string) string {
	front, _, _ := strings.Cut(text, "\n---")
	_, name, _ := strings.Cut(front, "\nname:")
	name, _, _ = strings.Cut(name, "\n")
	return strings.Trim(name, " \t\r\"'")
}

// NextWord cuts off a word, or a phrase in quotes. Nothing is escaped or expanded.
func NextWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	for _, quotes := range [...][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}} {
		inner, opened := strings.CutPrefix(text, quotes[0])
		if word, rest, closed := strings.Cut(inner, quotes[1]); opened && closed && (rest == "" || strings.ContainsAny(rest[:1], " \t\r\n")) {
			return word, strings.TrimSpace(rest)
		}
	}
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}
