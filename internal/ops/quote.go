package ops

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/english"
	"stet/internal/plain"
	"stet/internal/quotes"
	"stet/internal/rulebook"
	"stet/internal/scope"
	"stet/internal/session"
)

// verifyQuote finds words among what the person typed in the calling session.
func (p *Project) verifyQuote(words string) (quotes.Quote, error) {
	store, err := p.Store()
	if err != nil {
		return quotes.Quote{}, quotes.ErrNoRecord
	}
	return quotes.Verify(store.StateDir(), quotes.Caller(store.StateDir(), words), words)
}

// Quotes returns the person's words that stand in for a rule on a path, or with none, on any.
func (p *Project) Quotes(path string) []quotes.Quote {
	store, err := p.Store()
	if err != nil {
		return nil
	} else if path == "" {
		return rulebook.Open(store).AllQuotes()
	}
	return rulebook.Open(store).Quotes(store.Names(path))
}

func evidenceOf(q quotes.Quote) canon.Evidence {
	source := "typed in the chat, " + q.At.Format(time.DateOnly)
	if q.Question != "" {
		source += ", in answer to: " + q.Question
	}
	return canon.Evidence{Quote: q.Text, Source: source}
}

// keepQuote has later sessions sent the quote for as long as its proposal waits, and says so.
func (p *Project) keepQuote(id string, q quotes.Quote) string {
	it, _, err := p.store.Item(id)
	if err == nil {
		q.ID, q.Globs = id, it.Scope()
		err = quotes.Keep(p.store.StateDir(), q)
	}
	if err != nil {
		return "The quote could not be kept for later sessions: " + plain.Line(err.Error()) + "."
	}
	return "Until then later sessions are sent the person's words: “" + agenttext.Enclosed(q.Text) + "”"
}

// restated returns the rule that a proposal and its quote say over again, or nil.
func (p *Project) restated(it *canon.Item, q quotes.Quote) *canon.Entry {
	list, _ := rulebook.Open(p.store).All()
	i := slices.IndexFunc(list.Entries, func(rule canon.Entry) bool { return rulebook.Says(rule, it.Question) })
	if i < 0 {
		i = slices.IndexFunc(list.Entries, func(rule canon.Entry) bool {
			// The person said all that the rule says, and the agent heard little else in it.
			const most = 2.0 / 3
			return english.Similar(q.Text, rule.Text) || english.Includes(q.Text, rule.Text) && english.Overlap(it.Question, rule.Text) >= most
		})
	}
	if i < 0 {
		return nil
	}
	return &list.Entries[i]
}

// reportSaidAgain tells the person that a rule did not hold, why that may be, and how to mend it.
func (p *Project) reportSaidAgain(rule canon.Entry, it *canon.Item, q quotes.Quote) (notice string) {
	delivered := session.Open(p.store.StateDir(), q.Session, "").HasHad(rule.ID)
	typing := p.Typing()
	edit := typing.Command("rule edit", rule.Ref())
	var fixes []string
	if !scope.Inside(it.Scope(), rule.Globs) {
		wider := "**"
		if len(it.Scope()) > 0 {
			wider = strings.Join(slices.Concat(rule.Globs, slices.DeleteFunc(slices.Clone(it.Scope()), func(g string) bool { return slices.Contains(rule.Globs, g) })), ",")
		}
		fixes = append(fixes, "widen it from "+scopeWords(rule.Globs)+": "+edit+" --globs "+plain.ShellWord(wider))
	} else if !delivered && len(rule.Globs) > 0 {
		fixes = append(fixes, "widen it from "+scopeWords(rule.Globs)+": "+edit+" --globs GLOB")
	}
	if !delivered && !rule.Pinned {
		fixes = append(fixes, "keep it from being held back: "+edit+" --pin")
	}
	if rule.Enforced() {
		fixes = append(fixes, "tighten its check: "+edit+" --forbid RE")
	} else {
		fixes = append(fixes, "have it enforced: "+edit+" --forbid RE")
	}
	if !rulebook.Says(rule, it.Question) {
		fixes = append(fixes, "or, if this is another rule: "+typing.Command("rule", typing.Text(it.Question))+globFlag(it.Scope()))
	}
	had := "had not been delivered to this session"
	if delivered {
		had = "had been delivered to this session"
	}
	notice = fmt.Sprintf("you had to say rule %s again (“%s”), so it did not hold. It %s. To mend it:\n  %s",
		rule.Ref(), plain.Clip(plain.Line(rule.Text), 200), had, strings.Join(fixes, "\n  "))
	said := session.Use{At: time.Now(), Effect: session.SaidAgain, ID: rule.ID, Count: 1}
	_ = session.LogUses(p.store.StateDir(), []session.Use{said})   // a lost line costs only a count
	_ = session.LeaveNotice(p.store.StateDir(), q.Session, notice) // the agent is told as well
	return notice
}

func globFlag(globs []string) string {
	if len(globs) == 0 {
		return ""
	}
	return " --globs " + plain.ShellWord(strings.Join(globs, ","))
}
