package canon

import "slices"

// Withdraw deletes entries that were added by mistake, in one write. It leaves no
// tombstone, so their ids and numbers are free again. It passes over an id that is not there.
func (tx *Tx) Withdraw(kind Kind, ids ...string) error {
	_, err := tx.rewrite(kind, func(d *document, c *change) (string, error) {
		for _, g := range d.groups {
			if len(g.versions) > 0 && slices.Contains(ids, g.id) {
				c.delete(d.removable(g)...)
				c.touched = append(c.touched, g.id)
			}
		}
		return "", nil
	})
	return err
}

// Revert gives a file the bytes that it had before the entries of some ids were added or edited.
// It does not put back a credential, and fails with [ErrInvalid] instead.
func (tx *Tx) Revert(kind Kind, earlier []byte, ids []string) error {
	now, err := tx.load(kind)
	if err != nil {
		return err
	}
	tx.last = parsedFile{}
	d, _, err := tx.s.parse(kind, earlier)
	if err != nil {
		return err
	}
	if err := refuseCredentials("earlier "+kind.file(), d.texts(), now.texts()); err != nil {
		return err
	}
	tx.reindex[tx.s.File(kind)] = func() { tx.s.reindex(kind) }
	return tx.write(kind, now.data, earlier, changesOf(ids, now.document, d))
}
