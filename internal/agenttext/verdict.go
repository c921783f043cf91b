package agenttext

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"stet/canon"
	"stet/internal/client"
	"stet/internal/plain"
)

// A Verdict is an outcome with what an agent needs to act on it. Its JSON is
// that of "stet await --json". A rule's number stands directly before its
// words, by which the hook knows that the agent has the rule.
type Verdict struct {
	Chosen string `json:"chosen,omitempty"` // the variant's own content, since its letter was shuffled
	canon.Outcome
	Ref      string `json:"ref,omitempty"`
	Rule     string `json:"rule"`
	Body     string `json:"body,omitempty"`
	Globs    string `json:"globs,omitempty"`
	Revealed string `json:"revealed"`         // like Rule, it hides the outcome's to keep this order
	Handle   string `json:"handle,omitempty"` // while it waits

	typing client.Typing
	Entry  *canon.Entry `json:"-"` // the rule, if this checkout has it
}

// VerdictOf completes one of a store's outcomes.
func VerdictOf(store *canon.Store, out canon.Outcome, t client.Typing) Verdict {
	v := Verdict{Outcome: out, Rule: out.Rule, Globs: out.Scope, Revealed: out.Revealed, typing: t}
	if out.Status == canon.Pending {
		v.Handle = canon.Handle(out.ID)
	}
	if out.Status != canon.Decided {
		return v
	}
	it, status, err := store.Item(out.ID)
	if err != nil || status != canon.Decided || it.Verdict != out.Verdict { // it has just been undone
		return v
	}
	v.Chosen = chosen(it)
	if rule, _ := store.RuleOf(it); rule != nil {
		v.Rule = rule.Text
		v.Body = rule.Detail()
		v.Globs = strings.Join(rule.Globs, ", ")
		if it.Personal || store.CheckoutOf(it).Dir() == store.Dir() { // elsewhere its number may be another rule's
			v.Ref, v.Entry = rule.Ref(), rule
		}
	}
	return v
}

// chosen returns the start of the variant that the person picked. One of pictures or sound goes by the asker's name for it.
func chosen(it *canon.Item) string {
	for _, variant := range it.Variants {
		if variant.Label == it.Verdict && it.Proposal == nil {
			var parts []string
			for _, b := range variant.Blocks {
				parts = append(parts, b.Text, b.Href)
			}
			return plain.Clip(cmp.Or(plain.Line(strings.Join(parts, " ")), it.Map[it.Verdict]), 500)
		}
	}
	return ""
}

// Reason returns the person's reason, unless the rule's words are the same.
func (v Verdict) Reason() string {
	if strings.TrimSuffix(plain.Line(v.Because), ".") == strings.TrimSuffix(plain.Line(v.Rule+" "+v.Body), ".") {
		return ""
	}
	return v.Because
}

// RuleLine returns the rule that the verdict left, with at most limit characters of its body, or "".
func (v Verdict) RuleLine(limit int) string {
	switch {
	case v.Entry != nil:
		return strings.TrimPrefix(bareRule(*v.Entry, limit), "- ") + scopeOf(*v.Entry)
	case v.Rule == "":
		return ""
	}
	rule := canon.Entry{Text: v.Rule, Body: v.Body}
	if v.Globs != "" {
		rule.Globs = []string{v.Globs}
	}
	return "rule: " + Enclosed(words(canon.Rule, rule, limit)) + scopeOf(rule)
}

// Line says how a question or a proposal stands. For an agent that has the rule already, it only names it.
func (v Verdict) Line(hasRule bool) string {
	switch {
	case v.Status == canon.Pending && v.Proposal:
		return "Proposal " + v.ID + " is still open. " + WhileProposed(v.ID, v.typing)
	case v.Status == canon.Discarded && v.Proposal:
		return "Proposal " + v.ID + " was discarded without a verdict, and is not a rule."
	case v.Status == canon.Pending:
		return "Question " + v.ID + " is still open. " + WhileAsked(v.ID, v.typing)
	case v.Status == canon.Discarded:
		return "Question " + v.ID + " was discarded without a verdict, and its paths are free."
	}
	cut := false
	clip := func(s string, limit int) string {
		s = strings.TrimSuffix(plain.Line(s), ".")
		cut = cut || utf8.RuneCountInString(s) > limit
		return Enclosed(plain.Clip(s, limit))
	}
	text := "Verdict on " + v.ID + ": "
	if v.Chosen != "" {
		text += `"` + strings.ReplaceAll(Inert(v.Chosen), `"`, `\"`) + `", shown as `
	}
	text += clip(v.Verdict, 300) + " (" + Inert(clip(v.Revealed, 700)) + ")."
	if v.Proposal {
		text = "Proposal " + v.ID + " was " + clip(v.Verdict, 300) + " by the person."
	}
	if v.Reason() != "" {
		text += " Because: " + clip(v.Because, 500) + "."
	}
	if cut {
		text += " Read it whole with: stet await " + v.ID + "."
	}
	switch {
	case v.Proposal && v.Verdict == canon.Rejected:
		text += " It is not a rule; do not propose it again."
	case v.Proposal && v.Rule == "":
		text += " Its rule has since been removed."
	case hasRule:
		text += " Follow rule " + v.Ref + ", which you have."
	case v.Rule != "":
		text += " Follow " + v.RuleLine(2000) // more could outgrow a hook's reply
	}
	return text
}
