package hookcore

import (
	"strconv"
	"strings"
	"time"
	"unicode"

	"stet/internal/journal"
)

// commandLimit leaves time to answer before the client gives up on the hook.
const commandLimit = 8 * time.Second

// onExpansion answers one of stet's slash commands, in place of a model turn.
func (t *turn) onExpansion() {
	p := t.home()
	var args []string
	switch t.ownCommand(p) {
	case "":
		return
	case "status":
		args = append([]string{"status"}, strings.Fields(t.slashArgs)...)
	case "undo":
		// Two hooks, a plugin's and a project's, would reopen a question and then discard it.
		if p != nil && t.promptID != "" && journal.Repeated(p.StateDir(), t.promptID) {
			t.block = "stet: two hooks got this command, and the other one ran it; see the result with: stet status"
			return
		}
		args = append([]string{"undo"}, strings.Fields(t.slashArgs)...)
	case "rule":
		if args = ruleArgs(t.slashArgs); args == nil {
			t.block = "Usage: /" + t.slash + " TEXT [--globs GLOB]"
			return
		}
	}
	dir := t.cwd
	if p != nil {
		dir = p.Root()
	}
	t.afterDeadline = func() { t.block = runStet(dir, args, commandLimit) }
}

// ruleArgs turns what was typed into the arguments of stet, or nil if there is
// no text. The text is taken as it stands, up to any flags that end the line.
func ruleArgs(typed string) []string {
	text, args := strings.TrimSpace(typed), []string{"rule"}
	for rest := text; rest != ""; _, rest = nextWord(rest) {
		if flags, ok := ruleFlags(rest); ok {
			text, args = strings.TrimSpace(strings.TrimSuffix(text, rest)), append(args, flags...)
			break
		}
	}
	if text == "" {
		return nil
	}
	args = append(args, "--")
	verb, rest := nextWord(text)
	number, rest := nextWord(rest)
	if _, err := strconv.Atoi(number); err == nil && (verb == "edit" || verb == "remove" && rest == "") {
		if args, text = append(args, verb, number), rest; text == "" {
			return args
		}
	}
	if quoted, rest := nextWord(text); rest == "" {
		text = quoted
	}
	return append(args, text)
}

// ruleFlags reads the end of a line, and reports whether it is nothing but flags.
func ruleFlags(line string) (flags []string, ok bool) {
	if !strings.HasPrefix(line, "--") {
		return nil, false
	}
	for name := ""; line != ""; {
		var value string
		end := strings.IndexAny(line+" ", "= \t\r\n")
		if line[:end] == "--globs" || line[:end] == "--tag" {
			name = line[:end]
			value, line = nextWord(strings.TrimPrefix(line[end:], "="))
		} else if value, line = nextWord(line); name != "--globs" || !strings.ContainsAny(value, "*/") {
			return nil, false
		}
		flags = append(flags, name+"="+strings.TrimSuffix(value, ","))
	}
	return flags, true
}

// nextWord cuts off a word, or a phrase in quotes. Nothing is escaped or expanded.
func nextWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if text != "" && (text[0] == '"' || text[0] == '\'') {
		if word, rest, closed := strings.Cut(text[1:], text[:1]); closed && (rest == "" || strings.ContainsAny(rest[:1], " \t\r\n")) {
			return word, strings.TrimSpace(rest)
		}
	}
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}
