package canon

import (
	"os"
	"strings"
	"time"

	"stet/internal/safefile"
)

// DraftLease is how long a draft verdict is withheld after the last [Store.KeepDraft].
const DraftLease = 6 * time.Second

// An Outcome is what an agent that waits for a question is told.
type Outcome struct {
	ID       string `json:"id"`
	Status   Status `json:"status"`
	Verdict  string `json:"verdict"`
	Because  string `json:"because"`
	Rule     string `json:"rule"`
	Revealed string `json:"revealed"`

	Proposal bool   `json:"-"`
	Scope    string `json:"-"` // the globs of a proposal's rule, as a list

	// DraftUntil is set while a verdict is withheld as a draft: ask again then.
	DraftUntil time.Time `json:"-"`
}

func (s *Store) draftFile(id string) string { return s.markFile(Decided, id) }

// KeepDraft renews the lease of a draft verdict. It fails if there is no draft.
func (s *Store) KeepDraft(id string) error {
	now := time.Now()
	if safefile.IsLink(s.draftFile(id)) {
		return os.ErrNotExist
	}
	return os.Chtimes(s.draftFile(id), now, now)
}

// Outcome returns how a question stands, with its rule as it now reads.
func (s *Store) Outcome(id string) (Outcome, error) {
	status, err := s.Status(id)
	var it *Item
	switch status {
	case Pending:
		it, status, err = s.Item(id) // nobody can decide a damaged one, so do not wait for that
	case Discarded:
		it, _ = s.read(status, id)
	}
	undecided := func() Outcome { return Outcome{ID: id, Status: status, Proposal: it != nil && it.Proposal != nil} }
	if err != nil || status != Decided {
		return undecided(), err
	}
	if info, err := os.Stat(s.draftFile(id)); err == nil && time.Since(info.ModTime()).Abs() < DraftLease {
		return Outcome{ID: id, Status: Pending, DraftUntil: info.ModTime().Add(DraftLease)}, nil
	}
	// The item is read only now, since ending a draft rewrites it.
	if it, status, err = s.Item(id); err != nil || status != Decided {
		return undecided(), err
	}
	out := Outcome{ID: id, Status: Decided, Verdict: it.Verdict, Because: it.Because, Revealed: it.Revealed, Proposal: it.Proposal != nil}
	if rule, absent, _ := s.ruleOf(it); rule != nil {
		out.Rule = rule.Text
		if out.Proposal {
			out.Scope = strings.Join(rule.Globs, ", ")
		}
	} else if absent {
		out.Rule = it.Rule
	} else if now, _ := s.Status(id); now == Pending { // an undo took the rule since the item was read
		status = now
		return undecided(), nil
	}
	return out, nil
}
