package canon

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"stet/internal/safefile"
	"stet/internal/session"
)

// A verdict changes both an item and RULES.md, and counts once the item has moved
// to decided/. The rule is written before that move, and an undo removes it after
// the move back. So a killed writer can leave only a rule whose question is open.
// A mark file, pending/.ID.lock, tells the next writer to remove that rule.

const markSuffix = ".lock"

func (s *Store) markFile(status Status, id string) string {
	return s.ItemDir(status, "."+filepath.Base(id)+markSuffix)
}

// marked returns the ids that have a mark among the items of a status.
func (s *Store) marked(status Status) (ids []string) {
	entries, _ := os.ReadDir(s.ItemDir(status, ""))
	for _, e := range entries {
		if id, ok := strings.CutSuffix(e.Name(), markSuffix); ok && strings.HasPrefix(id, ".") {
			ids = append(ids, id[1:])
		}
	}
	return ids
}

// begin marks an item as being changed. The caller defers [Tx.finish].
func (tx *Tx) begin(id string) error {
	if _, err := tx.s.QueueDirs(); err != nil {
		return err
	}
	f, err := safefile.OpenToAppend(tx.s.markFile(Pending, id))
	if err != nil {
		return err
	}
	return f.Close()
}

// finish makes RULES.md, and what agents are told, agree with an item's status.
// If it cannot, the mark stays, and the next writer tries again.
func (tx *Tx) finish(id string) {
	var err error
	switch it, status, damage := tx.s.Item(id); {
	case damage != nil:
	case status == Pending:
		safefile.Sweep(tx.s.ItemDir(status, id))
		_ = os.Remove(tx.s.draftFile(id))
		if it.RuleID != "" {
			if _, err = tx.dropRule(it, Pending); err == nil {
				err = tx.s.forgetVerdict(it)
			}
		}
	case status == Decided:
		safefile.Sweep(tx.s.ItemDir(status, id))
		if news, _ := session.NewsOf(tx.s.StateDir(), id); news.Status != string(Decided) {
			err = session.Announce(tx.s.StateDir(), id, string(Decided))
		}
	}
	if err == nil {
		_ = os.Remove(tx.s.markFile(Pending, id))
	}
}

// forgetVerdict rewrites an open item as one that never had a verdict.
func (s *Store) forgetVerdict(it *Item) error {
	it.clearVerdict()
	dir := s.ItemDir(Pending, it.ID)
	return errors.Join(writeItem(dir, it), writeClaim(dir, it))
}

// sweepDrafts removes the leases that killed judges left.
func (s *Store) sweepDrafts() {
	for _, id := range s.marked(Decided) {
		if info, err := os.Lstat(s.draftFile(id)); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.Remove(s.draftFile(id))
		}
	}
}
