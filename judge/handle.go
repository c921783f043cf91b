package judge

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"

	"stet/canon"
	"stet/internal/ops"
)

// handle names an item to the page. An id is the asker's choice and may name
// the variants; it can also pass to a later question, and a handle cannot.
func (s *server) handle(it *canon.Item) string {
	sum := sha256.Sum256([]byte(it.ID + "\n" + it.Created))
	handle := hex.EncodeToString(sum[:10])
	s.known.Store(handle, it.ID)
	return handle
}

// find returns the item with a handle, whether it is pending or decided.
func (s *server) find(handle string) (*canon.Item, canon.Status, error) {
	if _, ok := s.known.Load(handle); !ok {
		s.learnHandles()
	}
	if id, ok := s.known.Load(handle); ok {
		it, status, err := s.store.Item(id.(string))
		if err != nil || status != canon.Discarded && s.handle(it) == handle {
			return it, status, err
		}
	}
	return nil, "", statusError{http.StatusNotFound, "that question is no longer in the queue"}
}

// learnHandles works out every item's handle, since a page may have one from before a restart.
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
