package moments

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"stet/internal/learn/history"
)

// merge adds the turns of conversations, each once, and restamps the store.
func (s *Store) merge(read []history.Conversation) error {
	old, err := s.Turns()
	if err != nil {
		return err
	}
	slices.SortFunc(read, func(a, b history.Conversation) int { return strings.Compare(a.Path, b.Path) })
	reread, total := map[string][]history.Turn{}, len(old)
	for _, c := range read {
		reread[c.Path], total = c.Turns, total+len(c.Turns)
	}
	seen, turns := make(map[history.Key]bool, total), make([]history.Turn, 0, total)
	keys := make([]history.Key, 0, total)
	add := func(t history.Turn) {
		if key := t.Key(); !seen[key] {
			seen[key], keys, turns = true, append(keys, key), append(turns, t)
		}
	}
	for _, t := range old {
		if !slices.ContainsFunc(reread[t.Session], func(now history.Turn) bool { return supersedes(now, t) }) {
			add(t)
		}
	}
	for _, c := range read {
		for _, t := range c.Turns {
			add(t)
		}
	}
	slices.SortStableFunc(turns, func(a, b history.Turn) int {
		return cmp.Or(a.At.Compare(b.At), strings.Compare(a.Session, b.Session))
	})
	slices.SortFunc(keys, func(a, b history.Key) int { return bytes.Compare(a[:], b[:]) })
	sum := sha256.New()
	for _, key := range keys {
		sum.Write(key[:])
	}
	s.turns, s.body = turns, nil
	s.header.Stamp, s.header.Count = hex.EncodeToString(sum.Sum(nil)[:12]), len(turns)
	return nil
}

// supersedes reports whether a turn in a file read again takes the place of a
// stored one: it is that record, perhaps edited, or that queued message come
// back. One that is still queued is added again by the same reading.
func supersedes(now, stored history.Turn) bool {
	if stored.Channel == history.Queued {
		return !now.At.Before(stored.At) && stored.RepeatedIn(now.Text)
	}
	return now.ID == stored.ID && (!stored.Positional() || now.At.Equal(stored.At))
}
