package judge

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"

	"stet/canon"
	"stet/internal/ops"
)

// handle returns the opaque name by which the page knows an item, and remembers
// it for find. The item's id will not do: the asker chose it, so it may name the
// variants, and a later question may reuse it.
func (s *server) handle(it *canon.Item) string {
	sum := sha256.Sum256([]byte(it.ID + "\n" + it.Created))
	handle := hex.EncodeToString(sum[:10])
	s.idByHandle.Store(handle, it.ID)
	return handle
}

// find returns the item with a handle, whether it is pending or decided.
func (s *server) find(handle string) (*canon.Item, canon.Status, error) {
	if _, ok := s.idByHandle.Load(handle); !ok {
		s.learnHandles()
	}
	if id, ok := s.idByHandle.Load(handle); ok {
		it, status, err := s.store.Item(id.(string))
		if err != nil {
			return it, status, err
		}
		if status != canon.Discarded && s.handle(it) == handle {
			return it, status, nil
		}
	}
	return nil, "", statusError{http.StatusNotFound, "that question is no longer in the queue"}
}

// learnHandles remembers every item's handle, since a page may have one from before a restart.
func (s *server) learnHandles() {
	for _, status := range []canon.Status{canon.Pending, canon.Decided} {
		items, _, _ := s.store.Items(status) // what cannot be read is not found
		for _, it := range items {
			s.handle(it)
		}
	}
}

// projectOf opens the checkout that asked a question, whose files its rule is about.
func (s *server) projectOf(it *canon.Item) (*ops.Project, error) {
	return ops.Open(s.store.CheckoutOf(it).Root(), func(string) {})
}
