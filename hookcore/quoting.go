package hookcore

import (
	"slices"
	"strings"

	"stet/internal/client"
	"stet/internal/jsonpick"
	"stet/internal/quotes"
	"stet/internal/session"
	"stet/internal/shell"
)

// leaveCaller lets stet find out, if a call to it quotes the person, which session's prompts to look in.
func (h *handler) leaveCaller() {
	words := h.call.quoted()
	if words == "" {
		return
	}
	for _, p := range h.work.onePerJournal() {
		h.out.onceSent(func() { _ = quotes.LeaveCaller(p.StateDir(), words, h.ev.Session) })
	}
}

// quoted returns the quote that a call gives to one of stet's tools or commands, or "".
func (c *call) quoted() string {
	if c.ev.OwnTool != "" {
		input, _ := jsonpick.Parse(c.ev.Input)
		return input.String("quote")
	}
	for _, call := range c.Calls {
		for i, arg := range call.Args {
			if words, ok := strings.CutPrefix(arg, "--quote="); ok && call.Program == "stet" {
				return words
			} else if arg == "--quote" && call.Program == "stet" && i+1 < len(call.Args) {
				return call.Args[i+1]
			}
		}
	}
	return ""
}

// rememberPrompts notes prompts that the agent wrote.
func (h *handler) rememberPrompts(prompts []string) {
	for _, prompt := range prompts {
		if p := h.work.home(); p != nil {
			_ = quotes.LogAgentPrompt(p.StateDir(), prompt)
		}
	}
}

// promptsGiven returns what may be a prompt in a command that starts a client. It may come down a pipe.
func (c *call) promptsGiven() (prompts []string) {
	if !slices.ContainsFunc(c.Calls, func(call shell.Call) bool { return client.IsProgram(call.Program) }) {
		return nil
	}
	for _, call := range c.Calls {
		for _, arg := range call.Args {
			if strings.Contains(arg, " ") {
				prompts = append(prompts, strings.TrimPrefix(arg, "--prompt="))
			}
		}
	}
	return prompts
}

// passNotices shows the person what a call to stet left for them.
func (h *handler) passNotices(p *project) {
	for _, notice := range session.TakeNotices(p.StateDir(), h.ev.Session) {
		h.out.tellPerson(notice)
	}
}
