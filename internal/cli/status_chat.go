package cli

import (
	"strings"

	"stet/canon"
	"stet/internal/ops"
	"stet/internal/plain"
)

const (
	chatBytes = 4500 // bytes for the items that /stet shows in full; the hook cuts off at 7,400
	chatLines = 8    // further items that get a line each
)

// printWaiting shows the queue to a person in a client's chat, or the one item that they named.
func (c *console) printWaiting(p *ops.Project, only string, deadURLs map[string]int) error {
	store, err := p.Store()
	if err != nil {
		return err
	}
	items, _, err := store.Items(canon.Pending)
	if only != "" {
		var it *canon.Item
		it, err = p.Waiting(only)
		items = []*canon.Item{it}
	}
	if err != nil {
		return withHint(err, "see what waits with %s; the commands are accept, reject, decide, undo and rule", c.typing.Queue())
	}
	if len(items) == 0 {
		c.printf("no open questions\n")
	}
	room := chatBytes
	var left []*canon.Item
	for _, it := range items {
		var text strings.Builder
		inner := &console{stdout: &text, stderr: c.stderr, typing: c.typing}
		inner.printItem(it, chatBytes/min(len(items), 3), len(items) > 1, deadURLs[it.ID])
		if text.Len() > room && len(items) > 1 {
			left = append(left, it)
			continue
		}
		room -= text.Len()
		c.write(text.String())
	}
	if len(left) > 0 {
		c.printf("\n%d more; see one with: %s ID\n", len(left), c.typing.Queue())
	}
	for _, it := range left[:min(len(left), chatLines)] {
		c.printf("    %s  %s: %s\n", canon.Handle(it.ID), it.Noun(), plain.Clip(plain.Line(it.Question), 80))
	}
	if len(left) > chatLines {
		c.printf("    list them all in a terminal with: stet status\n")
	}
	return nil
}

// printItem shows one item in about room characters, and the commands that settle it.
func (c *console) printItem(it *canon.Item, room int, amongOthers bool, deadURLs int) {
	handle := canon.Handle(it.ID)
	c.printf("\n%s  %s %s\n", handle, it.Noun(), it.ID)
	if it.Proposal == nil {
		if whole := c.printBlind(it, room/2); !whole && amongOthers {
			c.printf("\nFor more text: %s %s. For all of it, with images, sound and pages, run stet in a terminal.", c.typing.Queue(), handle)
		} else if !whole {
			c.printf("\nFor all of it, with images, sound and pages, run stet in a terminal.")
		}
		c.printf("\n")
		c.printDeadURLs("", deadURLs)
		c.printf("Answer with: %s\n", c.typing.Command("decide", handle, "LABEL REASON"))
		return
	}
	scope := c.scopeSuffix(it.Scope(), nil)
	if len(it.Scope()) == 0 {
		scope = "  [every file]"
	}
	c.printf("%s%s\n", plain.Line(it.Question), scope)
	c.printFields("    ", it.Proposal.Fields(), plain.Text)
	const quotesShown = 2
	evidence := it.Proposal.Evidence
	for _, e := range evidence[max(0, len(evidence)-quotesShown):] {
		c.printf("    > %s\n", plain.Clip(plain.Line(e.Quote), room/4))
		if e.Source != "" {
			c.printf("      %s\n", plain.Line(e.Source))
		}
	}
	if more := len(evidence) - quotesShown; more > 0 {
		c.printf("    read %s in a terminal with: stet decide %s\n", plain.Count(more, "more quote"), handle)
	}
	c.printf("Answer with: %s, or %s\n", c.typing.Command("accept", handle), c.typing.Command("reject", handle))
}
