package agenttext

import (
	"strings"

	"stet/canon"
	"stet/internal/client"
	"stet/internal/plain"
)

// Claim returns an open question as a list item.
func Claim(c canon.Claim) string {
	line := "- " + Inert(c.ID) + `: "` + strings.ReplaceAll(Inert(plain.Clip(c.Question, 200)), `"`, `\"`) + `"`
	if len(c.Globs) > 0 {
		line += " claims " + Globs(c.Globs)
	}
	return line
}

// WhileAsked says what to do while a question is open.
func WhileAsked(id string, t client.Typing) string {
	return "Work on other files, or wait with stet_await (or: stet await " + plain.ShellWord(id) + "). " +
		"Tell the person that it waits for them; they judge it by running " + t.Queue() + ". If they answer here, await it with choice and quote."
}

// WhileProposed says what to do while a proposal is open.
func WhileProposed(id string, t client.Typing) string {
	return "It binds nobody and holds nothing up, so carry on. Tell the person that it waits for them; " +
		"they review it by running " + t.Queue() + ", or keep it with " + t.Command("accept", canon.Handle(id)) + "."
}
