package canon

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"stet/internal/english"
	"stet/internal/index"
	"stet/internal/plain"
	"stet/internal/safefile"
	"stet/internal/scope"
)

// Writers wait for each other, so adding an entry should cost little more than
// copying the file. The index says where the entry goes, and is extended with it.

// maxAdditions is how many an index takes before it is made anew, since each lookup reads them all.
const maxAdditions = 64

var errCannotSplice = errors.New("the whole file must be parsed")

// Alike returns, by number, the entries that could be duplicates of e, and perhaps others.
func (tx *Tx) Alike(kind Kind, e Entry) (entries []Entry, err error) {
	x, err := tx.openToAdd(kind)
	if err == nil {
		defer x.Close()
		for _, key := range wordKeys(&e) {
			x.Want(key, nil)
		}
		entries, err = readEntries(x)
	}
	if err != nil {
		file, err := tx.load(kind)
		if err != nil {
			return nil, err
		}
		entries = file.entries()
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.N - b.N })
	return entries, nil
}

func wordKeys(e *Entry) []string {
	keys := []string{keyWords + english.Key(e.Text)}
	if e.Body != "" {
		keys = append(keys, keyWords+english.Key(e.Text+" "+e.Detail()), keyWords+english.Key(e.Text+"\n"+e.Body))
	}
	return keys
}

func indexWords(b *index.Builder, e *Entry) {
	for _, key := range wordKeys(e) {
		b.AddKey(key, "")
	}
}

// openToAdd opens an index that has the positions. It makes one if the file allows splicing.
func (tx *Tx) openToAdd(kind Kind) (*index.Index, error) {
	if x, err := tx.s.openWithPositions(kind); err == nil || !safefile.IsDir(tx.s.cache(kind).Dir) {
		return x, err
	}
	if file, err := tx.load(kind); err == nil && file.allowsSplice() {
		if list, scopes := tx.s.scoped(file.document); len(list.Problems) == 0 {
			tx.s.saveIndex(kind, file.data, list, scopes, new(file.positions()))
		}
	}
	return tx.s.openWithPositions(kind)
}

func (s *Store) openWithPositions(kind Kind) (*index.Index, error) {
	x, err := s.cache(kind).Open(time.Now())
	if err != nil {
		return nil, err
	}
	count := func(key string) (n int) {
		x.Want(key, func([]byte) bool { n++; return false })
		return n
	}
	if count(keyPositions) != 1 || count(keyAdded) >= maxAdditions {
		x.Close()
		return nil, errCannotSplice
	}
	return x, nil
}

func readPositions(kind Kind, x *index.Index) (positions, error) {
	x.Want(keyPositions, nil)
	found, _ := index.Read[positions](x) // the next read has its error too
	added, err := readAdditions(x)
	if err != nil || len(found) != 1 {
		return positions{}, errCannotSplice
	}
	for _, a := range added {
		found[0].add(kind, a)
	}
	return found[0], nil
}

func readAdditions(x *index.Index) ([]addition, error) {
	x.Want(keyAdded, nil)
	return index.Read[addition](x)
}

// readEntries reads the wanted entries, and moves each down by what was added above it since.
func readEntries(x *index.Index) ([]Entry, error) {
	entries, err := index.Read[Entry](x)
	if err != nil || len(entries) == 0 {
		return entries, err
	}
	added, err := readAdditions(x)
	for i := range entries {
		for _, a := range added {
			if e := &entries[i]; e.N < a.n && e.Line > a.place {
				e.Line += a.by
			}
		}
	}
	return entries, err
}

// splice adds an entry as [Tx.rewrite] would, and parses only that entry. It
// writes nothing and returns errCannotSplice where it cannot be sure of that.
func (tx *Tx) splice(kind Kind, e Entry) (Entry, error) {
	e.ID = cmp.Or(e.ID, randomID())
	if len(e.ID) >= derivedIDLength { // a derived id is taken without being written down
		return Entry{}, errCannotSplice
	}
	x, err := tx.openToAdd(kind)
	if err != nil {
		return Entry{}, errCannotSplice
	}
	defer x.Close()
	p, err := readPositions(kind, x)
	if err != nil {
		return Entry{}, err
	}
	before, readErr := tx.s.readFile(kind)
	text, encoding, err := plain.Decode(before)
	if readErr != nil || err != nil || text == "" || !x.IsOf(before) || strings.Contains(text, e.ID) {
		return Entry{}, errCannotSplice
	}
	e.N = p.highest + 1
	lines, place := entryLines(kind, e), p.placeFor(e)
	alone := parseDocument(kind, splitLines(strings.Join(lines, "\n")))
	list, scopes := tx.s.scoped(alone)
	if !alone.allowsSplice() || len(list.Problems) > 0 || len(list.Entries) != 1 {
		return Entry{}, errCannotSplice
	}

	// The gaps around an entry depend only on the line above it and the line below.
	first := max(place-1, 0)
	start := skipLines(text, 0, first)
	end := skipLines(text, start, place+1-first)
	var c change
	c.insert(place-first, lines)
	around := splitLines(text[start:end])
	middle := c.apply(around, plain.LineEnd(text))
	after := encoding.Encode(text[:start], middle, text[end:])
	if err := tx.write(kind, before, after, changesOf([]string{e.ID}, &document{}, alone)); err != nil {
		return Entry{}, err
	}

	stored, now := list.Entries[0], splitLines(middle)
	heading := first + slices.IndexFunc(now, func(l line) bool { return l.id == e.ID })
	stored.Line = heading + 1
	added := addition{insertPoint{heading, firstGlob(stored)}, e.N, place, len(now) - len(around)}
	tx.s.extendIndex(kind, x, after, &stored, scopes[0], &added)
	return stored, nil
}

// extendIndex may fail, or be cut short: the index is then stale, and the next reader renews it.
func (s *Store) extendIndex(kind Kind, x *index.Index, data []byte, e *Entry, covered *scope.Scope, a *addition) {
	_ = s.cache(kind).Extend(x, data, func(b *index.Builder) {
		b.Add(e)
		indexEntry(b, e, covered)
		indexWords(b, e)
		b.Add(a)
		b.AddKey(keyAdded, "")
	})
}

// skipLines returns the offset that is n lines on from another, or the end.
func skipLines(text string, offset, n int) int {
	for raw := range strings.Lines(text[offset:]) {
		n--
		if n < 0 {
			break
		}
		offset += len(raw)
	}
	return offset
}
