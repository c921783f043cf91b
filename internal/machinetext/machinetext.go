// Package machinetext tells a person's words from what a client, another agent
// or stet itself adds to them or says in their place. The hook and the readers
// of history both ask here, so they agree.
//
// Start with [Typed]. Most machine text is known by its form, an element such
// as <task-notification>, whatever its name. When in doubt, text is a
// machine's. The hook links it.
package machinetext

import (
	"slices"
	"strings"
)

// ownMark starts whatever stet says to an agent.
const ownMark = "stet: "

// ClaudeInterrupt starts what Claude Code records when the person stops a turn.
const ClaudeInterrupt = "[Request interrupted by user"

// fixedPhrases are what a client says with no markup. Only a list can recognise them.
type fixedPhrases struct {
	whole    []string
	starts   []string
	appended []string // starts what it adds after the person's words
}

func fixedPhrasesOf(client string) fixedPhrases {
	switch client {
	case "claude":
		return fixedPhrases{starts: []string{
			ClaudeInterrupt, "Operation stopped by hook:", "Stop hook feedback:", "Implement the following plan:",
			"This session is being continued from", "Unknown skill:", "Unknown slash command:",
		}}
	case "gemini":
		return fixedPhrases{whole: []string{"Please continue."}, appended: []string{"\n--- Content from referenced files ---"}, starts: []string{
			"System: ", "- **Workspace Directories:**", "Background execution update:", "I ran the following shell command:",
			"Here is the user's editor context", "Here is a summary of changes in the user's editor context",
		}}
	}
	return fixedPhrases{}
}

// Typed returns what the person typed of a prompt, which may be nothing. The
// client is named as by the hook's --client.
func Typed(client, prompt string) string {
	phrases := fixedPhrasesOf(client)
	for _, start := range phrases.appended {
		prompt, _, _ = strings.Cut(prompt, start)
	}
	if client == "codex" { // its editor extension puts the open files first
		if _, request, fromEditor := strings.Cut(prompt, "## My request for Codex:"); fromEditor && !strings.HasPrefix(prompt, "<") {
			prompt = request
		}
	}
	prompt = strings.TrimSpace(withoutElements(prompt))
	starts := func(start string) bool { return strings.HasPrefix(prompt, start) }
	if starts(ownMark) || slices.Contains(phrases.whole, prompt) || slices.ContainsFunc(phrases.starts, starts) {
		return ""
	}
	return prompt
}
