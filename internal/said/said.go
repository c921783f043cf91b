// Package said tells whether a file such as AGENTS.md already says what a rule does.
// It compares letters and digits alone, so wrapping, escapes and tables make no difference.
//
// Start with [Read], [Own] and [Text.States].
package said

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"stet/internal/git"
	"stet/internal/markdown"
	"stet/internal/plain"
	"stet/internal/safefile"
)

// HeadingJoint stands between the headings in an imported passage's first line.
const HeadingJoint = " › "

// The words that earlier releases added to an imported rule's body, which its source does not have.
const (
	Under          = "Under “"
	Counterexample = "This is what not to do."
)

// A Text is letters and digits, in lower case.
type Text string

// escapes stand for white space in JSON, and for brackets in what an agent is sent.
var escapes = [...]string{`\n`, `\t`, "&lt;", "&gt;"}

// Letters prepares text for comparing.
func Letters(text string) Text {
	for _, escape := range escapes {
		text = strings.ReplaceAll(text, escape, " ")
	}
	return Text(strings.Map(func(r rune) rune {
		if IsBoundary(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text))
}

// IsBoundary reports whether r is neither a letter nor a digit.
func IsBoundary(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// Has reports whether the words are in the text.
func (t Text) Has(words string) bool { return strings.Contains(string(t), string(Letters(words))) }

// States reports whether the words are in the text, and not right after "never" or "do not".
func (t Text) States(words string) bool {
	wanted := string(Letters(words))
	before, _, found := strings.Cut(string(t), wanted)
	reversed := slices.ContainsFunc([]string{"never", "dont", "donot"}, func(no string) bool { return strings.HasSuffix(before, no) })
	return found && wanted != "" && !reversed
}

// Read returns a file of instructions by its name from root, or "".
func Read(root, name string) string {
	path := filepath.Join(root, name)
	if git.LeadsOut(root, path) {
		return ""
	}
	data, _ := safefile.Read(path, 1<<20)
	text, _, _ := plain.Decode(data)
	return text
}

// Own returns the text of such a file without stet's generated block, which only repeats rules.
func Own(file string) Text {
	before, rest, _ := strings.Cut(file, markdown.BlockBegin)
	_, after, _ := strings.Cut(rest, markdown.BlockEnd)
	return Letters(plain.Repair(before + after))
}
