package canon

import (
	"os"
	"testing"
)

// Half of a change to a verdict can fail alone, since RULES.md and the item are two files.
func TestAVerdictAgreesWithRulesThatCannotBeWritten(t *testing.T) {
	const rule = "Footers hold one line"
	for name, tt := range map[string]struct {
		rule   string
		change func(*Tx) (*Entry, error)
	}{
		"undo":           {rule, func(tx *Tx) (*Entry, error) { return tx.Reopen("footer") }},
		"a first rule":   {"", func(tx *Tx) (*Entry, error) { return tx.Settle("footer", &Wording{Text: rule}) }},
		"a new wording":  {rule, func(tx *Tx) (*Entry, error) { return tx.Settle("footer", &Wording{Text: "Footers are short"}) }},
		"no rule at all": {rule, func(tx *Tx) (*Entry, error) { return tx.Settle("footer", &Wording{}) }},
	} {
		s, _, err := Init(t.Context(), t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		err = s.Update(t.Context(), func(tx *Tx) error {
			it := NewProposal(rule, Proposal{})
			it.ID = "footer"
			if err := tx.Enqueue(it, t.TempDir()); err != nil {
				return err
			}
			if _, _, err := tx.Decide(it.ID, Verdict{Choice: Accepted, Wording: Wording{Text: tt.rule}}); err != nil {
				return err
			}
			if err := os.Chmod(s.File(Rule), 0o444); err != nil {
				return err
			}
			if _, err := tt.change(tx); err == nil {
				t.Errorf("%s: it was not refused", name)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		if out, err := s.Outcome("footer"); err != nil || out.Status != Decided || out.Rule != tt.rule {
			t.Errorf("%s: the outcome is %+v, %v; want it decided, with the rule %q", name, out, err, tt.rule)
		}
	}
}
