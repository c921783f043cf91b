package canon

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"stet/internal/safefile"
	"stet/internal/scope"
)

// The hook reads the canon on every tool call, and parsing ten thousand
// entries would cost it ten times its start-up. So the file is streamed first,
// and the sections that surely do not matter are left out. The skimmer knows
// only the two regular shapes, ours and the original tool's; any other section
// goes to the parser, and any doubt about the file sends all of it there.

// A section runs from one heading or tombstone to the next.
type section struct {
	offset, line int32
	n            int32
	id           uint32 // a hash; 0 if the heading has none
	keep         bool
}

type skimmer struct {
	filter   Filter
	fold     bool
	sections []section

	// Of the section being read:
	marker  []byte // its heading's id comment
	sourced bool   // its provenance line has been read
	removed bool
}

var errIrregular = errors.New("the file needs a full parse")

// skim parses the part of a file that could matter to f. With no such part it returns nil.
func (s *Store) skim(kind Kind, f Filter) (*document, error) {
	file, info, err := safefile.Open(s.File(kind), maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, unreadable(kind, err)
	}
	defer file.Close()

	k := skimmer{filter: f, fold: s.IgnoresCase(), sections: make([]section, 1, 8+info.Size()/96)}
	k.sections[0] = section{line: 1, keep: true} // the introduction, for its format comment
	var lines []line
	if err = k.scan(file, info.Size()); err == nil {
		lines, err = k.collect(file, info.Size())
	}
	if errors.Is(err, errIrregular) {
		d, _, err := s.load(kind)
		return d, err
	} else if err != nil {
		return nil, unreadable(kind, err)
	}
	return parseDocument(kind, lines), nil
}

func (k *skimmer) scan(r io.ReaderAt, size int64) error {
	buf := make([]byte, min(size, 32<<10))
	offset, number := 0, 1
	for int64(offset) < size {
		n, err := r.ReadAt(buf[:min(int64(len(buf)), size-int64(offset))], int64(offset))
		if errors.Is(err, io.EOF) || bytes.IndexByte(buf[:n], 0) >= 0 {
			return errIrregular // shortened meanwhile, UTF-16, or not text
		} else if err != nil {
			return err
		}
		chunk, last := buf[:n], int64(offset+n) == size
		if offset == 0 && bytes.HasPrefix(chunk, []byte("\xef\xbb\xbf")) {
			chunk, offset, k.sections[0].offset = chunk[3:], 3, 3
		}
		for start := offset; len(chunk) > 0; number++ {
			end := 0
			if chunk[0] != '\n' {
				if end = bytes.IndexByte(chunk, '\n'); end < 0 && last {
					end = len(chunk)
				} else if end < 0 && offset == start {
					return errIrregular // one line fills the buffer
				} else if end < 0 {
					break
				}
				if !k.line(chunk[:end], offset, number) {
					return errIrregular
				}
			}
			offset += end + 1
			chunk = chunk[min(end+1, len(chunk)):]
		}
	}
	k.finish()
	return nil
}

// line takes in one line, and reports false if the whole file must be parsed.
func (k *skimmer) line(l []byte, offset, number int) bool {
	for len(l) > 0 && (l[len(l)-1] == '\r' || l[len(l)-1] == ' ') {
		l = l[:len(l)-1]
	}
	if len(l) == 0 {
		return true
	}
	if isTomb := bytes.HasPrefix(l, []byte(tombPrefix)); isTomb || bytes.HasPrefix(l, []byte("## ")) {
		k.finish()
		k.sections = append(k.sections, section{offset: int32(offset), line: int32(number)})
		return k.open(l, isTomb)
	}
	switch c := l[0]; {
	case c == '>' && len(k.marker) > 0 && (len(l) == 1 || bytes.HasSuffix(l, k.marker)):
		return true
	case !k.sourced && !k.removed && k.source(l):
		return true
	case k.sourced && len(k.marker) == 0 && isProse(l):
		return true
	}
	k.sections[len(k.sections)-1].keep = true
	// These can change how the lines of other sections are read.
	l = bytes.TrimSpace(l)
	return !bytes.HasPrefix(l, []byte("```")) && !bytes.HasPrefix(l, []byte("~~~")) && !bytes.HasPrefix(l, []byte("<<<<<<<")) &&
		(!bytes.HasPrefix(l, []byte("<!--")) || bytes.Contains(l, []byte("-->")))
}

// isProse reports whether a line can only be part of a body.
func isProse(l []byte) bool {
	c := l[0] | 0x20
	if c < 'a' || c > 'z' || bytes.Contains(l, []byte(markerOpen)) {
		return false
	}
	return c != 'e' && c != 'l' && c != 'g' && c != 't' && c != 'h' || !isProvenance(string(l), false)
}

