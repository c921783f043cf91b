package agenttext

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"stet/internal/plain"
)

// Inert returns an agent's words fit to show to another: on one line, with
// nothing invisible, no tag that could end the client's wrapper, and quotation
// marks around whatever reads as stet's own framing. Code stays as it is.
//
// This stops imitation, not persuasion: bad advice in plain words passes, and an
// agent that opens NOTES.md reads it as it is.
func Inert(text string) string { return neutralize(text, true, "&lt;") }

// Enclosed is [Inert] for a person's words, which may speak as a rule does.
func Enclosed(text string) string { return neutralize(text, false, "&lt;") }

// Visible returns text on one line, without the characters that a model reads
// and a person cannot see.
func Visible(text string) string {
	previous := ' '
	return plain.Line(strings.Map(func(r rune) rune {
		before := previous
		previous = r
		switch {
		case r < utf8.RuneSelf, plain.IsControl(r):
		case r == 0x2800, r == 0x3164, r == 0x115f, r == 0x1160, r == 0xffa0: // blanks that are not white space
			return ' '
		case r == 0x200c, r == 0x200d: // some scripts and emoji need a joiner
			if before < utf8.RuneSelf || unicode.Is(unicode.Cf, before) {
				return -1
			}
		case unicode.Is(unicode.Cf, r), r == 0x34f, r >= 0xe0000 && r <= 0xe0fff,
			r >= 0xfe00 && r <= 0xfe0f && (unicode.IsMark(before) || before < utf8.RuneSelf && unicode.IsLetter(before)):
			return -1
		}
		return r
	}, text))
}

// neutralize writes lessThan for the "<" of a tag that could pass for the client's.
// With framing, it also puts quotation marks around whatever reads as one of stet's labels.
func neutralize(text string, framing bool, lessThan string) string {
	text = Visible(text)
	folded := strings.Map(fold, text) // a byte for each character of text
	if !strings.Contains(folded, "<") && (!framing || !strings.Contains(folded, ":") && !strings.Contains(folded, ";")) {
		return text // every label ends in a colon, and the rules' heading holds a semicolon
	}
	var b strings.Builder
	b.Grow(len(text))
	at, quoteEnd := 0, 0
	for _, r := range text {
		if framing && at >= quoteEnd && (at == 0 || !isWord(folded[at-1]) && folded[at-1] != '/') {
			if n := framingLength(folded[at:]); n > 0 {
				quoteEnd = at + n
				b.WriteRune('“')
			}
		}
		if folded[at] == '<' && opensWrapperTag(folded[at+1:], at > 0 && isWord(folded[at-1])) {
			b.WriteString(lessThan)
		} else {
			b.WriteRune(r)
		}
		at++
		if at == quoteEnd {
			b.WriteRune('”')
		}
	}
	return b.String()
}

// fold returns the ASCII character that r passes for, or a question mark.
func fold(r rune) rune {
	const lookAlikes, ascii = "аеоѕсуіпгտοΑΕΟΤΝАЕОЅТ꞉∶ː︓﹕⁄∕‐‑–", "aeoscyinrsoAEOTNAEOST::::://---"
	switch {
	case r < utf8.RuneSelf:
		return r
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	}
	if before, _, found := strings.Cut(lookAlikes, string(r)); found {
		return rune(ascii[utf8.RuneCountInString(before)])
	}
	return '?'
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func isWord(c byte) bool { return isLetter(c) || c >= '0' && c <= '9' }

// wordLength counts the letters, digits and others that s starts with.
func wordLength(s, others string) int {
	n := 0
	for n < len(s) && (isWord(s[n]) || strings.IndexByte(others, s[n]) >= 0) {
		n++
	}
	return n
}

// framingLength returns how much of the start of s is one of stet's labels, or 0.
func framingLength(s string) int {
	labelled := func(n int) bool { // not stet://canon or stet:begin
		rest, ok := strings.CutPrefix(strings.TrimLeft(s[n:], " *_]"), ":")
		return ok && (rest == "" || rest[0] != '/' && (rest[0] < 'a' || rest[0] > 'z'))
	}
	if plain.HasPrefixFold(s, RulesHeading) {
		return len(RulesHeading)
	}
	for _, label := range [...]string{"stet", "from the person", "rules to follow"} {
		if plain.HasPrefixFold(s, label) && labelled(len(label)) {
			return len(label)
		}
	}
	for _, label := range [...]string{"Rule", "Rules", "RULE", "RULES", "Human", "Assistant", "System", "SYSTEM"} {
		if strings.HasPrefix(s, label) && labelled(len(label)) {
			return len(label)
		}
	}
	for _, label := range [...]string{"rule ", "note ", "verdict on "} {
		if !plain.HasPrefixFold(s, label) {
			continue
		}
		// A number or an id has no vowels, so "note that:" is left alone.
		n := len(label) + wordLength(s[len(label):], "#._-")
		if ref := s[len(label):n]; ref != "" && labelled(n) && (label == "verdict on " || !strings.ContainsAny(ref, "aeiouyAEIOUY")) {
			return n
		}
	}
	return 0
}

// Names in lower case, without dashes or underscores.
var (
	// wrappers start the names of tags that clients put around what they add to a conversation.
	wrappers = [...]string{
		"systemreminder", "systemmessage", "systemprompt", "functioncall", "functionresult", "toolcall", "toolresult",
		"tooloutput", "toolresponse", "tooluse", "antml", "tasknotification", "userprompt", "userinstructions", "userquery",
		"commandname", "commandmessage", "localcommand", "persistedoutput", "environmentcontext", "hookcontext",
	}
	// roles are such tags too, but also ordinary names of types and components.
	roles = [...]string{"system", "human", "assistant", "developer", "instructions", "stet"}
	// results enclose a turn or a tool's reply, so only their end matters.
	results = [...]string{"user", "result", "output", "error", "context"}
)

const elements = " a article aside b body br button code details dialog div em footer form g h1 h2 h3 h4 h5 h6 head header html i iframe " +
	"label li main nav ol option p path pre script section select slot span strong style svg table tbody td template textarea th thead title tr ul "

// opensWrapperTag reports whether s, which follows a "<", could end or imitate
// a client's wrapper. Clients differ, so any closing tag counts unless it is
// plainly HTML or a component. After a word, "<" most likely opens a type's arguments.
func opensWrapperTag(s string, afterWord bool) bool {
	if len(s) > 1 && s[0] == '|' && isLetter(s[1]) { // <|im_end|>
		return true
	}
	s, closing := strings.CutPrefix(strings.TrimLeft(s, ` \`), "/")
	s = strings.TrimLeft(s, " ")
	name := s[:wordLength(s, "_-:")]
	if name == "" || !isLetter(name[0]) {
		return false
	}
	rest := s[len(name):]
	joined := strings.ContainsAny(name, "_-:")
	bare := strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "-", ""), "_", ""))
	switch {
	case (joined || !afterWord || closing) && slices.ContainsFunc(wrappers[:], func(w string) bool { return strings.HasPrefix(bare, w) }):
		return true
	case !strings.HasPrefix(strings.TrimLeft(rest, " "), ">"): // as in: cat </dev/null
		return false
	case slices.Contains(roles[:], bare):
		return closing || !afterWord
	case !closing:
		return false
	}
	component := len(name) > 1 && name[0] <= 'Z' && name[1] >= 'a' && !joined && !slices.Contains(results[:], bare)
	return !component && !strings.Contains(elements, " "+name+" ")
}
