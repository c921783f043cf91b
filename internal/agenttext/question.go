package agenttext

import (
	"strings"
	"unicode/utf8"

	"stet/canon"
	"stet/internal/plain"
)

// Claim returns an open question as a list item.
func Claim(c canon.Claim) string {
	line := "- " + Inert(c.ID) + `: "` + strings.ReplaceAll(Inert(plain.Clip(c.Question, 200)), `"`, `\"`) + `"`
	if len(c.Globs) > 0 {
		line += " claims " + Globs(c.Globs)
	}
	return line
}

// Meanwhile says what to do while a question is open.
func Meanwhile(id string) string {
	return "Work on other files, or wait with stet_await (or: stet await " + plain.ShellWord(id) + "). " +
		"Tell the person that it waits for them; they judge it by running stet."
}

// Unbinding says what to do while a proposal is open.
func Unbinding(id string) string {
	return "It binds nobody and holds nothing up, so carry on. Tell the person that it waits for them; " +
		"they review it by running stet, or: stet accept " + plain.ShellWord(id)
}

// Outcome says how a question or a proposal stands, on one line.
func Outcome(o canon.Outcome) string {
	switch {
	case o.Status == canon.Pending && o.Proposal:
		return "Proposal " + o.ID + " is still open. " + Unbinding(o.ID)
	case o.Status == canon.Discarded && o.Proposal:
		return "Proposal " + o.ID + " was discarded without a verdict, and is not a rule."
	case o.Status == canon.Pending:
		return "Question " + o.ID + " is still open. " + Meanwhile(o.ID)
	case o.Status == canon.Discarded:
		return "Question " + o.ID + " was discarded without a verdict, and its paths are free."
	}
	cut := false
	clip := func(s string, limit int) string {
		s = strings.TrimSuffix(plain.Line(s), ".")
		cut = cut || utf8.RuneCountInString(s) > limit
		return Enclosed(plain.Clip(s, limit))
	}
	text := "Verdict on " + o.ID + ": " + clip(o.Verdict, 300) + " (" + Inert(clip(o.Revealed, 700)) + ")."
	if o.Proposal {
		text = "Proposal " + o.ID + " was " + clip(o.Verdict, 300) + " by the person."
	}
	if o.Because != "" {
		text += " Because: " + clip(o.Because, 500) + "."
	}
	switch {
	case o.Proposal && o.Verdict == canon.Rejected:
		text += " It is not a rule; do not propose it again."
	case o.Proposal && o.Rule == "":
		text += " Its rule has since been removed."
	case o.Scope != "":
		text += " Rule, in " + Globs([]string{o.Scope}) + ": " + clip(o.Rule, 500) + "."
	case o.Rule != "" && (o.Proposal || plain.Line(o.Rule) != plain.Line(o.Because)):
		text += " Rule: " + clip(o.Rule, 500) + "."
	}
	if cut {
		text += " Read it whole with: stet await " + o.ID
	}
	return text
}
