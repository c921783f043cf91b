package agenttext

import (
	"strings"

	"stet/canon"
	"stet/internal/markdown"
)

// MarkdownRule is [Rule] for a Markdown file, where it renders as it was typed.
func MarkdownRule(e canon.Entry) string {
	label := "rule " + e.Ref() + ": "
	text := "- " + markdown.EscapeForAgent(label+neutralize(words(canon.Rule, e, ShortDetail)+steps(e), false, markdown.LessThan))
	if isEnforced(e) {
		text += enforced
	}
	if len(e.Globs) == 0 {
		return text
	}
	// One run of stars has nothing to pair with. A code span reads better than escapes do.
	globs := Globs(e.Globs)
	before, after, starred := strings.Cut(globs, "*")
	rest := "in " + before
	if starred {
		rest += "/" + strings.TrimLeft(after, "*")
	}
	if markdown.EscapeForAgent(rest) != rest || strings.ContainsAny(rest, "~\\") {
		globs = markdown.EscapeForAgent("`" + globs + "`")
	}
	return text + " [" + globs + "]"
}
