package machinetext

import (
	"slices"
	"strings"
)

// maxTag bounds the search for the end of an opening tag.
const maxTag = 2000

// An element is markup that a client may have written.
type element struct {
	name, attributes string
	body             string // all that follows the opening tag
}

// elementAt reads the tag that text starts with. Clients name their elements
// with several words, as in <system-reminder>, or name a sender; HTML does neither.
func elementAt(text string) (e element, ok bool) {
	end := strings.IndexByte(text[:min(len(text), maxTag)], '>')
	if end < 0 {
		return e, false
	}
	e.attributes, e.body = strings.TrimLeft(text[1:end], "abcdefghijklmnopqrstuvwxyz0123456789-_"), text[end+1:]
	e.name = text[1 : end-len(e.attributes)]
	if e.name == "" || e.name[0] < 'a' || e.attributes != "" && !strings.ContainsAny(e.attributes[:1], " \t\r\n") {
		return e, false
	}
	return e, strings.ContainsAny(e.name, "-_") || e.hasSender()
}

func (e element) hasSender() bool {
	return slices.ContainsFunc(strings.Fields(e.attributes), func(attribute string) bool {
		key, _, valued := strings.Cut(attribute, "=")
		key, _, _ = strings.Cut(strings.ReplaceAll(key, "_", "-"), "-")
		return valued && (key == "from" || key == "sender" || key == "source")
	})
}

func (e element) lastWord() string { return e.name[strings.LastIndexAny(e.name, "-_")+1:] }

// isMessage reports an element that holds someone else's words.
func (e element) isMessage() bool {
	return e.hasSender() || e.lastWord() == "message" || e.lastWord() == "notification"
}

// isContext reports an element that a client adds beside the person's words.
func (e element) isContext() bool {
	return e.lastWord() == "reminder" || e.lastWord() == "context" || strings.HasPrefix(e.name, "ide_")
}

// withoutElements drops a client's elements, outside code in backticks:
//
//   - a message, with a line that announces it and all that follows, since
//     clients add their own advice there;
//   - context, wherever it starts a line;
//   - any other element that opens the text, unless a sentence goes on from it.
func withoutElements(text string) string {
	var kept strings.Builder
	// The elements read are bounded, since each is searched for its end.
	for budget, blank, lineStart := 1000, true, true; ; {
		i := strings.IndexAny(text, "<`")
		if i < 0 {
			return kept.String() + text
		}
		kept.WriteString(text[:i])
		blank = blank && strings.TrimSpace(text[:i]) == ""
		if before := strings.TrimRight(text[:i], " \t"); before != "" {
			lineStart = strings.HasSuffix(before, "\n")
		}
		text = text[i:]
		length := 1
		if text[0] == '`' {
			length = codeLength(text)
		} else if e, ok := elementAt(text); ok {
			budget--
			if budget == 0 {
				return kept.String()
			}
			_, after, closed := strings.Cut(e.body, "</"+e.name+">")
			// As in "<my-button> is banned", where a person only names a tag.
			named := !closed && e.attributes == "" && (strings.HasPrefix(e.body, " ") || !blank && !lineStart)
			switch restOfLine, _, _ := strings.Cut(after, "\n"); {
			case named:
			case e.isMessage() && (lineStart || closed && e.hasSender()):
				return withoutAnnouncement(kept.String())
			case e.isContext() && lineStart, blank && !continuesSentence(restOfLine):
				text = after
				continue
			}
		}
		kept.WriteString(text[:length])
		text, blank, lineStart = text[length:], false, false
	}
}

func continuesSentence(restOfLine string) bool {
	restOfLine = strings.TrimSpace(restOfLine)
	return restOfLine != "" && restOfLine[0] != '<'
}

// codeLength measures the code that text starts with: a fenced block, a span
// within its line, or else only the backticks.
func codeLength(text string) int {
	rest := strings.TrimLeft(text, "`")
	ticks := len(text) - len(rest)
	end := strings.Index(rest, text[:ticks])
	if end < 0 || ticks < 3 && strings.Contains(rest[:end], "\n") {
		return ticks
	}
	return end + 2*ticks
}

// withoutAnnouncement drops a last line that ends with a colon.
func withoutAnnouncement(text string) string {
	text = strings.TrimSpace(text)
	if strings.HasSuffix(text, ":") {
		return text[:strings.LastIndexByte(text, '\n')+1]
	}
	return text
}
