package canon

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"stet/internal/safefile"
)

// The verdicts on a proposal. Rejected also turns down a question's only variant.
const (
	Accepted = "accepted"
	Rejected = "rejected"
)

// fromProposal is the [Entry.From] of an accepted proposal's rule. The item's id is
// not used: it is made of the first wording, which the person may not want committed.
const fromProposal = "a proposal"

// A Proposal makes an item a suggested rule, worded as the item's Question.
// It has its own Globs, because the item's Globs would block writes to those paths.
type Proposal struct {
	Globs    []string   `json:"globs,omitempty"`
	Evidence []Evidence `json:"evidence,omitempty"`
	Check    Check      `json:"check,omitzero"`
	Options
	// For is the number of the rule that the fields are proposed for, if that rule exists.
	For string `json:"for,omitempty"`
	// ForID is that rule's id, since a merge can change its number.
	ForID string `json:"forId,omitempty"`
	// User offers it as a personal rule, since the person said it in several projects.
	User bool `json:"user,omitempty"`
}

// Fields returns the proposed check and options.
func (p *Proposal) Fields() Fields { return fieldsOf(p.Check, p.Options) }

// Evidence is something said that supports a proposal. It is for the person's
// eyes: no agent is sent it, and no committed file holds it.
type Evidence struct {
	Quote  string `json:"quote"`
	Source string `json:"source,omitempty"` // when and where, in a few words
}

// NewProposal returns the item for a suggested rule, without an id.
func NewProposal(text string, p Proposal) *Item {
	return &Item{
		Question: text, Proposal: &p, Map: map[string]string{"A": text},
		Variants: []Variant{{Label: "A", Blocks: []Block{{Kind: "text", Text: text}}}},
	}
}

// Scope returns the globs that the item's rule would have.
func (it *Item) Scope() []string {
	if it.Proposal != nil {
		return it.Proposal.Globs
	}
	return it.Globs
}

// Noun returns "question" or "proposal". A nil item is a question.
func (it *Item) Noun() string {
	if it != nil && it.Proposal != nil {
		return "proposal"
	}
	return "question"
}

// protectEvidence keeps an item's evidence from other users, and from git even in a
// project that commits its queue.
func protectEvidence(dir string, it *Item) error {
	if it.Proposal == nil || len(it.Proposal.Evidence) == 0 {
		return nil
	}
	return errors.Join(os.Chmod(dir, 0o700), safefile.WriteOwn(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o666))
}

// ProposedFor returns the rule that a proposal would add to, as it now reads.
// It is nil if the item names none, or a pack's, or one that has been removed.
func (s *Store) ProposedFor(it *Item) (*Entry, error) {
	if it.Proposal == nil || it.Proposal.For == "" {
		return nil, nil
	}
	home := s.CheckoutOf(it)
	ref, personal := strings.CutPrefix(it.Proposal.For, PersonalPrefix)
	if strings.Contains(ref, ":") {
		return nil, nil
	}
	var err error
	if personal {
		if home, err = s.Personal(); err != nil {
			return nil, err
		}
	}
	rule, err := home.Find(Rule, cmp.Or(it.Proposal.ForID, ref))
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	rule.Origin = home.origin
	return &rule, nil
}
