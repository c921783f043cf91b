package cli

import (
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/pflag"

	"stet/canon"
	"stet/internal/client"
	"stet/internal/ops"
	"stet/internal/plain"
	"stet/internal/rulebook"
)

// A typedLine is what follows /stet-rule: the arguments of "stet rule", typed
// with no shell, so that the text needs no quotes.
type typedLine struct {
	flags *flagSet // the command's own, so that each new flag works here too
	isID  func(word string) bool
	warnf func(format string, args ...any)
}

// ruleLineArgs turns a typed line into the arguments of "stet rule".
func ruleLineArgs(c *console, flags *flagSet, line string) ([]string, error) {
	if err := ops.RefuseCredentials("rule", line); err != nil { // a usage error would quote them
		return nil, err
	}
	isID := func(word string) bool {
		p, err := c.project()
		if err != nil {
			return false
		}
		rules, _ := p.Rules("")
		for _, rule := range rules {
			if rule.ID == word {
				return true
			}
		}
		return false
	}
	return typedLine{flags, isID, c.warnf}.args(line)
}

const quoteHint = "put a value of several words in quotes; if all this is the rule's text, put that in quotes"

// args returns the flags that end the line, then "--", then any subcommand and the text as it stands.
func (l typedLine) args(line string) ([]string, error) {
	line = strings.TrimSpace(line)
	if slices.Contains([]string{"-h", "--help", "-v", "--version"}, line) {
		return []string{line}, nil
	}
	first, after := client.NextWord(line)
	personal := first == "--user" // it may also lead, as it does in a shell
	if personal {
		line = after
	}
	text, flags, err := l.cutFlags(line)
	if personal {
		flags = append(flags, "--user=true")
	}
	if err != nil {
		return nil, withHint(err, quoteHint)
	}
	operands, text := l.cutSubcommand(text)
	if name, isFlag := flagName(text); isFlag && l.flags.Lookup(name) == nil && plainWordsAfter(text) < 2 {
		return nil, withHint(usagef("unknown flag: --%s", name), quoteHint)
	}
	if word, rest := client.NextWord(text); rest == "" && text != "" {
		operands = append(operands, word)
	} else if text != "" {
		operands = append(operands, text)
	}
	return slices.Concat(flags, []string{"--"}, operands), nil
}

// cutFlags separates the text from the flags that end the line. One of the
// command's flags stays in the text only if a sentence goes on after it.
func (l typedLine) cutFlags(line string) (text string, flags []string, err error) {
	for rest := line; rest != ""; _, rest = client.NextWord(rest) {
		inSentence := plainWordsAfter(rest) >= 3
		// A text box that curls quotes also turns "--" into a dash.
		undashed := strings.TrimLeft(rest, "—–")
		if name, _ := flagName("--" + undashed); undashed != rest && !inSentence && l.flags.Lookup(name) != nil {
			return "", nil, usagef("%s starts with a dash; did you mean --%s?", strings.TrimSuffix(rest, undashed)+name, name)
		}
		name, isFlag := flagName(rest)
		if !isFlag || name == "help" || name == "version" {
			continue
		}
		if l.flags.Lookup(name) == nil {
			_, value := client.NextWord(rest)
			if near := l.nearestFlag(name); near != "" && !inSentence && (value != "" || strings.Contains(rest, "=")) {
				return "", nil, usagef("unknown flag: --%s; did you mean --%s?", name, near)
			}
			continue
		}
		flags, err = l.readFlags(rest)
		if err == nil {
			return strings.TrimSpace(strings.TrimSuffix(line, rest)), flags, nil
		} else if !inSentence {
			return "", nil, err
		}
		l.warnf("--%s is taken as part of the text; if it is a flag, put its value in quotes", name)
	}
	return line, nil, nil
}

// readFlags reads a line that should be nothing but flags and their values.
func (l typedLine) readFlags(line string) (flags []string, err error) {
	var list string // the last flag, if it takes several values
	for line != "" {
		var value string
		name, isFlag := flagName(line)
		if !isFlag {
			value, line = client.NextWord(line)
			if list == "" || !continuesList(flags[len(flags)-1], value) {
				return nil, usagef("unexpected %q after a flag", plain.Clip(value, 60))
			}
			flags[len(flags)-1] = strings.TrimSuffix(flags[len(flags)-1], ",")
			flags = append(flags, "--"+list+"="+value)
			continue
		}
		f := l.flags.Lookup(name)
		if f == nil {
			return nil, usagef("unknown flag: --%s", name)
		}
		value, line, err = l.readValue(f, strings.TrimPrefix(line, "--"+name))
		if err != nil {
			return nil, err
		}
		flags = append(flags, "--"+name+"="+value)
		list = ""
		if f.Value.Type() == "stringArray" {
			list = name
		}
	}
	return flags, nil
}

