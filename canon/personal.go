package canon

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"stet/internal/profile"
)

// Personal returns the store of the person's own rules, for every repository.
// Its scopes are read as in s, and its directories need not exist.
func (s *Store) Personal() (*Store, error) {
	data, err := profile.Dir()
	if err != nil {
		return nil, err
	} else if profile.ConfigDir() == "" {
		return nil, errors.New("there is no home directory to keep personal rules in; name a directory in XDG_CONFIG_HOME")
	}
	return s.Source(FromUser, profile.ConfigDir(), filepath.Join(data, "personal")), nil
}

// txForRule returns a transaction on the store that an item's rule belongs in. Another
// worktree needs no further lock, since a clone has only one. The personal rules
// have their own, which is taken here and released when tx ends.
func (tx *Tx) txForRule(it *Item, personal bool) (*Tx, error) {
	if !personal {
		return &Tx{s: tx.s.CheckoutOf(it), reindex: tx.reindex}, nil
	}
	s, err := tx.s.Personal()
	if err == nil && tx.unlockPersonal == nil {
		if err = errors.Join(os.MkdirAll(s.dir, 0o777), os.MkdirAll(s.state, 0o700)); err == nil {
			tx.unlockPersonal, _, err = s.lock(context.Background())
		}
	}
	return &Tx{s: s, reindex: tx.reindex}, err
}

// removeRule removes a rule from the store that holds an item's rule.
// While the verdict is a draft, the rule leaves no tombstone and its number is free again.
func (tx *Tx) removeRule(it *Item, id string) error {
	home, err := tx.txForRule(it, it.Personal)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(tx.s.draftFile(it.ID)); err == nil {
		return home.Withdraw(Rule, id)
	}
	_, err = home.Remove(Rule, id)
	return err
}
