package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"stet/internal/learn/history"
	"stet/internal/learn/mirror"
	"stet/internal/plain"
)

func (c *console) printWishes(wishes []mirror.Wish) {
	c.printf("\n%s\n", c.paint(bold, "Wishes that you have repeated"))
	for _, w := range wishes {
		rule := "no rule here covers it"
		if w.Rule != "" {
			rule = "rule " + w.Rule + " covers it"
		}
		c.printf("%s  “%s”\n        %s\n", c.times(w.Count), plain.Clip(plain.Line(w.Text), 160), c.paint(faint, "in "+plain.Count(w.Conversations, "conversation")+"; "+rule))
	}
	if len(wishes) == 0 {
		c.printf("  None yet, in two conversations.\n")
	}
}

func (c *console) printMirrorTotals(p *mirror.Summary) {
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
			c.printf("%s%s  you %s\n", gap, c.times(row.n), row.what)
			gap = ""
		}
	}
}

func (c *console) printMirrorPeriods(p *mirror.Summary) {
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

func (c *console) printMirrorFiles(files []mirror.File) {
	c.printf("\n%s  %s\n", c.paint(bold, "Most argued files"), c.paint(faint, "edited just before a correction"))
	several := slices.ContainsFunc(files, func(f mirror.File) bool { return f.Project != files[0].Project })
	for _, f := range files {
		if several {
			f.Path = f.Project + "/" + f.Path
		}
		c.printf("%s  %s\n", c.times(f.Corrections), lastColumns(plain.Line(f.Path), 70))
	}
	if len(files) == 0 {
		c.printf("  No file has drawn two corrections.\n")
	}
}

func (c *console) printMirrorPhrases(phrases []mirror.Phrase) {
	c.printf("\n%s\n", c.paint(bold, "Phrases that you repeat"))
	for _, phrase := range phrases {
		c.printf("%s  “%s”  %s\n", c.times(phrase.Count), lastColumns(plain.Line(phrase.Text), 45),
			c.paint(faint, "in "+plain.Count(phrase.Conversations, "conversation")))
	}
	if len(phrases) == 0 {
		c.printf("  No phrase yet, three times and in two conversations.\n")
	}
}

func (c *console) times(n int) styled { return c.paint(bold, fmt.Sprintf("%5d×", n)) }
