// Package geminitext tells a person's words from what Gemini CLI adds to them
// or says in their place. Its hooks and its history show both alike.
//
// Start with [Typed].
package geminitext

import (
	"slices"
	"strings"
)

// notTyped starts what the client, or stet through it, sends as a prompt.
var notTyped = []string{
	"stet: ", "System: ", "<session_context>", "<state_snapshot>", "- **Workspace Directories:**",
	"Background execution update:", "I ran the following shell command:",
	"Here is the user's editor context", "Here is a summary of changes in the user's editor context",
}

// Typed returns what the person typed of a prompt, which may be nothing.
func Typed(prompt string) string {
	for strings.HasPrefix(prompt, "<hook_context>") {
		_, prompt, _ = strings.Cut(prompt, "</hook_context>")
		prompt = strings.TrimSpace(prompt)
	}
	prompt, _, _ = strings.Cut(prompt, "\n--- Content from referenced files ---")
	prompt = strings.TrimSpace(prompt)
	if prompt == "Please continue." || slices.ContainsFunc(notTyped, func(start string) bool { return strings.HasPrefix(prompt, start) }) {
		return ""
	}
	return prompt
}
