package canon

import (
	"bytes"
	"errors"
	"io"
	"io/fs"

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
	marker   []byte // its heading's id comment
	id       []byte // the id in that
	sourced  bool   // its provenance line has been read
	unscoped bool   // and has no globs
	removed  bool
}

var errIrregular = errors.New("the file needs a full parse")

// skim parses the part of a file that could matter to f. With no such part it returns nil.
func (s *Store) skim(kind Kind, f Filter) (*document, error) {
	file, info, err := safefile.Open(s.File(kind), maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		if f.Unscoped { // asked once a context, which can afford to start git
			return nil, s.CheckedOut()
		}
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
		if offset == 0 && (bytes.IndexByte(buf[:n], '\n') < 0 || buf[0] >= 0xfe) {
			return errIrregular // one line, or marked as UTF-16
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
	if isTomb := l[0] == '<' && bytes.HasPrefix(l, []byte(tombPrefix)); isTomb || len(l) > 3 && string(l[:3]) == "## " {
		k.finish()
		k.sections = append(k.sections, section{offset: int32(offset), line: int32(number)})
		return k.open(l, isTomb)
	}
	switch c := l[0]; {
	case c == '>' && len(k.marker) > 0 && (len(l) == 1 || k.cutMarker(l) != nil):
		return true
	case !k.sourced && !k.removed && k.source(l):
		return true
	case k.sourced && len(k.marker) > 0 && k.field(l):
		return true
	case k.sourced && len(k.marker) == 0 && isProse(l):
		return true
	}
	k.sections[len(k.sections)-1].keep = true
	// These can change how the lines of other sections are read.
	l = bytes.TrimSpace(l)
	return !bytes.HasPrefix(l, []byte("```")) && !bytes.HasPrefix(l, []byte("~~~")) && !bytes.HasPrefix(l, []byte("<<<<<<<")) &&
		(!bytes.HasPrefix(l, []byte("<!--")) || bytes.Contains(l, []byte("-->")) && !bytes.Contains(l, []byte(markerOpen)) && !bytes.Contains(l, []byte("##")))
}

// isProse reports whether a line can only be part of a body.
func isProse(l []byte) bool {
	c := l[0] | 0x20
	if c < 'a' || c > 'z' || bytes.Contains(l, []byte(markerOpen)) || bytes.IndexByte(l, '`') >= 0 && isKnownField(string(l)) {
		return false
	}
	return c != 'e' && c != 'l' && c != 'g' && c != 't' && c != 'h' || !isProvenance(string(l), false)
}

// open starts a section at a heading or a tombstone.
func (k *skimmer) open(l []byte, isTomb bool) bool {
	s := &k.sections[len(k.sections)-1]
	k.marker, k.id, k.sourced, k.removed = k.marker[:0], k.id[:0], false, isTomb
	if isTomb {
		n, id, ok := parseTombstone(string(l))
		s.n, s.id = int32(n), idHash(id)
		return ok
	}
	i := len("## ")
	for ; i < len(l) && i < 12 && l[i] >= '0' && l[i] <= '9'; i++ {
		s.n = s.n*10 + int32(l[i]-'0')
	}
	const dash = " — "
	s.keep = s.n == 0 || len(l) < i+len(dash) || string(l[i:i+len(dash)]) != dash
	if id, start := markerID(l); id != nil {
		s.id, k.id = idHash(id), append(k.id, id...)
		k.marker = append(k.marker, l[start:]...)
	} else if bytes.IndexByte(l[i:], '<') >= 0 && bytes.Contains(l, []byte(markerOpen)) {
		s.keep = true
	}
	return true
}

// markerID returns the id in the comment that ends l, or nil, and where that comment starts.
func markerID(l []byte) (id []byte, start int) {
	const open = " " + markerOpen
	end := len(l) - len(markerClose)
	if end < 0 || string(l[end:end+len(markerClose)]) != markerClose {
		return nil, 0
	}
	for start = end; start > 0 && (idChars[l[start-1]] || l[start-1] == '.'); start-- {
		if l[start-1] == '.' {
			end = start - 1
		}
	}
	if start < len(open) || string(l[start-len(open):][:len(open)]) != open || end == start || end-start > maxIDLength || l[start] < 'a' {
		return nil, 0
	}
	return l[start:end], start - len(open)
}

var idChars = func() (table [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyz0123456789" {
		table[c] = true
	}
	return table
}()

// cutMarker returns l without its id comment, or nil unless that holds the section's id.
func (k *skimmer) cutMarker(l []byte) []byte {
	if rest, ok := bytes.CutSuffix(l, k.marker); ok {
		return rest
	}
	if id, start := markerID(l); bytes.Equal(id, k.id) { // one of the two lines was edited
		return l[:start]
	}
	return nil
}

// source reads a regular provenance line, and reports false for any other line.
func (k *skimmer) source(l []byte) bool {
	ok := len(k.marker) > 0
	if ok {
		l = k.cutMarker(l)
	} else if ok = len(l) > 2 && l[0] == '*' && l[len(l)-1] == '*'; ok {
		l = l[1 : len(l)-1]
		ok = bytes.IndexByte(l, '`') < 0 && bytes.IndexByte(l, '#') < 0 && bytes.IndexByte(l, '<') < 0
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
		if globs == nil && bytes.IndexByte(before, '`') >= 0 && (bytes.Count(before, []byte("`"))%2 == 1 || bytes.Contains(before, []byte("``"))) {
			return false // the key may be inside a code span
		}
		switch {
		case len(before) >= 7 && string(before[len(before)-7:][:7]) == ". Globs" && globs == nil && len(after) > 1:
			globs = after
		case bytes.HasSuffix(before, []byte(". Hits")):
			if bytes.IndexByte(after, ':') >= 0 { // it is regular only as the last key
				return false
			}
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
	if k.unscoped = globs == nil; k.unscoped && k.filter.Unscoped || globs != nil && k.wants(globs) {
		k.sections[len(k.sections)-1].keep = true
	}
	return true
}

// field reads a regular field line, and reports false for any other line.
func (k *skimmer) field(l []byte) bool {
	l = k.cutMarker(l)
	for _, name := range fieldNames {
		if len(l) < len(name)+len(": `x`") || string(l[:len(name)]) != name || string(l[len(name):len(name)+3]) != ": `" {
			continue
		}
		value := l[len(name)+3 : len(l)-1]
		regular := l[len(l)-1] == '`' && bytes.IndexByte(value, '`') < 0
		if (k.filter.Checks || k.filter.UnscopedChecks && k.unscoped) && (name == "Forbid" || name == "Require") {
			k.sections[len(k.sections)-1].keep = true
		}
		if name != anchorField || k.filter.Anchored == nil {
			return true
		}
		if !regular {
			text, _ := fieldValue(string(l[len(name)+2:]))
			value = []byte(text)
		}
		if k.filter.Anchored(value) {
			k.sections[len(k.sections)-1].keep = true
		}
		return true
	}
	return false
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
		} else if len(k.marker) > 0 {
			return true // typed by hand, and perhaps formatted since
		}
		if len(g) == 0 || !isGraphic(g[0]) || !isGraphic(g[len(g)-1]) || bytes.IndexByte(g, '`') >= 0 || bytes.IndexByte(g, ' ') >= 0 ||
			isQuote(g[0]) || isQuote(g[len(g)-1]) ||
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

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// finish closes a section. One with no provenance line has no scope.
func (k *skimmer) finish() {
	if !k.sourced && !k.removed {
		k.sections[len(k.sections)-1].keep = true
	}
}
