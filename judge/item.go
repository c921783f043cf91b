package judge

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"stet/canon"
	"stet/internal/listing"
	"stet/internal/ops"
	"stet/internal/plain"
)

// A shownItem is all that the page learns of a question. It is built field by
// field, so that nothing added to [canon.Item] reaches the page by default.
type shownItem struct {
	ID       string   `json:"id"` // a handle
	Question string   `json:"question"`
	Notes    string   `json:"notes"`
	How      string   `json:"how"`
	Labels   []string `json:"labels"`
	Rows     []row    `json:"rows"`
	Ruling   *ruling  `json:"ruling"` // nil until the verdict

	Proposal *shownProposal `json:"proposal,omitempty"`

	Site       string `json:"site,omitempty"`       // the host under which its live pages get their cookies
	Cookieless bool   `json:"cookieless,omitempty"` // some live page will go without its cookies
}

// A row lines up the blocks that belong side by side: one for each variant, or nil.
type row struct {
	View   string        `json:"view"`
	Blocks []*shownBlock `json:"blocks"`
}

type shownBlock struct {
	Kind    string         `json:"kind"`
	Place   string         `json:"place"`
	Title   string         `json:"title,omitempty"`
	Text    string         `json:"text,omitempty"`    // text
	Lines   []listing.Line `json:"lines,omitempty"`   // code, diff
	Address string         `json:"address,omitempty"` // image, audio, url
	Live    bool           `json:"live,omitempty"`    // the address redirects to a server
	Problem string         `json:"problem,omitempty"` // why it cannot be shown
}

// placeOf returns a block's place: its variant's index and its own, as in "1-0".
func placeOf(variant, block int) string { return fmt.Sprint(variant, "-", block) }

// findBlock returns the block at a place in the item with a handle.
func (s *server) findBlock(handle, place string) (b canon.Block, dir string, err error) {
	it, status, err := s.find(handle)
	if err != nil {
		return b, "", err
	}
	for i, v := range it.Variants {
		for j, b := range v.Blocks {
			if placeOf(i, j) == place {
				return b, s.store.ItemDir(status, it.ID), nil
			}
		}
	}
	return b, "", statusError{http.StatusNotFound, "the question has no such block"}
}

func (s *server) getItem(c *call) (any, error) {
	it, status, err := s.find(c.URL.Query().Get("id"))
	if err != nil {
		return nil, err
	}
	shown := shownItem{
		ID: s.handle(it), Question: plain.Line(it.Question), Labels: it.Labels(),
		Notes: strings.TrimSpace(plain.Text(it.Notes)), How: strings.TrimSpace(plain.Text(it.How)),
		Rows: s.rows(it, s.store.ItemDir(status, it.ID)),
	}
	shown.Site, shown.Cookieless = s.siteFor(it)
	if it.Proposal != nil {
		shown.Proposal = s.showProposal(it)
	}
	if status == canon.Decided {
		shown.Ruling, err = s.ruling(it)
	}
	return shown, err
}

// rows puts each variant's nth block of a view in one row. Views come in the
// order first seen, and blocks without one come last.
func (s *server) rows(it *canon.Item, dir string) []row {
	rows := []row{}
	handle := s.handle(it)
	showNames := it.Verdict != "" // of the files in a diff
	var highlighting sync.WaitGroup
	for i, v := range it.Variants {
		for j, b := range v.Blocks {
			view, title := ops.BlindCaption(it, b)
			at := slices.IndexFunc(rows, func(r row) bool { return r.View == view && r.Blocks[i] == nil })
			if at < 0 {
				at = len(rows)
				rows = append(rows, row{view, make([]*shownBlock, len(it.Variants))})
			}
			shown := &shownBlock{Kind: b.Kind, Place: placeOf(i, j), Title: title}
			rows[at].Blocks[i] = shown
			switch b.Kind {
			case "text":
				shown.Text = strings.Trim(plain.Text(b.Text), "\n")
			case "code":
				highlighting.Go(func() { shown.Lines = listing.Code(plain.Text(b.Text), b.Lang) })
			case "diff":
				highlighting.Go(func() { shown.Lines = diffOf(b).Lines(showNames) })
			default:
				s.setAddress(shown, b, handle, dir)
			}
		}
	}
	highlighting.Wait()
	rank := map[string]int{"": len(rows)}
	for i, r := range slices.Backward(rows) {
		if r.View != "" {
			rank[r.View] = i
		}
	}
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(rank[a.View], rank[b.View]) })
	return rows
}

func diffOf(b canon.Block) listing.Diff { return listing.ParseDiff(plain.Text(b.Text), b.Path) }

// compare answers with the changes from one block's text to another's.
func (s *server) compare(c *call) (any, error) {
	query := c.URL.Query()
	from, _, err := s.findBlock(query.Get("id"), query.Get("from"))
	if err != nil {
		return nil, err
	}
	to, _, err := s.findBlock(query.Get("id"), query.Get("to"))
	if err != nil {
		return nil, err
	}
	switch {
	case from.Kind == "diff" && to.Kind == "diff":
		return map[string]any{"lines": listing.Between(diffOf(from), diffOf(to))}, nil
	case from.Kind == "diff":
		from.Text = diffOf(from).Result()
	case to.Kind == "diff":
		to.Text = diffOf(to).Result()
	}
	return map[string]any{"lines": listing.Compare(plain.Text(from.Text), plain.Text(to.Text), to.Lang)}, nil
}
