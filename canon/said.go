package canon

import "stet/internal/said"

// SaidIn reports whether a file's own text, by its name from the root, holds a rule's words.
func (s *Store) SaidIn(file string, e Entry) bool {
	names := s.Names(file)
	return len(names) > 0 && said.Own(said.Read(s.root, names[0])).States(e.Text)
}
