package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"stet/internal/learn"
	"stet/internal/learn/history"
	"stet/internal/learn/mirror"
	"stet/internal/ops"
	"stet/internal/plain"
)

var mirrorCommand = command{
	name:    "mirror",
	summary: "show how you talk to your agents",
	about: `Read your past conversations. Show the wishes that you have repeated and whether
a rule covers each, your corrections over time, and the files that drew the most.
It downloads, sends and writes nothing.`,
	example: `stet mirror`,
	setup: func(flags *flagSet) runFunc {
		from := flags.text("from", dirOperand, "read the *.jsonl files below DIR, or one file, instead")
		asJSON := flags.toggle("json", "print {sessions: [{file, typed}], typed, …}")
		return func(ctx context.Context, c *console, args []string) error {
			if err := atMost(0, args); err != nil {
				return withHint(err, "name a directory with: stet mirror --from DIR")
			} else if *from == "" && flags.Changed("from") {
				return usagef("--from needs a value")
			}
			p, err := mirror.Summarize(ctx, *from, func(warning string) { c.warnf("%s", warning) })
			switch {
			case errors.Is(err, history.ErrNoHistory):
				c.warnf("%s", err)
				c.hintf("if they are elsewhere: stet mirror --from DIR")
			case errors.Is(err, history.ErrFormatMoved):
				return withHint(err, "if these are an agent's conversations, look for a newer stet")
			case err != nil:
				return err
			}
			c.markCovered(p.Wishes)
			if *asJSON {
				return c.printJSON(p)
			} else if p.Typed > 0 {
				portraitTotals(c, p)
				c.printWishes(p.Wishes)
				portraitPeriods(c, p)
				portraitFiles(c, p.Files)
				portraitPhrases(c, p.Phrases)
				c.printf("\n%s\n", c.paint(faint, "Corrections are told by their wording, in English, so take them as estimates."))
			}
			return nil
		}
	},
}

// markCovered names the rule, of this project or the person's own, that covers each wish. Without any it marks none.
func (c *console) markCovered(wishes []mirror.Wish) {
	if len(wishes) == 0 {
		return
	}
	if p, err := ops.Open(".", func(string) {}); err == nil {
		learn.MarkCovered(p, wishes)
	}
}

func (c *console) printWishes(wishes []mirror.Wish) {
	c.printf("\n%s\n", c.paint(bold, "Wishes that you have repeated"))
	for _, w := range wishes {
		rule := "no rule here covers it"
		if w.Rule != "" {
			rule = "rule " + w.Rule + " covers it"
		}
		c.printf("%s  “%s”\n        %s\n", portraitTimes(c, w.Count), plain.Clip(plain.Line(w.Text), 160), c.paint(faint, "in "+plain.Count(w.Conversations, "conversation")+"; "+rule))
	}
	if len(wishes) == 0 {
		c.printf("  None yet, in two conversations.\n")
	}
}

func portraitTotals(c *console, p *mirror.Summary) {
	c.printf("%s in %s", c.paint(bold, plain.Count(p.Typed, "typed turn")), plain.Count(p.Conversations, "conversation"))
	if first, last := p.First.Format("2 Jan 2006"), p.Last.Format("2 Jan 2006"); first != last {
		c.printf(", %s to %s", first, last)
	} else if !p.First.IsZero() {
		c.printf(", %s", first)
	}
	var with []string
	for _, a := range history.Assistants() {
		if n := p.Assistants[a.Name]; n > 0 {
			with = append(with, fmt.Sprintf("%d to %s", n, a.Title))
		}
	}
	c.printf("\n%s\n", c.paint(faint, strings.Join(with, " · ")))
	gap := "\n"
	for _, row := range []struct {
		n    int
		what string
	}{
		{p.Interruptions, "interrupted the agent"},
		{p.Rejections, "refused a tool call and said why"},
		{p.Attached, "allowed a tool call and added a word"},
		{p.Answered, "answered the assistant's question"},
		{p.Queued, "spoke while the agent was busy"},
	} {
		if row.n > 0 {
			c.printf("%s%s  you %s\n", gap, portraitTimes(c, row.n), row.what)
			gap = ""
		}
	}
}

