package ops

import (
	"context"
	"slices"
	"strings"
	"time"

	"stet/canon"
	"stet/internal/plain"
	"stet/internal/quotes"
)

// Relayed is an answer that waits for the person to confirm it.
type Relayed struct {
	quotes.Relay
	Quote   quotes.Quote
	Summary string // for the agent
}

// Relay passes on the person's answer to an open question: the variant, by the
// name or text that the asker gave it, and words that they typed since it was
// asked. The question stays open until they [Project.Accept] it.
func (p *Project) Relay(id, choice, words string) (r Relayed, err error) {
	if strings.TrimSpace(choice) == "" || strings.TrimSpace(words) == "" {
		return r, refusef("relaying an answer takes both the choice and a quote of the person's words")
	}
	it, status, err := p.Item(id)
	if err != nil {
		return r, err
	}
	handle, state := canon.Handle(it.ID), p.store.StateDir()
	if status != canon.Pending {
		return r, refusef("%s is %s already; await it without a choice to see how", it.ID, status)
	} else if it.Proposal != nil {
		return r, refusef("%s is a proposal; the person keeps it with %s", it.ID, p.Typing().Command("accept", handle))
	}
	refuse := func(why string) error {
		return refusef("nothing was relayed: %s. The person can answer with %s", why, p.Typing().Command("decide", handle, "..."))
	}
	if r.Quote, err = quotes.VerifyAnswer(state, quotes.Caller(state, words), words); err != nil {
		return r, refuse(err.Error())
	}
	if asked, _ := time.Parse(time.RFC3339, it.Created); r.Quote.At.Unix() < asked.Unix() {
		return r, refuse("the person typed those words before the question was asked")
	}
	named := variantsNamed(it, choice)
	if len(named) != 1 {
		return r, refuse("the choice must be the name or text that you gave to one variant, and it fits " + plain.Count(len(named), "variant"))
	}
	shown := plain.Clip(it.Map[named[0].Label], 50)
	if text := variantText(named[0]); text == it.Map[named[0].Label] {
		shown = plain.Clip(text, 150)
	} else if text != "" {
		shown += ": " + plain.Clip(text, 100)
	}
	r.Relay = quotes.Relay{Session: r.Quote.Session, ID: it.ID, Created: it.Created, Label: named[0].Label, Said: r.Quote.Text,
		Decides: "“" + plain.Clip(plain.Line(it.Question), 100) + "” with “" + shown + "”"}
	r.Summary = "Relayed, but " + it.ID + " stays open and its paths claimed until the person confirms. Ask them to type: " + p.Typing().Command("accept", handle)
	return r, quotes.KeepRelay(state, r.Relay)
}

// variantsNamed returns the variants whose name or text is choice, or failing that, holds it.
// A label is no name: the agent does not know how they were shuffled.
func variantsNamed(it *canon.Item, choice string) (named []canon.Variant) {
	choice = strings.ToLower(plain.Line(choice))
	for _, fits := range []func(text, choice string) bool{strings.EqualFold, hasPhrase} {
		for _, words := range []func(canon.Variant) string{func(v canon.Variant) string { return it.Map[v.Label] }, variantText} {
			named = slices.DeleteFunc(slices.Clone(it.Variants), func(v canon.Variant) bool { return !fits(strings.ToLower(words(v)), choice) })
			if len(named) > 0 {
				return named
			}
		}
	}
	return nil
}

// hasPhrase reports whether text holds part. A single letter does not count, since it would be a label.
func hasPhrase(text, part string) bool { return len(part) > 1 && strings.Contains(text, part) }

func variantText(v canon.Variant) string {
	var parts []string
	for _, b := range v.Blocks {
		parts = append(parts, b.Text, b.Href)
	}
	return plain.Line(strings.Join(parts, " "))
}

// Confirm gives a relayed answer as the person's verdict. Their words are the
// reason, and make no rule, unless d says otherwise.
func (p *Project) Confirm(ctx context.Context, r quotes.Relay, d Decision) (Ruling, error) {
	d.Label, d.Created = r.Label, r.Created
	if d.Because == "" {
		d.Because = plain.Clip(r.Said, maxQuoteChars)
	}
	if d.Rule == nil {
		d.Rule = new("")
	}
	return p.Decide(ctx, r.ID, d)
}

// Withdraw drops a relayed answer that the person did not mean.
func (p *Project) Withdraw(r quotes.Relay) error {
	return quotes.KeepRelay(p.store.StateDir(), quotes.Relay{ID: r.ID})
}

// Relayed returns the answer that waits to be confirmed for an item, if there is one.
func (p *Project) Relayed(id string) (quotes.Relay, bool) {
	if it, _, err := p.Item(id); err == nil {
		for _, r := range quotes.Relays(p.store.StateDir()) {
			if r.ID == it.ID && r.Created == it.Created {
				return r, true
			}
		}
	}
	return quotes.Relay{}, false
}
