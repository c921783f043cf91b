package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"stet/canon"
	"stet/internal/field"
	"stet/internal/ops"
	"stet/internal/plain"
)

// Claude Code shows four lines of a message, each cut at the terminal's edge.
// Each field costs the person an Enter, and in a form with no field Enter declines.
// So the first page has exactly one field, and editing has a page of its own.
const (
	pageLines   = 4
	pageColumns = 74 // of a terminal with 80
)

// The answers to a first page. Each has its own initial, which selects it.
const (
	keepIt  = "keep"
	keepAll = "all my repositories"
	editIt  = "edit"
	notNow  = "later"
	dropIt  = "no"
	meantIt = "yes"
)

const (
	answerKey = "answer"
	everyFile = "**"
)

// An edit is what the second page holds.
type edit struct {
	Rule, Globs string
	Personal    bool
	Typed       bool // by the person, and not saved
}

// page returns the first page, and whether it shows all that the person would agree to.
func (f *form) page(ctx context.Context, p *ops.Project, it *canon.Item) (_ mcp.ElicitationParams, fits bool) {
	if f.Relay != nil {
		return f.choice([]string{"Answer " + f.Relay.Decides}, "Is that your verdict?", meantIt, notNow, dropIt)
	}
	lines := []string{"Rule: " + it.Question, "For: " + cmp.Or(strings.Join(it.Scope(), ", "), "every file")}
	if ref := it.Proposal.For; ref != "" {
		lines[0] = "Add to rule " + ref + ": " + it.Question
	}
	var terms []string
	for of, value := range it.Proposal.Fields().Values() {
		if of.Role != field.Example {
			terms = append(terms, of.Key+": "+value)
		}
	}
	if today := p.PreviewCheck(ctx, nil, nil, it.Proposal.Fields(), it.Scope()).Today; today != "" {
		terms = append(terms, today)
	}
	if len(terms) > 0 {
		lines = append(lines, "With "+strings.Join(terms, "; "))
	}
	return f.choice(lines, "Make this a rule?", keepIt, keepAll, editIt, notNow, dropIt)
}

// choice returns a page on which the first of some answers is selected.
func (f *form) choice(lines []string, title string, answers ...string) (_ mcp.ElicitationParams, fits bool) {
	shown := wrap(lines...)
	if len(shown) > pageLines {
		shown = wrap(strings.Join(lines, " · "))
	}
	schema := objectSchema(map[string]any{answerKey: map[string]any{
		"type": "string", "title": title, "enum": answers, "default": answers[0],
		"description": "You said: “" + plain.Clip(plain.Line(f.Said), 300) + "”",
	}})
	schema["required"] = []string{answerKey}
	return mcp.ElicitationParams{Message: strings.Join(shown, "\n"), RequestedSchema: schema}, len(shown) <= pageLines
}

// page returns the page for rewording. Its keys sort in the order that they are shown in.
func (e *edit) page(message string) *mcp.ElicitationParams {
	return &mcp.ElicitationParams{Message: strings.Join(wrap(message), "\n"), RequestedSchema: objectSchema(map[string]any{
		"rule":  map[string]any{"type": "string", "title": "Rule", "default": e.Rule},
		"scope": map[string]any{"type": "string", "title": "For", "default": e.Globs, "description": "Globs, with commas; " + everyFile + " is every file"},
		"user":  map[string]any{"type": "boolean", "title": "In all my repositories", "default": e.Personal},
	})}
}

// apply does what the values of a page say. It returns what to tell the person, or another page.
func (f *form) apply(ctx context.Context, p *ops.Project, values map[string]any) (done string, next *mcp.ElicitationParams, err error) {
	text := func(key string) string {
		value, _ := values[key].(string)
		return plain.Line(value)
	}
	d := ops.Decision{Created: f.Created}
	undo := "; to take that back: stet undo " + canon.Handle(f.ID)
	switch answer := text(answerKey); {
	case f.Relay != nil && answer == meantIt:
		_, err := p.Confirm(ctx, *f.Relay, d)
		return "you answered " + f.Relay.Decides + undo, nil, err
	case f.Relay != nil && answer == dropIt:
		return "", nil, p.Withdraw(*f.Relay)
	case f.Relay != nil:
		return "", nil, nil
	case f.Edit != nil && len(values) > 0:
		f.Edit = &edit{Rule: text("rule"), Globs: text("scope"), Personal: values["user"] == true, Typed: true}
		d.Personal = f.Edit.Personal
		if f.Edit.Globs == "" {
			return "", f.Edit.page("Not kept yet: say which files it is for."), nil
		}
		d.Rule = &f.Edit.Rule
		d.Globs = []string{f.Edit.Globs}
		if f.Edit.Globs == everyFile {
			d.Globs = []string{}
		}
	case answer == editIt:
		it, _, err := p.Item(f.ID)
		if err != nil {
			return "", nil, err
		}
		f.Edit = &edit{Rule: it.Question, Globs: cmp.Or(strings.Join(it.Scope(), ", "), everyFile)}
		return "", f.Edit.page("Accept keeps the rule as you word it here."), nil
	case answer == dropIt:
		_, err := p.Reject(ctx, f.ID, d)
		return "rejected " + f.ID + undo, nil, err
	case answer == keepAll:
		d.Personal = true
	case answer != keepIt:
		return "", nil, nil
	}
	ruling, err := p.Accept(ctx, f.ID, d)
	if f.Edit != nil && errors.Is(err, canon.ErrInvalid) {
		return "", f.Edit.page("Not kept yet: " + plain.Line(err.Error())), nil
	} else if err != nil {
		return "", nil, err
	}
	f.Edit = nil
	return "kept as rule " + ruling.Rule.Ref() + ": " + ruling.Rule.Text + undo, nil, nil
}

// wrap breaks lines to fit a page, at a space where there is one.
func wrap(lines ...string) (wrapped []string) {
	for _, line := range lines {
		for line != "" {
			end := lineEnd(line)
			wrapped = append(wrapped, line[:end])
			line = strings.TrimPrefix(line[end:], " ")
		}
	}
	return wrapped
}

func lineEnd(text string) int {
	const firstWide = 0x2E80 // Chinese, Japanese and emoji lie above it
	columns, space := 0, 0
	for i, r := range text {
		if r == ' ' {
			space = i
		} else if r >= firstWide {
			columns++
		}
		columns++
		if columns > pageColumns {
			return cmp.Or(space, i)
		}
	}
	return len(text)
}
