package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/ops"
	"stet/internal/plain"
	"stet/internal/watch"
)

var awaitCommand = command{
	name:    "await",
	summary: "wait for a question's verdict",
	args:    []operand{{name: "ID", complete: awaitableIDs}},
	about: `Wait until a person decides a question, then print what they chose, the reason,
the rule and which variant was which. A proposal's verdict is accepted or
rejected. Exit 1 if there is no verdict.`,
	example: `stet await what-should-the-button-say --timeout 600`,
	setup: func(flags *flagSet) runFunc {
		choice := flags.text("choice", nameOperand, "relay the variant that the person chose in the chat, by its name or text, for them to confirm; this waits only with --timeout")
		quote := flags.text("quote", wordsOperand, "with --choice: the person's exact words")
		a := awaitFlags(flags, "print {id, status, verdict, because, rule, revealed}; status is decided, pending or discarded; a verdict may add chosen, ref, body and globs")
		return func(ctx context.Context, c *console, args []string) error {
			if len(args) == 0 {
				return withHint(usagef("the question's id is missing"), openQuestionsHint)
			}
			if err := errors.Join(atMost(1, args), a.check()); err != nil {
				return err
			}
			p, err := c.project()
			if err != nil {
				return err
			}
			if *choice+*quote != "" {
				relayed, err := p.Relay(args[0], *choice, *quote)
				if err != nil {
					return err
				} else if !a.hasTimeout() {
					if a.asJSON {
						err = c.printJSON(p.Verdict(canon.Outcome{ID: relayed.ID, Status: canon.Pending}))
					}
					return cmp.Or(err, errors.New(relayed.Summary))
				}
				c.warnf("%s", relayed.Summary)
			}
			return a.await(ctx, c, p, args[0])
		}
	},
}

const openQuestionsHint = "see the open questions with: stet status"

// verdictJSON describes --json for the commands that print an outcome as await does.
const verdictJSON = "print what stet await --json does"

// awaitOptions are the flags that await shares with ask.
type awaitOptions struct {
	flags   *flagSet
	seconds float64
	asJSON  bool
}

func awaitFlags(flags *flagSet, jsonDescription string) *awaitOptions {
	a := &awaitOptions{flags: flags}
	bind(flags, &a.seconds, "timeout", secondsOperand, "wait at most this long; 0 only looks")
	bind(flags, &a.asJSON, "json", noValue, jsonDescription)
	return a
}

func (a *awaitOptions) hasTimeout() bool { return a.flags.Changed("timeout") }

func (a *awaitOptions) check() error {
	if a.seconds < 0 || math.IsNaN(a.seconds) {
		return usagef("--timeout needs a number of seconds, 0 or more")
	}
	return nil
}

func (a *awaitOptions) await(ctx context.Context, c *console, p *ops.Project, id string) error {
	if a.hasTimeout() {
		const longest = 1e9 // more would overflow a Duration
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(min(a.seconds, longest)*float64(time.Second)))
		defer cancel()
	}
	var watcher watch.Watcher
	defer watcher.Close()
	out, err := p.Await(ctx, &watcher, id)
	switch {
	case errors.Is(err, canon.ErrNotFound):
		return withHint(err, openQuestionsHint)
	case errors.Is(err, canon.ErrUnreadable):
		return withHint(err, "repair it, or have the person drop it with: stet undo %s", plain.ShellWord(id))
	case err != nil:
		return err
	case a.asJSON:
		if err := c.printJSON(p.Verdict(out)); err != nil {
			return err
		}
	case out.Status == canon.Decided:
		v := p.Verdict(out)
		for _, line := range [][2]string{
			{"chosen: ", agenttext.Inert(v.Chosen)}, {"verdict: ", v.Verdict}, {"because: ", v.Reason()}, {"", v.RuleLine(math.MaxInt)}, {"revealed: ", agenttext.Inert(v.Revealed)},
		} {
			if line[1] != "" {
				c.printf("%s%s\n", line[0], agenttext.Enclosed(line[1]))
			}
		}
	}
	if c.writeErr == nil {
		p.Heard(out)
	}
	id = out.ID // what was given may be its handle
	switch {
	case out.Status == canon.Pending && out.Proposal:
		return withHint(fmt.Errorf("timed out after %g s: proposal %s is still open", a.seconds, id), "%s", agenttext.WhileProposed(out.ID, p.Typing()))
	case out.Status == canon.Discarded && out.Proposal:
		return fmt.Errorf("proposal %s was discarded without a verdict", id)
	case out.Status == canon.Pending:
		return withHint(fmt.Errorf("timed out after %g s: question %s is still open", a.seconds, id),
			"a person answers it with: stet decide; wait again with: stet await %s", plain.ShellWord(id))
	case out.Status == canon.Discarded:
		return fmt.Errorf("question %s was discarded without a verdict, and its paths are free", id)
	}
	return nil
}
