package canon

import (
	"slices"
	"strings"

	"stet/internal/plain"
)

// handleMark starts a handle. No id, flag or rule number starts with it, and
// neither a shell nor a client's prompt gives it a meaning.
const handleMark = "+"

// Handle returns the short name of the item with an id, such as "+k7mq".
func Handle(id string) string { return handleMark + digest(id, 4) }

// IDOf returns the id of the item that has a handle, in whatever case. Anything
// else is returned as it is. A handle that two items share is refused.
func (s *Store) IDOf(ref string) (string, error) {
	if !strings.HasPrefix(ref, handleMark) {
		return ref, nil
	}
	var found []string
	for _, status := range append(statuses, Pending, Decided) { // an item may move while we look
		ids, err := s.ids(status)
		if err != nil {
			return ref, err
		}
		for _, id := range ids {
			if strings.EqualFold(Handle(id), ref) && !slices.Contains(found, id) {
				found = append(found, id)
			}
		}
	}
	switch len(found) {
	case 0:
		return ref, errorf(ErrNotFound, "no question %q", plain.Clip(ref, 70))
	case 1:
		return found[0], nil
	}
	return ref, errorf(ErrInvalid, "%s could mean %s, so give the id", ref, plain.Line(strings.Join(found, " or ")))
}
