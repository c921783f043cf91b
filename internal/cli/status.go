package cli

import (
	"context"
	"slices"
	"strings"

	"stet/internal/agenttext"
	"stet/internal/client"
	"stet/internal/ops"
	"stet/internal/plain"
)

var statusCommand = command{
	name:    "status",
	summary: "show what waits for you, and which clients are wired",
	about: `Show the open questions and the files that they claim, the proposals, the number
of rules and notes, anything damaged or discarded, and which clients are wired.
It says if nothing listens at a question's loopback URL.
The handle before each id, such as +k7mq, works wherever that id does.`,
	example:  `stet status`,
	fromLine: func(_ *console, _ *flagSet, line string) ([]string, error) { return strings.Fields(line), nil },
	setup: func(flags *flagSet) runFunc {
		asJSON := flags.toggle("json", `print {version, root, pending: [{id, question, globs, labels, handle}], broken: [{id, error}], rules, scoped, notes, discarded, clients: [{client, found, wired, tested, problems}]}; a proposal is pending too, with "proposal": true`)
		return func(ctx context.Context, c *console, args []string) error {
			p, err := c.project()
			if err != nil {
				return err
			}
			if c.typing != client.InShell && len(args) > 0 {
				return c.printWaiting(p, strings.Join(args, " "), nil)
			} else if err := atMost(0, args); err != nil {
				return err
			}
			status, err := p.Status()
			losses, unchecked := p.Lost(ctx)
			defer c.warnOfLosses(p, losses, unchecked)
			switch {
			case err != nil:
				return err
			case *asJSON:
				return c.printJSON(struct {
					ops.Status
					Clients []ops.ClientState `json:"clients"`
				}{status, p.Clients(ctx)})
			case p.Exists():
				if err := c.printStatus(p, status, ops.DeadURLs(ctx, status.Pending)); err != nil {
					return err
				}
				states := p.Clients(ctx)
				c.printClients(states)
				if !slices.ContainsFunc(states, func(s ops.ClientState) bool { return s.Wired }) {
					c.warnOfOtherBinaries(ctx) // with no wiring to name them, check the ones beside stet and on PATH
				}
			}
			return nil
		}
	},
}

func (c *console) printStatus(p *ops.Project, s ops.Status, deadURLs map[string]int) error {
	c.printf("%s: %s (%d scoped), %s\n", s.Root, plain.Count(s.Rules, "rule"), s.Scoped, plain.Count(s.Notes, "note"))
	if c.typing == client.InShell {
		c.printPending(s, deadURLs)
	} else if err := c.printWaiting(p, "", deadURLs); err != nil {
		return err
	}
	if len(s.Broken) > 0 {
		c.printf("\n%s\n", c.paint(bold, plain.Count(len(s.Broken), "damaged question")))
	}
	for _, b := range s.Broken {
		c.printf("    %s: %s\n        clear it with: stet undo %s\n", b.ID, b.Error, plain.ShellWord(b.ID))
	}
	if len(s.Discarded) > 0 {
		const shown = 5
		c.printf("\n%s\n", c.paint(bold, plain.Count(len(s.Discarded), "discarded question")))
		for _, id := range s.Discarded[max(0, len(s.Discarded)-shown):] {
			c.printf("    %s\n", id)
		}
		if more := len(s.Discarded) - shown; more > 0 {
			c.printf("    and %d more in .stet/discarded\n", more)
		}
	}
	return nil
}

func (c *console) printPending(s ops.Status, deadURLs map[string]int) {
	questions := slices.DeleteFunc(slices.Clone(s.Pending), func(q ops.Question) bool { return q.Proposal })
	if len(questions) == 0 {
		c.printf("no open questions\n")
	} else {
		c.printf("\n%s; answer with: stet decide\n", c.paint(bold, plain.Count(len(questions), "open question")))
	}
	for _, q := range questions {
		c.printf("    %s  %s: %s%s\n", q.Handle, q.ID, agenttext.Inert(plain.Clip(plain.Line(q.Question), 300)), c.scopeSuffix(inert(q.Globs), nil))
		c.printDeadURLs("        ", deadURLs[q.ID])
	}
	c.printProposals(slices.DeleteFunc(slices.Clone(s.Pending), func(q ops.Question) bool { return !q.Proposal }))
}

func (c *console) printDeadURLs(indent string, n int) {
	if n > 0 {
		c.printf("%s%s\n", indent, c.paint(red, "nothing is listening at "+plain.Count(n, "loopback URL")+"; start the server before you decide"))
	}
}

// printProposals only counts the evidence, since agents run status too.
func (c *console) printProposals(proposals []ops.Question) {
	if len(proposals) > 0 {
		c.printf("\n%s, not binding and claiming no path; a person answers with: stet decide, stet accept ID or stet reject ID\n",
			c.paint(bold, plain.Count(len(proposals), "proposal")))
	}
	for _, q := range proposals {
		c.printf("    %s  %s: %s%s\n", q.Handle, q.ID, agenttext.Inert(q.Question), c.scopeSuffix(inert(q.Globs), nil))
		c.printFields("        ", q.Set, agenttext.Inert)
		if q.Quotes > 0 {
			c.printf("        read its %s with: stet decide %s\n", plain.Count(q.Quotes, "quote"), q.ID)
		}
	}
}
