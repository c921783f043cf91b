package ops

import (
	"context"

	"stet/canon"
	"stet/internal/surface"
)

// Resync does what [Project.CheckSync] foretells. Unlike [Project.Sync], it
// leaves each block's options, and a choice to keep the blocks out, as they are.
func (p *Project) Resync(ctx context.Context) (results []surface.Result, err error) {
	store, err := p.Store()
	if err != nil {
		return nil, err
	}
	err = store.Update(ctx, func(*canon.Tx) error {
		results, err = refresh(store)
		return err
	})
	return results, err
}
