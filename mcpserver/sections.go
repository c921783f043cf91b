package mcpserver

import (
	"strings"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/client"
	"stet/internal/ops"
	"stet/internal/plain"
	"stet/internal/quotes"
	"stet/internal/rulebook"
)

const (
	claimsBudget     = 600 // tokens
	notesBudget      = 1500
	verdictsPerReply = 5
)

// section lists as many items as fit in a budget of tokens, and counts the
// rest. The first always fits.
func section[T any](heading string, items []T, line func(T) string, budget int, noun, seeRest string) string {
	lines := []string{heading}
	for i, item := range items {
		text := line(item)
		budget -= agenttext.Tokens(text) + 1
		if budget < 0 && i > 0 {
			lines = append(lines, plain.Count(len(items)-i, "more "+noun)+" held back; "+seeRest)
			break
		}
		lines = append(lines, text)
	}
	return strings.Join(lines, "\n")
}

// pathFlag repeats a path in a command that shows what was held back.
func pathFlag(path string) string {
	if path == "" {
		return ""
	}
	return " --path " + plain.ShellWord(plain.Clip(plain.Line(path), 300))
}

// rulesSection lists those that fit of the rules for a path, or of all. Their
// bodies are whole unless that would flood the reply.
func rulesSection(rules []canon.Entry, path string, budget int) string {
	if len(rules) == 0 {
		return "No rules apply."
	}
	if path == "" {
		rules = rulebook.NewestFirst(rules)
	}
	sent, heldBack := rulebook.Fit(rules, budget)
	list := func(line func(canon.Entry) string) string {
		lines := []string{"Rules (" + agenttext.RulesHeading + "):"}
		for _, rule := range sent {
			lines = append(lines, line(rule))
		}
		return strings.Join(lines, "\n")
	}
	text := list(agenttext.WholeRule)
	if agenttext.Tokens(text) > resourceBudget {
		text = list(agenttext.Rule)
	}
	if len(heldBack) > 0 {
		text += "\n" + plain.Count(len(heldBack), "more rule") + " held back; give stet_rules a path or a tag, or run: stet rules" + pathFlag(path)
	}
	return text
}

func notesSection(notes ops.NoteList, path string, budget int) string {
	if len(notes) == 0 {
		return "No notes found."
	}
	line := scopedNote
	if path != "" {
		line = func(n ops.Note) string { return agenttext.AnchoredNote(n.Entry, n.Place) }
	}
	return section("Notes ("+agenttext.NotesHeading+"):", notes, line, budget,
		"note", "give stet_notes a path or a query, or run: stet notes"+pathFlag(path))
}

func scopedNote(n ops.Note) string {
	return agenttext.AnchoredNote(n.Entry, n.Place) + " [" + agenttext.Triggers(n.Entry) + "]"
}

func claimsSection(claims []canon.Claim, path string, budget int, t client.Typing) string {
	if len(claims) == 0 {
		return ""
	}
	heading := "Open questions (do not write what they claim until the verdict):"
	if path != "" {
		heading = "This path is claimed, so do not write it until the verdict on:"
	}
	return section(heading, claims, agenttext.Claim, budget, "question", "run: stet status") +
		"\n" + agenttext.WhileAsked(claims[0].ID, t)
}

// verdictsSection lists verdicts that no agent has heard, and returns those too.
// If the reply lists a verdict's rule anyway, the rule is only named.
func verdictsSection(p *ops.Project, reply rulebook.Shown) (text string, included []canon.Outcome) {
	verdicts := p.Unheard()
	included = verdicts[:min(len(verdicts), verdictsPerReply)]
	if len(included) == 0 {
		return "", nil
	}
	text = "New from the person:"
	for _, out := range included {
		v := p.Verdict(out)
		text += "\n- " + v.Line(v.Entry != nil && reply.Lists(*v.Entry))
	}
	if rest := len(verdicts) - len(included); rest > 0 {
		text += "\n" + plain.Count(rest, "more verdict") + " held back; call stet_rules again"
	}
	return text, included
}

func quotesSection(list []quotes.Quote) string {
	if len(list) == 0 {
		return ""
	}
	return section("Quotes ("+agenttext.QuotesHeading+"):", list, agenttext.Quote, rulebook.Budget, "quote", "give stet_rules a path")
}