// continuesList reports whether a loose word is one more value of the flag
// before it: that ends in a comma, or both are globs.
func continuesList(flag, word string) bool {
	return strings.HasSuffix(flag, ",") || strings.HasPrefix(flag, "--globs=") && strings.ContainsAny(word, "*/")
}

// readValue reads a flag's value from the text after its name, and returns the rest of the line.
func (l typedLine) readValue(f *pflag.Flag, after string) (value, rest string, err error) {
	after, hasEquals := strings.CutPrefix(after, "=")
	rest = strings.TrimSpace(after)
	next, nextIsFlag := flagName(rest)
	switch {
	case hasEquals && !strings.HasPrefix(after, rest): // a space follows the sign, so the value is empty
		return "", rest, nil
	case hasEquals:
	case !takesValue(f):
		return f.NoOptDefVal, rest, nil
	case rest == "" || nextIsFlag && l.flags.Lookup(next) != nil:
		return "", "", usagef("--%s needs a value", f.Name)
	}
	value, rest = client.NextWord(rest)
	return value, rest, nil
}

func (l typedLine) nearestFlag(name string) string {
	var names []string
	l.flags.VisitAll(func(f *pflag.Flag) {
		if f.Name != "help" && f.Name != "version" {
			names = append(names, f.Name)
		}
	})
	return nearest(name, names)
}

// cutSubcommand takes "edit N" or "remove N M" off a text. It does the same with
// a likely mistake, such as "delete 7", so that the command refuses it and makes no rule.
func (l typedLine) cutSubcommand(text string) (operands []string, rest string) {
	words := strings.Fields(text)
	if len(words) < 2 {
		return nil, text
	}
	verb, refs := words[0], words[1:]
	if (verb == "off" || verb == "on") && strings.Contains(strings.Trim(refs[0], ":"), ":") {
		return words, ""
	}
	if _, known := subcommandGuesses[strings.ToLower(verb)]; !known {
		return nil, text
	}
	_, rest = client.NextWord(text)
	if len(refs) > 1 && (refs[0] == "rule" || refs[0] == "rules") {
		refs = refs[1:]
		_, rest = client.NextWord(rest)
	}
	isText := func(word string) bool { return word != "and" && !l.isRef(word) }
	namesRule := l.isRef(refs[0]) || len(refs) == 1
	switch {
	case verb == "edit" && namesRule:
		return []string{verb, refs[0]}, strings.TrimSpace(strings.TrimPrefix(rest, refs[0]))
	case verb == "remove" && namesRule, !slices.ContainsFunc(refs, isText):
		return append([]string{verb}, refs...), ""
	}
	return nil, text
}

// isRef reports whether a word names rules: numbers, a range or an id.
func (l typedLine) isRef(word string) bool {
	const idLength = 6
	word = strings.TrimSuffix(word, ",")
	if origin, rest, ok := strings.Cut(word, ":"); ok && rest != "" && (strings.HasPrefix(word, canon.PersonalPrefix) || rulebook.IsPackName(origin)) {
		word = rest
	}
	if strings.ContainsAny(word, "0123456789") && (strings.Trim(word, "0123456789#,.:-–") == "" ||
		len(word) == idLength && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789") == "") {
		return true
	}
	return l.isID(word)
}

// flagName returns the name of the long flag that text starts with.
func flagName(text string) (name string, ok bool) {
	name, ok = strings.CutPrefix(text, "--")
	if end := strings.IndexFunc(name, func(r rune) bool { return r == '=' || unicode.IsSpace(r) }); end >= 0 {
		name = name[:end]
	}
	return name, ok && name != "" && name[0] != '-'
}

// plainWordsAfter counts the lower-case words that follow a text's first word, until a word that is not one.
func plainWordsAfter(text string) (n int) {
	for _, word := range strings.Fields(text)[1:] {
		word = strings.TrimRight(word, ".,;:")
		if word == "" || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) }) {
			break
		}
		n++
	}
	return n
}
