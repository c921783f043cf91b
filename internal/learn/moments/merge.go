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

// merge replaces the stored turns of each file that was read again, and renews the stamp.
func (s *Store) merge(read []history.Conversation) error {
	turns, err := decodeTurns(s.body, bytes.Count(s.body, []byte("\n")))
	if err != nil {
		return err
	}
	turnsIn, total := make(map[string]int, len(read)), 0
	for _, c := range read {
		turnsIn[c.Path] = len(c.Turns)
		total += len(c.Turns)
	}
	// A file in which nothing is left to read was emptied or has changed its
	// format. Its stored turns are kept, like those of a deleted file, except for
	// queued messages, which the person may have withdrawn.
	turns = slices.Grow(slices.DeleteFunc(turns, func(t history.Turn) bool {
		n, reread := turnsIn[t.Session]
		return n > 0 || reread && t.Channel == history.Queued
	}), total)
	for _, c := range read {
		turns = append(turns, c.Turns...)
	}
	slices.SortStableFunc(turns, func(a, b history.Turn) int {
		return cmp.Or(a.At.Compare(b.At), strings.Compare(a.Session, b.Session))
	})

	seen, keys := make(map[history.Key]bool, len(turns)), make([]history.Key, 0, len(turns))
	var copies []history.Turn
	distinct := turns[:0]
	for _, t := range turns {
		if key := t.Key(); seen[key] {
			copies = append(copies, t)
		} else {
			seen[key] = true
			keys = append(keys, key)
			distinct = append(distinct, t)
		}
	}
	slices.SortFunc(keys, func(a, b history.Key) int { return bytes.Compare(a[:], b[:]) })
	sum := sha256.New()
	for _, key := range keys {
		sum.Write(key[:])
	}
	copy(turns[len(distinct):], copies)
	s.turns, s.body = turns, nil
	s.header.Stamp = hex.EncodeToString(sum.Sum(nil)[:12])
	s.header.Count = len(distinct)
	return nil
}