// open starts a section at a heading or a tombstone.
func (k *skimmer) open(l []byte, isTomb bool) bool {
	s := &k.sections[len(k.sections)-1]
	k.marker, k.sourced, k.removed = k.marker[:0], false, isTomb
	if isTomb {
		n, id, ok := parseTombstone(string(l))
		s.n, s.id = int32(n), idHash(id)
		return ok
	}
	i := len("## ")
	for ; i < len(l) && i < 12 && l[i] >= '0' && l[i] <= '9'; i++ {
		s.n = s.n*10 + int32(l[i]-'0')
	}
	s.keep = s.n == 0 || !bytes.HasPrefix(l[i:], []byte(" — "))
	if bytes.IndexByte(l[i:], '<') < 0 {
		return true
	}
	if id, ok := markerID(l); ok {
		s.id = idHash(id)
		k.marker = append(append(append(k.marker, markerOpen...), id...), markerClose...)
	} else if bytes.Contains(l, []byte(markerOpen)) {
		s.keep = true
	}
	return true
}

// markerID returns the id in the comment that ends l.
func markerID(l []byte) (id []byte, ok bool) {
	l, ok = bytes.CutSuffix(l, []byte(markerClose))
	start, end := len(l), len(l)
	for ; ok && start > 0 && l[start-1] != ':'; start-- {
		if c := l[start-1]; c == '.' {
			end = start - 1
		} else if (c < 'a' || c > 'z') && (c < '0' || c > '9') {
			return nil, false
		}
	}
	return l[start:end], ok && end > start && end-start <= maxIDLength && l[start] >= 'a' && bytes.HasSuffix(l[:start], []byte(" "+markerOpen))
}

// source reads a regular provenance line, and reports false for any other line.
func (k *skimmer) source(l []byte) bool {
	ours := len(k.marker) > 0
	var ok bool
	if ours {
		var id []byte
		if id, ok = markerID(l); ok {
			ok = bytes.Equal(id, k.marker[len(markerOpen):len(k.marker)-len(markerClose)])
			l = l[:bytes.LastIndexByte(l, '<')-1]
		}
	} else if l, ok = bytes.CutPrefix(l, []byte("*")); ok {
		l, ok = bytes.CutSuffix(l, []byte("*"))
		ok = ok && bytes.IndexByte(l, '`') < 0 && bytes.IndexByte(l, '#') < 0 && bytes.IndexByte(l, '<') < 0
	}
	if !ok || len(l) < 10 || l[len(l)-1] != '.' || string(l[:7]) != "Earned " && string(l[:8]) != "Learned " {
		return false
	}

	var globs []byte
	for rest := l[:len(l)-1]; ; {
		colon := bytes.IndexByte(rest, ':')
		if colon < 0 {
			break
		}
		before, after := rest[:colon], rest[colon+1:]
		switch {
		case bytes.HasSuffix(before, []byte(". Globs")) && globs == nil && len(after) > 1:
			globs = after
		case bytes.HasSuffix(before, []byte(". Hits")):
			if globs != nil {
				globs = globs[:len(globs)-len(after)-len(". Hits:")]
			}
		case !bytes.HasSuffix(before, []byte(". Tags")) || globs != nil:
			return false
		}
		rest = after
	}
	if k.sourced = globs == nil || len(globs) > 0; !k.sourced {
		return false
	}
	if globs == nil && k.filter.Unscoped || globs != nil && k.wants(globs) {
		k.sections[len(k.sections)-1].keep = true
	}
	return true
}

// wants reports whether a list of globs could matter to the filter.
func (k *skimmer) wants(list []byte) bool {
	for len(list) > 0 {
		var g []byte
		if g, list = scope.CutGlob(list); len(g) < 2 || g[0] != ' ' {
			return true
		}
		if g = g[1:]; g[0] == '`' {
			g = bytes.TrimSuffix(g[1:], []byte("`"))
		}
		if len(g) == 0 || !isGraphic(g[0]) || !isGraphic(g[len(g)-1]) || bytes.IndexByte(g, '`') >= 0 ||
			k.filter.BadGlobs && scope.MayBeInvalid(g) {
			return true
		}
		for _, name := range k.filter.Names {
			if scope.MayMatch(g, name, k.fold) {
				return true
			}
		}
	}
	return false
}

// isGraphic reports whether c is surely not part of any white space.
func isGraphic(c byte) bool { return c > ' ' && c < 0x7f }

// finish closes a section. One with no provenance line has no scope.
func (k *skimmer) finish() {
	if !k.sourced && !k.removed {
		k.sections[len(k.sections)-1].keep = true
	}
}

func idHash[T string | []byte](id T) uint32 { return uint32(fnv(id)) | 1 }

// collect reads the kept sections, and with them every section that shares an
// id or a number with one: a merge may have put an entry's lines anywhere.
func (k *skimmer) collect(file *os.File, size int64) ([]line, error) {
	for {
		var lines []line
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
