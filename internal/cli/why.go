package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/ops"
	"stet/internal/plain"
	"stet/internal/rulebook"
)

var whyCommand = command{
	name:    "why",
	summary: "show what applies to a file, and where each entry came from",
	args:    []operand{pathOperand.orNone()},
	about: `Show the open questions, rules and notes that apply to PATH, in the order that an
agent gets them, with the origin and use of each.`,
	example: `stet why billing/tax.go`,
	setup: func(flags *flagSet) runFunc {
		base := flags.text("base", gitRefOperand, "instead of PATH, for a reviewer: the rules that govern what this branch has changed since it left REF, and its changes to rules and notes")
		format := bind(flags, new("text"), "format", oneOf(branchFormats...), "with --base: how to print it")
		asJSON := flags.toggle("json", "print {path, rules, notes, claims}")
		return func(ctx context.Context, c *console, args []string) error {
			if *asJSON && flags.Changed("base") {
				*format = "json"
			}
			if flags.Changed("base") {
				return whyBranch(ctx, c, args, *base, *format)
			} else if flags.Changed("format") {
				return usagef("--format goes with --base; for one path there is --json")
			}
			if len(args) == 0 || args[0] == "" {
				return usagef("the path is missing")
			}
			if err := atMost(1, args); err != nil {
				return err
			}
			p, err := c.project()
			if err != nil {
				return err
			}
			why, err := p.Why(ctx, args[0], agenttext.NotesPerFile)
			switch {
			case err != nil:
				return err
			case *asJSON:
				return c.printJSON(why)
			}
			c.printWhy(why)
			return nil
		}
	},
}

func (c *console) printWhy(why ops.Explanation) {
	c.printf("%s: %s, %s, %s\n", plain.Line(why.Path), plain.Count(len(why.Rules), "rule"), plain.Count(len(why.Notes), "note"), plain.Count(len(why.Claims), "claim"))
	if len(why.Claims) > 0 {
		c.printf("\n%s\n", c.paint(bold, "claims (agents cannot write here until the verdict)"))
	}
	for _, claim := range why.Claims {
		facts := "matches " + agenttext.Globs([]string{claim.Matched})
		if asked, err := time.Parse(time.RFC3339, claim.Asked); err == nil {
			facts += "; asked " + ago(time.Since(asked))
		}
		c.printf("%s\n    %s\n", agenttext.Claim(claim.Claim), c.paint(faint, facts+"; answer with: stet decide "+plain.ShellWord(claim.ID)))
	}
	c.printReasons(canon.Rule, agenttext.RulesHeading, why.Rules, fmt.Sprintf("a delivery holds %d tokens of rules", rulebook.Budget))
	c.printReasons(canon.Note, agenttext.NotesHeading, why.Notes, fmt.Sprintf("a file brings %d notes at a time", agenttext.NotesPerFile))
}

func (c *console) printReasons(kind canon.Kind, heading string, reasons []ops.Reason, limit string) {
	if len(reasons) > 0 {
		c.printf("\n%s\n", c.paint(bold, string(kind)+"s ("+heading+")"))
	}
	for _, r := range reasons {
		if kind == canon.Rule {
			c.printf("%s\n", agenttext.WholeRule(r.Entry))
		} else {
			c.printf("%s [%s]\n", agenttext.Note(r.Entry), agenttext.Globs(r.Globs))
		}
		for _, fact := range []string{whyItApplies(r) + "; id " + r.ID, reasonOrigin(r), reasonUsage(r)} {
			if fact != "" {
				c.printf("    %s\n", c.paint(faint, agenttext.Inert(fact)))
			}
		}
		if r.Stale {
			c.printf("    %s\n", c.paint(red, "stale: its anchor "+agenttext.Inert(plain.Clip(r.Anchor, 80))+" is gone; remove it with: stet note remove "+r.ID))
		}
		if r.HeldBack {
			c.printf("    %s\n", c.paint(red, "held back: "+limit))
		}
	}
}

func whyItApplies(r ops.Reason) string {
	text := "matches " + r.Matched
	if len(r.Globs) == 0 {
		text = "applies to every file"
	} else if r.Matched == "" {
		text = "its code has moved here"
	}
	if r.Origin != "" && r.Entry.Waits() {
		text = strings.Replace(text, "every file", "the whole project", 1) + ", but comes only before its commands"
	}
	if r.Moved {
		text += fmt.Sprintf("; its code has moved to %s:%d", r.File, r.Line)
	} else if r.File != "" {
		text += fmt.Sprintf("; anchored at %s:%d", r.File, r.Line)
	}
	return text
}

func reasonOrigin(r ops.Reason) string {
	var made, parts []string
	switch r.Origin {
	case "", canon.FromProject:
	case canon.FromUser:
		parts = append(parts, "yours, in all your repositories")
	default:
		parts = append(parts, "from the pack "+r.Origin)
	}
	if r.Source != "" {
		made = append(made, "from "+r.Source)
	} else if r.From != "" {
		made = append(made, "from "+r.From)
	}
	if r.Date != "" {
		made = append(made, "on "+r.Date)
	}
	if len(made) > 0 {
		parts = append(parts, "made "+strings.Join(made, " "))
	}
	switch commit := r.Commit; {
	case r.Uncommitted:
		parts = append(parts, "not committed yet")
	case commit != nil && commit.Cutoff:
		parts = append(parts, "its author is beyond this shallow clone")
	case commit != nil:
		parts = append(parts, fmt.Sprintf("committed by %s on %s (%.8s)", commit.Author, commit.Time.Format(time.DateOnly), commit.ID))
	}
	return strings.Join(parts, "; ")
}

func reasonUsage(r ops.Reason) string {
	if r.Delivered+r.Denied == 0 {
		return "never delivered in this clone"
	}
	return usageWords(r.Delivered, r.Held, r.Stopped) + ", last used " + ago(time.Since(r.LastUsed))
}

// usageWords counts the uses of a rule. A held write waited until the rule was read, and a stopped one broke its check.
func usageWords(delivered, held, stopped int) string {
	text := "delivered " + plain.Count(delivered, "time")
	if held > 0 {
		text += ", held " + plain.Count(held, "write")
	}
	if stopped > 0 {
		text += ", stopped " + plain.Count(stopped, "write")
	}
	return text
}
