package ops

import (
	"context"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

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
		if p.warnProblems(list.Problems); err != nil {
			p.warnf("%v", err)
		}
		return list.Entries
	}
	for _, rule := range entries(canon.Rule) {
		if s.Rules++; len(rule.Globs) > 0 {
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
			q.Proposal, q.Quotes, q.Set = true, len(it.Proposal.Evidence), it.Proposal.Fields()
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

// DeadURLs counts, by question id, the loopback URLs at which nothing listens.
// It names none, since that could tell the variants apart, and contacts no other host.
func DeadURLs(ctx context.Context, questions []Question) map[string]int {
	askers := map[string][]string{} // by address
	for _, q := range questions {
		for _, href := range q.urls {
			if address := loopbackAddress(href); address != "" {
				askers[address] = append(askers[address], q.ID)
			}
		}
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	dead := map[string]int{}
	var mu sync.Mutex
	var wg sync.WaitGroup
	for address, ids := range askers {
		wg.Go(func() {
			if conn, err := new(net.Dialer).DialContext(ctx, "tcp", address); err == nil {
				_ = conn.Close()
				return
			}
			mu.Lock()
			defer mu.Unlock()
			for _, id := range ids {
				dead[id]++
			}
		})
	}
	wg.Wait()
	return dead
}

// loopbackAddress returns the host and port of a web URL on this machine, or "".
func loopbackAddress(href string) string {
	u, err := url.Parse(href)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return ""
	}
	if ip, _ := netip.ParseAddr(u.Hostname()); !ip.IsLoopback() && !strings.EqualFold(u.Hostname(), "localhost") {
		return ""
	}
	if u.Port() == "" {
		return net.JoinHostPort(u.Hostname(), u.Scheme)
	}
	return u.Host
}
