package canon

import "os"

func idHash[T string | []byte](id T) uint32 { return uint32(fnv(id)) | 1 }

// collect reads the kept sections, and with them every section that shares an
// id or a number with one: a merge may have put an entry's lines anywhere.
func (k *skimmer) collect(file *os.File, size int64) ([]line, error) {
	for {
		lines := make([]line, 0, 64)
		for i := 0; i < len(k.sections); i++ {
			first, end := k.sections[i], int32(size)
			if !first.keep {
				continue
			}
			for i++; i < len(k.sections) && k.sections[i].keep; {
				i++
			}
			if i < len(k.sections) {
				end = k.sections[i].offset
			}
			text := make([]byte, end-first.offset)
			if _, err := file.ReadAt(text, int64(first.offset)); err != nil {
				return nil, errIrregular
			}
			lines = splitLines(lines, string(text), int(first.line))
		}
		if !k.keepRelated(lines) {
			return lines, nil
		}
	}
}

// keepRelated marks the sections related to lines, and reports whether any are new.
func (k *skimmer) keepRelated(lines []line) (added bool) {
	var ids, numbers smallSet
	for _, l := range lines {
		if l.id != "" {
			ids.add(idHash(l.id))
		} else if l.kind == lineHeading {
			ids.add(idHash(derivedID(l)))
		}
		if l.n > 0 {
			numbers.add(uint32(l.n))
		}
	}
	for i := range k.sections {
		if s := &k.sections[i]; !s.keep && (ids.has(s.id) || numbers.has(uint32(s.n))) {
			s.keep, added = true, true
		}
	}
	return added
}

// A smallSet answers "no" without hashing, which it does for nearly every section.
type smallSet struct {
	maybe [512]uint64
	exact map[uint32]bool
}

func (s *smallSet) add(v uint32) {
	if s.exact == nil {
		s.exact = map[uint32]bool{}
	}
	s.exact[v] = true
	s.maybe[v/64%512] |= 1 << (v % 64)
}

func (s *smallSet) has(v uint32) bool { return s.maybe[v/64%512]&(1<<(v%64)) != 0 && s.exact[v] }
