package ops

import (
	"fmt"

	"stet/canon"
	"stet/internal/client"
)

// Typing returns how the person gives stet a command, in the client that this process runs under.
func (p *Project) Typing() client.Typing {
	if p.store == nil {
		return client.InShell
	}
	return client.Parent().Typing(p.store.Root(), p.store.StateDir())
}

// resolve returns the store, and the id that an id or a handle stands for.
func (p *Project) resolve(ref string) (*canon.Store, string, error) {
	store, err := p.Store()
	if err != nil {
		return nil, ref, err
	}
	id, err := store.IDOf(ref)
	return store, id, err
}

// Item returns the item with an id or a handle, as [canon.Store.Item] does.
func (p *Project) Item(ref string) (*canon.Item, canon.Status, error) {
	store, id, err := p.resolve(ref)
	if err != nil {
		return nil, "", err
	}
	return store.Item(id)
}

// Waiting is [Project.Item] for an item that has to be open.
func (p *Project) Waiting(ref string) (*canon.Item, error) {
	it, status, err := p.Item(ref)
	if err == nil && status != canon.Pending {
		return nil, fmt.Errorf("%w: %s %s is %s, not pending", canon.ErrWrongStatus, it.Noun(), it.ID, status)
	}
	return it, err
}
