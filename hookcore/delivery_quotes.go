package hookcore

import (
	"maps"
	"slices"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/plain"
	"stet/internal/quotes"
)

const quotesPerDelivery = 10

// sendQuotesAndNotes sends what follows the rules of files.
func (d *delivery) sendQuotesAndNotes(files []file) {
	for _, f := range merged(files) {
		d.sendQuotes(f.project, f.names)
	}
	d.sendAllNotes(files)
}

// sendQuotes sends what the person said in other conversations of the files
// with names, or of every file. A quote enforces nothing, so it holds no write.
func (d *delivery) sendQuotes(p *project, names []string) {
	due := slices.DeleteFunc(p.book.Quotes(names), func(q quotes.Quote) bool {
		heardItSaid := q.Session == d.ev.Session && d.ev.Agent == "" && !p.state.WasBriefed
		return heardItSaid || p.state.Quotes[q.ID] != "" || len(q.Globs) == 0 && names != nil && !d.hasStarted(p)
	})
	var lines []string
	for _, q := range due[:min(len(due), quotesPerDelivery)] {
		lines = append(lines, agenttext.Quote(q))
	}
	n := d.out.list("stet: "+agenttext.QuotesHeading+":", lines)
	for _, q := range due[:n] {
		p.state.Quotes[q.ID] = "“" + agenttext.Enclosed(plain.Clip(q.Text, 80)) + "”"
	}
	if n < len(due) {
		d.out.add("stet: " + plain.Count(len(due)-n, "more quote") + " will follow")
	}
}

// withdrawQuotes takes back the words whose proposal was turned down. An accepted one comes as a rule.
func (d *delivery) withdrawQuotes(p *project) {
	for _, id := range slices.Sorted(maps.Keys(p.state.Quotes)) {
		out, err := p.Outcome(id)
		if err == nil && out.Status == canon.Pending {
			continue
		}
		if out.Verdict != canon.Accepted {
			d.out.add("stet: the person has withdrawn the words " + p.state.Quotes[id])
		}
		delete(p.state.Quotes, id)
	}
}