func portraitPeriods(c *console, p *mirror.Summary) {
	summary := fmt.Sprintf("%d of %s", p.Corrections, plain.Count(p.Messages, "message"))
	if p.Messages >= mirror.MinMessages {
		summary += fmt.Sprintf(", %.0f%%", 100*float64(p.Corrections)/float64(p.Messages))
	}
	c.printf("\n%s  %s\n", c.paint(bold, "Corrections"), summary)
	const width = 40
	most := width // at most one cell a message
	for _, period := range p.Periods {
		most = max(most, period.Messages)
	}
	layout := map[string]string{"day": "_2 Jan 2006", "week": "wk _2 Jan 06", "month": "Jan 2006", "year": "2006"}[p.Unit]
	for _, period := range p.Periods {
		if period.AfterGap {
			c.printf("  %s\n", c.paint(faint, "⋮"))
		}
		start, _ := time.Parse(time.DateOnly, period.Start)
		cells := func(n int) int { return max(min(n, 1), (n*width+most/2)/most) }
		all, corrected, share := cells(period.Messages), cells(period.Corrections), ""
		if period.Messages >= mirror.MinMessages {
			share = fmt.Sprintf("%5.0f%%", 100*float64(period.Corrections)/float64(period.Messages))
		}
		figures := strings.TrimRight(fmt.Sprintf("%4d of %-4d%s", period.Corrections, period.Messages, share), " ")
		c.printf("  %-12s  %s%s%s %s\n", start.Format(layout), c.paint(red, strings.Repeat("█", corrected)),
			c.paint(faint, strings.Repeat("░", all-corrected)), strings.Repeat(" ", width-all), figures)
	}
	halves := fmt.Sprintf("%.0f%% in the earlier half, %.0f%% in the later", 100*p.Trend.Earlier, 100*p.Trend.Later)
	switch p.Trend.Verdict {
	case mirror.TooLittle:
		c.printf("  Too little data to show a trend.\n")
	case mirror.Unclear:
		c.printf("  No clear trend: %s.\n", halves)
	default:
		c.printf("  The share is %s: %s.\n", p.Trend.Verdict, halves)
	}
}

func portraitFiles(c *console, files []mirror.File) {
	c.printf("\n%s  %s\n", c.paint(bold, "Most argued files"), c.paint(faint, "edited just before a correction"))
	several := slices.ContainsFunc(files, func(f mirror.File) bool { return f.Project != files[0].Project })
	for _, f := range files {
		if several {
			f.Path = f.Project + "/" + f.Path
		}
		c.printf("%s  %s\n", portraitTimes(c, f.Corrections), lastColumns(plain.Line(f.Path), 70))
	}
	if len(files) == 0 {
		c.printf("  No file has drawn two corrections.\n")
	}
}

func portraitPhrases(c *console, phrases []mirror.Phrase) {
	c.printf("\n%s\n", c.paint(bold, "Phrases that you repeat"))
	for _, phrase := range phrases {
		c.printf("%s  “%s”  %s\n", portraitTimes(c, phrase.Count), lastColumns(plain.Line(phrase.Text), 45),
			c.paint(faint, "in "+plain.Count(phrase.Conversations, "conversation")))
	}
	if len(phrases) == 0 {
		c.printf("  No phrase yet, three times and in two conversations.\n")
	}
}

func portraitTimes(c *console, n int) styled { return c.paint(bold, fmt.Sprintf("%5d×", n)) }

// lastColumns keeps the end of text, taking East Asian characters and emoji as two columns wide.
func lastColumns(text string, width int) string {
	runes := []rune(text)
	for i, r := range slices.Backward(runes) {
		if width--; r >= 0x1100 {
			width--
		}
		if width < 1 {
			return "…" + string(runes[i+1:])
		}
	}
	return text
}
