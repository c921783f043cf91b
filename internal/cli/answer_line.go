package cli

import (
	"strings"

	"stet/internal/client"
	"stet/internal/ops"
	"stet/internal/plain"
)

// answerLineArgs turns a line typed after /stet accept, reject or decide into
// that command's arguments: an id, a label if it decides, the reason, then flags.
func answerLineArgs(c *console, flags *flagSet, line string) ([]string, error) {
	if err := ops.RefuseCredentials("reason", line); err != nil { // a usage error would quote them
		return nil, err
	}
	isItem := func(word string) bool {
		p, err := c.project()
		if err == nil {
			_, _, err = p.Item(word)
		}
		return err == nil
	}
	args, err := typedLine{flags, isItem, c.warnf}.answerArgs(line)
	form := map[string]string{"accept": "[ID] [FLAGS]", "reject": "[ID [REASON]]", "decide": "ID LABEL REASON [FLAGS]"}[flags.Name()]
	return args, withHint(err, "type: %s; put a flag's value of several words in quotes", c.typing.Command(flags.Name(), form))
}

func (l typedLine) answerArgs(line string) ([]string, error) {
	id, rest := client.NextWord(line)
	if id == "-h" || id == "--help" {
		return []string{id}, nil
	} else if id == "" || id[0] == '-' {
		return nil, usagef("the id is missing")
	}
	operands, verb := []string{"--", id}, l.flags.Name()
	if label, after := client.NextWord(rest); verb == "decide" && label != "" && label[0] != '-' {
		operands, rest = append(operands, strings.TrimRight(label, ":,")), after
	}
	word, after := client.NextWord(rest)
	if word == "--because" {
		rest = after
	}
	reason, flags, err := l.cutFlags(rest)
	if err != nil {
		return nil, err
	}
	first, more := client.NextWord(reason)
	switch {
	case reason == "" && verb == "decide" && !strings.Contains(rest, "--because"):
		return nil, usagef("a verdict needs a label and your reason")
	case reason == "":
		return append(flags, operands...), nil
	case word != "--because" && (verb == "accept" || reason[0] == '-' || verb == "reject" && l.isID(first) && (more == "" || reason[0] == '+')):
		// It may be a new wording, a slip in a flag or a second id, and none of those is a reason.
		return nil, usagef("unexpected %q after the id %q", plain.Clip(reason, 60), plain.Clip(id, 70))
	case more == "":
		reason = first
	}
	return append(append(flags, "--because="+reason), operands...), nil
}
