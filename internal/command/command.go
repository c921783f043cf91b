// Package command matches patterns such as "git push --force|-f" against the
// programs that a shell command starts.
//
// Start with [Parse], then give [Pattern.Match] each of [shell.Effects.Started].
package command

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"stet/internal/shell"
)

// Stop stands for the end of a turn where a command could. It matches no call.
const Stop = "stop"

// AnyProgram is what [Programs] gives for a program with a wildcard.
const AnyProgram = "*"

// A Pattern is a program and some words.
type Pattern struct {
	text    string
	program word
	words   []word
}

// A word is its alternatives.
type word []string

func isFlag(text string) bool { return len(text) > 1 && text[0] == '-' }

// Parse reads a pattern. Its errors say what to write instead.
func Parse(text string) (*Pattern, error) {
	p := &Pattern{text: text}
	if err := p.parse(); err != nil {
		return nil, fmt.Errorf("the command pattern %q %w", text, err)
	}
	return p, nil
}

func (p *Pattern) parse() error {
	switch {
	case strings.TrimSpace(p.text) == "":
		return errors.New("is empty; give a program and some words, such as 'git push --force|-f'")
	case strings.ContainsAny(p.text, "&;<>\n"):
		return errors.New("must be one command with no redirection; give each command as a pattern of its own")
	case strings.ContainsAny(p.text, `\^$()[]{}?`+"`") || strings.Contains(p.text, " .* "):
		return errors.New("is not a regular expression or shell code; write plain words, with | between alternatives and * as a wildcard")
	case strings.ContainsAny(p.text, `"'`):
		return errors.New("cannot hold quotes; write each word bare, with * for a space within one")
	}
	for _, text := range strings.Fields(p.text) {
		w := word(strings.Split(text, "|"))
		if slices.Contains(w, "") {
			return errors.New("has a | with nothing beside it; write alternatives without spaces, as in --force|-f, and no pipes")
		}
		if text != "--" {
			p.words = append(p.words, w)
		}
	}
	if len(p.words) == 0 {
		return errors.New("must begin with a program")
	}
	p.program, p.words = p.words[0], p.words[1:]
	for i, name := range p.program {
		p.program[i] = strings.TrimSuffix(path.Base(name), ".exe")
		if name[0] == '-' || strings.Contains(name, "=") || strings.Trim(p.program[i], "*./") == "" {
			return errors.New("must begin with a program, such as git")
		}
	}
	return nil
}

// Programs returns the programs that patterns name. One that does not parse counts for any, so that it is found and reported.
func Programs(patterns ...string) (names []string) {
	for _, text := range patterns {
		p, err := Parse(text)
		if err != nil {
			p = &Pattern{program: word{AnyProgram}}
		}
		for _, name := range p.program {
			if strings.Contains(name, "*") {
				name = AnyProgram
			}
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// Matching returns the calls that one of the patterns matches. One that does not parse matches none.
func Matching(patterns []string, calls []shell.Call) (found []shell.Call) {
	for _, text := range patterns {
		p, err := Parse(text)
		for _, call := range calls {
			if err == nil && p.Match(call) {
				found = append(found, call)
			}
		}
	}
	return found
}

// Match reports whether call is such a command. Asking it for --help is not.
func (p *Pattern) Match(call shell.Call) bool {
	if p.text == Stop || !p.program.matches(call.Program) {
		return false
	}
	args := call.Arguments()
	if hasFlag(args.Flags, "--help") && !strings.Contains(p.text, "--help") {
		return false
	}
	operands := args.Operands
	for i, w := range p.words {
		if slices.ContainsFunc(w, func(text string) bool { return isFlag(text) && hasFlag(args.Flags, text) }) {
			continue
		}
		if i > 0 && slices.ContainsFunc(args.Flags, func(f shell.Flag) bool { return p.words[i-1].matches(f.Name) && w.matches(f.Value) }) {
			continue // it is the value of the flag before it
		}
		plain := slices.DeleteFunc(slices.Clone(w), isFlag)
		// A name is not looked for beyond a subcommand that it is not: "git stash push" is no push.
		isName := !strings.ContainsAny(w[0][:1], "*.+") && !strings.ContainsAny(w[0], "/.")
		at := slices.IndexFunc(operands, func(o shell.Operand) bool { return plain.matches(o.Text) || o.Action && isName })
		if at < 0 || !plain.matches(operands[at].Text) {
			return false
		}
		operands = operands[at+1:]
	}
	return true
}

func (w word) matches(text string) bool {
	return slices.ContainsFunc(w, func(pattern string) bool {
		return wildcard(pattern, text) || wildcard(strings.TrimPrefix(pattern, "./"), strings.TrimPrefix(text, "./"))
	})
}

// hasFlag looks for "-f", "--flag", "--flag=value", or each letter of a bundle such as "-rf".
func hasFlag(flags []shell.Flag, pattern string) bool {
	name, value, valued := strings.Cut(pattern, "=")
	if slices.ContainsFunc(flags, func(f shell.Flag) bool { return wildcard(name, f.Name) && (!valued || wildcard(value, f.Value)) }) {
		return true
	}
	if valued || len(name) < 3 || strings.ContainsAny(name[1:], "-*") {
		return false
	}
	return !slices.ContainsFunc([]byte(name[1:]), func(letter byte) bool { return !hasFlag(flags, string([]byte{'-', letter})) })
}

// wildcard matches all of text. A * stands for anything, slashes too, which path.Match would not allow.
func wildcard(pattern, text string) bool {
	head, pattern, wild := strings.Cut(pattern, "*")
	text, ok := strings.CutPrefix(text, head)
	if !wild {
		return ok && text == ""
	}
	for ok {
		head, pattern, wild = strings.Cut(pattern, "*")
		if !wild {
			return strings.HasSuffix(text, head)
		}
		_, text, ok = strings.Cut(text, head)
	}
	return false
}
