package cli

import (
	"bufio"
	"context"
	"errors"
	"strings"

	"stet/canon"
	"stet/internal/ops"
	"stet/internal/plain"
)

var undoCommand = command{
	name:     "undo",
	summary:  "take back a verdict, or discard an open question",
	personal: true,
	args:     []operand{{name: "ID", complete: undoableIDs, optional: true}},
	about: `Move a question or a proposal one step back. With no ID, take back the latest
verdict. A decided one is open again, and loses the rule that it made unless
another verdict shares it. If the rule was edited since, a terminal asks whether
it goes too, and anywhere else it stays.

An open or a damaged one is discarded, which frees its files. stet prints how
to put it back.`,
	example: `stet undo`,
	setup:   func(*flagSet) runFunc { return runUndo },
}

func runUndo(ctx context.Context, c *console, args []string) error {
	if err := atMost(1, args); err != nil {
		return err
	}
	id := ""
	if len(args) == 1 {
		// An unset shell variable must not undo the latest verdict.
		id = args[0]
		if id == "" {
			return usagef("the id is empty")
		}
	}
	p, err := c.project()
	if err != nil {
		return err
	}
	var as ops.UndoOptions
	if it, rule := p.EditedRule(id); rule != nil && isTerminal(c.stdin) {
		if as, err = c.askAboutEdit(it, rule); err != nil {
			return err
		}
	}
	undone, err := p.UndoAs(ctx, id, as)
	switch {
	case errors.Is(err, ops.ErrNoVerdict):
		return withHint(err, "to discard an open question, name it: stet undo ID")
	case err != nil:
		return questionHint(p, id, err)
	case undone.Status == canon.Discarded:
		return c.printDiscarded(p, undone.ID)
	}
	c.printf("reopened %s\n", undone.ID)
	if undone.Rule != nil {
		c.printEntry("removed ", canon.Rule, *undone.Rule)
	}
	if undone.Kept != nil {
		c.printEntry("kept ", canon.Rule, *undone.Kept)
		c.warnf("rule %s was edited after the verdict, so it stays; remove it with: stet rule remove %[1]s", undone.Kept.Ref())
	}
	c.hintf("answer it again with: stet decide %s; another stet undo %[1]s would discard it", plain.ShellWord(undone.ID))
	return nil
}

// askAboutEdit asks whether a rule that was edited after its verdict goes with it.
func (c *console) askAboutEdit(it *canon.Item, rule *canon.Entry) (ops.UndoOptions, error) {
	c.warnf("rule %s was edited after the verdict, and now reads: %s", rule.Ref(), plain.Line(rule.Text+" "+rule.Detail()))
	c.warnf("remove it too? yes, or Enter to keep it")
	typed, err := bufio.NewReader(c.stdin).ReadString('\n')
	if err != nil {
		return ops.UndoOptions{}, errors.New("no answer came, so nothing was undone")
	}
	as := ops.UndoOptions{Unchanged: func(now *canon.Item) bool { return now != nil && now.ID == it.ID && now.DecidedAt == it.DecidedAt }}
	if matchWord(strings.TrimSpace(typed), []string{"yes"}) != "" {
		as.Remove = rule.FullRevision()
	}
	return as, nil
}

// printDiscarded says how to get the item back, since one undo too many discards it.
func (c *console) printDiscarded(p *ops.Project, id string) error {
	c.printf("discarded %s\n", id)
	store, err := p.Store()
	if err != nil {
		return err
	}
	kept := store.ItemDir(canon.Discarded, id)
	if it, _, err := store.Item(id); err != nil {
		c.warnf("it was damaged; its files are kept in %s", kept)
	} else {
		c.warnf("%s %s was open, with no verdict to take back, so it has left the queue", it.Noun(), id)
		c.hintf("put it back with: mv %s %s", plain.ShellWord(kept), plain.ShellWord(store.ItemDir(canon.Pending, id)))
	}
	return nil
}
