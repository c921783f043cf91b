package canon

import (
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/plain"
	"stet/internal/safefile"
)

const (
	claimFile = "claim"
	// noClaim is the claim file of a proposal. With it, the hook need not read item.json.
	noClaim = "proposal\nend\n"
)

// A Claim is an open question and the paths that must wait for its verdict.
type Claim struct {
	ID       string   `json:"id"`
	Question string   `json:"question"`
	Globs    []string `json:"globs"` // none claims nothing
}

// writeClaim writes a "question:" line, a "glob:" line for each glob, and "end".
// The gate reads this file, so a question with a damaged item.json still blocks its paths.
func writeClaim(dir string, it *Item) error {
	if it.Proposal != nil {
		return safefile.WriteOwn(filepath.Join(dir, claimFile), []byte(noClaim), 0o666)
	}
	text := "question: " + plain.Clip(plain.Line(it.Question), maxTextChars) + "\n"
	for _, g := range it.Globs {
		text += "glob: " + g + "\n"
	}
	return safefile.WriteOwn(filepath.Join(dir, claimFile), []byte(text+"end\n"), 0o666)
}

// Claims returns a claim for every open question, by id, and none for a proposal.
// An item is broken here only if neither its claim file nor its item can be read.
func (s *Store) Claims() ([]Claim, []Broken, error) {
	ids, err := s.ids(Pending)
	var claims []Claim
	var broken []Broken
	for _, id := range ids {
		dir := s.ItemDir(Pending, id)
		c, proposal, ok := readClaim(dir)
		if !ok { // the original tool writes none
			it, err := readItem(dir)
			if err != nil {
				if isItemDir(dir) {
					broken = append(broken, Broken{plain.Line(id), plain.Line(err.Error())})
				}
				continue
			}
			c, proposal = Claim{Question: plain.Clip(plain.Line(it.Question), maxTextChars)}, it.Proposal != nil
			for _, g := range it.Globs {
				c.Globs = append(c.Globs, plain.Text(g))
			}
		}
		if !proposal {
			c.ID = plain.Line(id)
			claims = append(claims, c)
		}
	}
	return claims, broken, err
}

// Proposed returns the ids of the proposals that wait, without reading their items.
func (s *Store) Proposed() []string {
	ids, _ := s.ids(Pending)
	return slices.DeleteFunc(ids, func(id string) bool {
		_, proposal, _ := readClaim(s.ItemDir(Pending, id))
		return !proposal
	})
}

func readClaim(dir string) (c Claim, proposal, ok bool) {
	data, err := safefile.ReadOwn(filepath.Join(dir, claimFile), 1<<20)
	if err != nil {
		return c, false, false
	}
	if string(data) == noClaim {
		return c, true, true
	}
	for line := range strings.Lines(plain.Text(string(data))) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), ": "); key {
		case "question":
			c.Question = value
		case "glob":
			c.Globs = append(c.Globs, value)
		case "end":
			ok = c.Question != ""
		}
	}
	return c, false, ok
}
