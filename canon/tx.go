package canon

import (
	"context"

	"stet/internal/safefile"
)

// A Tx changes a store while holding its lock. Each call is durable when it
// returns; an error in a later call does not undo it.
type Tx struct {
	s       *Store
	reindex map[string]func() // by file; run once the lock is released
	last    parsedFile

	unlockPersonal func() // set once a verdict has touched the personal rules
}

// Update runs fn as the clone's only writer. Calls must not nest.
func (s *Store) Update(ctx context.Context, fn func(*Tx) error) error {
	contended := safefile.Exists(s.lockFile())
	unlock, queueLocked, err := s.lock(ctx)
	if err != nil {
		return s.explainReadOnly(err)
	}
	tx := &Tx{s: s, reindex: map[string]func(){}}
	defer func() {
		if tx.unlockPersonal != nil {
			tx.unlockPersonal()
		}
		unlock()
		if contended { // more writers may follow, so the index is left to the next reader
			return
		}
		for _, save := range tx.reindex {
			save()
		}
	}()
	safefile.Sweep(s.dir)
	if queueLocked {
		s.onBackup.Store(s.isStashed())
		// The backup is only a safeguard, so a failure to sync it does not fail the write.
		if !s.backupIsCurrent() || len(s.disturbedByGit(statuses...)) > 0 {
			_ = s.syncQueue()
		}
		defer func() { _ = s.syncQueue() }()
		for _, id := range s.marked(Pending) {
			tx.finish(id)
		}
	}
	return s.explainReadOnly(fn(tx))
}
