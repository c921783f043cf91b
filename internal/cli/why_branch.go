package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"stet/internal/markdown"
	"stet/internal/ops"
	"stet/internal/plain"
)

var branchFormats = []string{"text", "markdown", "json"}

func whyBranch(ctx context.Context, c *console, args []string, base, format string) error {
	switch {
	case len(args) > 0:
		return usagef("--base explains the whole branch, and takes no path")
	case base == "":
		return usagef("--base needs a branch or a commit, such as origin/main")
	case !slices.Contains(branchFormats, format):
		return usagef("--format takes text, markdown or json, not %q", format)
	}
	p, err := c.project()
	if err != nil {
		return err
	}
	review, err := p.WhyBranch(ctx, base)
	switch {
	case err != nil:
		return err
	case format == "json":
		return c.printJSON(review)
	}
	branchPrinter{c, format == "markdown"}.print(review)
	return nil
}

// A branchPrinter writes one outline as plain text or as Markdown.
type branchPrinter struct {
	*console
	markdown bool
}

// text keeps people's words from being read as markup, or as a mention.
func (b branchPrinter) text(words string) string {
	if !b.markdown {
		return plain.Line(words)
	}
	return markdown.EscapeForAgent(plain.Line(words))
}

func (b branchPrinter) code(values ...string) string {
	var shown []string
	for _, value := range values {
		value = plain.Line(value)
		if b.markdown {
			ticks := "`"
			for strings.Contains(value, ticks) {
				ticks += "`"
			}
			if len(ticks) > 1 {
				value = " " + value + " "
			}
			value = ticks + value + ticks
		}
		shown = append(shown, value)
	}
	return strings.Join(shown, ", ")
}

func (b branchPrinter) heading(text string) {
	if b.markdown {
		b.printf("## %s\n\n", text)
	} else {
		b.printf("%s\n", b.paint(bold, text))
	}
}

func (b branchPrinter) print(r ops.BranchReview) {
	const shownFiles = 5
	b.heading("Rules that govern this branch")
	b.printf("%s since %s, under %s.\n\n", plain.Count(len(r.Files), "changed file"), b.code(r.Base), plain.Count(len(r.Rules), "rule"))
	for _, rule := range r.Rules {
		b.entry("Rule "+rule.Ref, rule.BranchEntry)
		if len(rule.Globs) == 0 {
			continue
		}
		files := b.code(rule.Files[:min(len(rule.Files), shownFiles)]...)
		if more := len(rule.Files) - shownFiles; more > 0 {
			files += fmt.Sprintf(" and %d more", more)
		}
		b.printf("  - governs %s\n", files)
	}
	if len(r.Rules) > 0 {
		b.printf("\n")
	}

	b.heading("Changes to the rules and notes")
	for _, change := range r.Changes {
		switch {
		case change.Before == nil:
			b.entry(fmt.Sprintf("Added %s %s", change.Kind, change.After.Ref), *change.After)
		case change.After == nil:
			b.entry(fmt.Sprintf("Removed %s %s", change.Kind, change.Before.Ref), *change.Before)
		default:
			b.entry(fmt.Sprintf("Changed %s %s, from", change.Kind, change.Before.Ref), *change.Before)
			b.entry("to", *change.After)
		}
	}
	for _, name := range r.Other {
		b.printf("- Changed %s\n", b.code(name))
	}
	if len(r.Changes)+len(r.Other) == 0 {
		b.printf("None.\n")
	}
}

func (b branchPrinter) entry(label string, e ops.BranchEntry) {
	where := "every file"
	if len(e.Globs) > 0 {
		where = b.code(e.Globs...)
	}
	label += ":"
	if b.markdown {
		label = "**" + label + "**"
	}
	b.printf("- %s %s (%s)\n", label, b.text(e.Text), where)
	if e.Body != "" {
		b.printf("  - %s\n", b.text(plain.Clip(plain.Line(e.Body), 600)))
	}
	for f, value := range e.Values() {
		b.printf("  - %s: %s\n", f.Flag(), b.code(value))
	}
}
