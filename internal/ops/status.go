package ops

import (
	"stet/canon"
	"stet/internal/buildinfo"
	"stet/internal/field"
)

// A Status is a project at a glance. Its JSON is that of "stet status --json".
type Status struct {
	Version string         `json:"version"`
	Root    string         `json:"root"`
	Pending []Question     `json:"pending"`
	Broken  []canon.Broken `json:"broken"`
	Rules   int            `json:"rules"`
	Scoped  int            `json:"scoped"` // rules with globs

	Notes     int      `json:"notes"`
	Discarded []string `json:"discarded"` // ids, oldest first
}

// A Question is an open item, without anything that tells its variants apart.
type Question struct {
	ID       string   `json:"id"`
	Question string   `json:"question"`
	Globs    []string `json:"globs"`
	Labels   []string `json:"labels"`
	Handle   string   `json:"handle"`
	// Proposal marks a suggested rule: Question is its wording, and Globs its scope, not a claim.
	Proposal  bool `json:"proposal,omitempty"`
	field.Set      // a proposal's
	Quotes    int  `json:"-"` // in a proposal's evidence

	urls []string
}

// Status counts the canon and lists the queue, oldest first. A canon file that
// cannot be read is a warning, so that the queue still shows.
func (p *Project) Status() (Status, error) {
	s := Status{Version: buildinfo.Version(), Root: p.Root(), Pending: []Question{}, Broken: []canon.Broken{}, Discarded: []string{}}
	if p.store == nil {
		p.warnNoProject()
		return s, nil
	}
	entries := func(kind canon.Kind) []canon.Entry {
		list, err := everyEntry(p.store, kind)
		p.warnProblems(list.Problems)
		if err != nil {
			p.warnf("%v", err)
		}
		return list.Entries
	}
	for _, rule := range entries(canon.Rule) {
		s.Rules++
		if len(rule.Globs) > 0 {
			s.Scoped++
		}
	}
	s.Notes = len(entries(canon.Note))

	pending, broken, err := p.store.Items(canon.Pending)
	if err != nil {
		return s, err
	}
	s.Broken = orEmpty(broken)
	for _, it := range pending {
		q := Question{ID: it.ID, Handle: canon.Handle(it.ID), Question: it.Question, Globs: orEmpty(it.Scope()), Labels: it.Labels()}
		if it.Proposal != nil {
			q.Proposal = true
			q.Quotes = len(it.Proposal.Evidence)
			q.Set = it.Proposal.Fields()
		}
		for _, v := range it.Variants {
			for _, b := range v.Blocks {
				if b.Kind == "url" {
					q.urls = append(q.urls, b.Href)
				}
			}
		}
		s.Pending = append(s.Pending, q)
	}

	discarded, broken, err := p.store.Items(canon.Discarded)
	for _, b := range broken {
		s.Discarded = append(s.Discarded, b.ID)
	}
	for _, it := range discarded {
		s.Discarded = append(s.Discarded, it.ID)
	}
	return s, err
}
