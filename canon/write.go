package canon

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"stet/internal/copies"
	"stet/internal/markdown"
	"stet/internal/safefile"
	"stet/internal/scope"
)

// Add stores a new entry and returns it with its id and number. Lines of Text
// after the first join the body. Globs and Tags may hold comma lists. A bad
// entry, or one that holds a credential, fails with [ErrInvalid].
func (tx *Tx) Add(kind Kind, e Entry) (Entry, error) {
	e.ID = ""
	return tx.add(kind, e)
}

func (tx *Tx) add(kind Kind, e Entry) (Entry, error) {
	if err := tx.s.prepare(kind, &e); err != nil {
		return Entry{}, err
	}
	if stored, err := tx.splice(kind, e); !errors.Is(err, errIrregular) {
		return stored, err
	}
	return tx.rewrite(kind, func(d *document, c *change) (string, error) {
		for e.ID == "" || slices.ContainsFunc(d.groups, func(g *group) bool { return g.id == e.ID }) {
			e.ID = randomID()
		}
		e.N = d.highest + 1
		c.insert(d.positions().placeFor(e), entryLines(kind, e))
		c.touched = append(c.touched, e.ID)
		return e.ID, nil
	})
}

func (s *Store) prepare(kind Kind, e *Entry) error {
	e.Date = cmp.Or(e.Date, time.Now().Format(time.DateOnly))
	if kind == Rule {
		e.From = cmp.Or(e.From, correction)
	}
	return s.check(kind, e)
}

func entryLines(kind Kind, e Entry) []string {
	return slices.Concat([]string{headingLine(e, ""), ""}, sourceLines(kind, e, ""), fieldLines(e), bodyLines(e))
}

// Edit lets fn change the entry that ref names, all but its id and number.
// Only the lines that differ are rewritten. If a merge left two
// versions, fn starts from the first and the result replaces both.
func (tx *Tx) Edit(kind Kind, ref string, fn func(*Entry)) (Entry, error) {
	return tx.rewrite(kind, func(d *document, c *change) (string, error) {
		g, err := d.find(ref)
		if err != nil {
			return "", err
		}
		e := g.versions[0].clone()
		fn(&e)
		return g.id, tx.planEdit(d, c, g, e)
	})
}

func (tx *Tx) planEdit(d *document, c *change, g *group, e Entry) (err error) {
	old := g.versions[0]
	e.ID, e.N = old.ID, old.N
	if err := e.cleanAndCheck(d.kind, old); err != nil {
		return err
	}
	if !slices.Equal(e.Globs, old.Globs) {
		if e.Globs, err = tx.s.cleanGlobs(e.Globs); err != nil {
			return err
		}
		if !slices.Equal(e.Globs, old.Globs) && e.Passage == "" { // a passage goes on following its source
			e.Source = "" // which does not give it for these files
		}
	}
	d.edit(c, g, old, e)
	c.touched = append(c.touched, g.id)
	return nil
}

func (d *document) edit(c *change, g *group, old, e Entry) {
	heading, source := d.headingVersions(g)[0], d.sourceVersions(g)[0]
	if e.Text != old.Text {
		heading.lineage = heading.next()
	}
	if source.index >= 0 && e.provenance().meaning() != source.meaning {
		source.lineage = source.next()
	}
	c.delete(g.headings...)
	c.replace(heading.index, headingLine(e, g.stamped(heading.lineage, e.N)))

	after := heading.index
	c.delete(g.sources...)
	if lines := sourceLines(d.kind, e, source.lineage); len(lines) > 0 && source.index >= 0 {
		c.replace(source.index, lines[0])
		after = source.index
	} else {
		c.insert(after+1, lines)
	}

	d.editFields(c, g, e, after+1)
	d.keepUnread(c, g, after+1)
	for _, i := range slices.Concat(g.sources, g.fields) {
		for k := 1; c.deleted[i] && k <= d.lines[i].more; k++ {
			c.delete(i + k)
		}
	}
	if e.Body != old.Body || len(g.headings) > 1 {
		c.delete(slices.DeleteFunc(slices.Clone(g.body), func(i int) bool { return d.lines[i].kind == lineBlank })...)
		c.insert(after+1, bodyLines(e))
	}
}

// Remove replaces the entry that ref names with a tombstone, and returns it.
func (tx *Tx) Remove(kind Kind, ref string) (Entry, error) {
	var removed Entry
	_, err := tx.rewrite(kind, func(d *document, c *change) (string, error) {
		g, err := d.find(ref)
		if err != nil {
			return "", err
		}
		removed = g.versions[0]
		d.planRemoval(c, g)
		return "", nil
	})
	return removed, err
}

// removable returns the lines that go with an entry. Text that a person put
// below one of stet's, or under a subheading, may not be about it, and stays.
func (d *document) removable(g *group) []int {
	foreign := d.lines[g.headings[0]].id != ""
	return slices.DeleteFunc(slices.Clone(g.owned), func(i int) bool {
		l := d.lines[i]
		foreign = foreign || strings.HasPrefix(l.raw, "###")
		return foreign && l.kind == lineText && l.id == "" && !strings.HasPrefix(l.text, ">")
	})
}

// Check returns the entry as [Tx.Add] would store it, or the error that it would give.
// For a project that does not exist yet, see [Unstarted].
func (s *Store) Check(kind Kind, e Entry) (Entry, error) {
	err := s.check(kind, &e)
	return e, err
}

func (s *Store) check(kind Kind, e *Entry) (err error) {
	if err = e.cleanAndCheck(kind, Entry{}); err == nil {
		e.Globs, err = s.cleanGlobs(e.Globs)
	}
	if err == nil && len(e.With) > 0 {
		e.With, err = s.cleanGlobs(e.With)
	}
	if fault := e.Fields().StepsFault(e.Globs); err == nil && fault != nil && kind == Rule {
		err = kindError{fault, ErrInvalid}
	}
	return err
}

func (s *Store) cleanGlobs(lists []string) ([]string, error) {
	if n := len(scope.Split(strings.Join(lists, ","))); n > maxGlobs {
		return nil, errorf(ErrInvalid, "there are %d globs, and the limit is %d", n, maxGlobs)
	}
	globs, err := scope.Normalize(s.root, lists)
	if err != nil {
		return nil, kindError{err, ErrInvalid}
	}
	return globs, nil
}

// A parsedFile is a canon file as a transaction last read it.
type parsedFile struct {
	*document
	data  []byte
	style fileStyle
}

// load parses a file, unless it is as the last call found it.
func (tx *Tx) load(kind Kind) (parsedFile, error) {
	data, err := tx.s.readFile(kind)
	if err == nil && (tx.last.document == nil || tx.last.kind != kind || !bytes.Equal(tx.last.data, data)) {
		tx.last.data = data
		tx.last.document, tx.last.style, err = tx.s.parse(kind, data)
	}
	return tx.last, err
}

// rewrite applies what fn plans to the file, and returns the entry whose id fn gives.
func (tx *Tx) rewrite(kind Kind, fn func(*document, *change) (id string, err error)) (Entry, error) {
	before, err := tx.load(kind)
	if err != nil {
		return Entry{}, err
	}
	d, style := before.document, before.style
	tx.last = parsedFile{}
	if d.format > formatVersion {
		return Entry{}, errorf(ErrUnreadable, "%s has format %d, and this stet knows only %d; upgrade stet", kind.shown(), d.format, formatVersion)
	}
	var c change
	id, err := fn(d, &c)
	if err != nil {
		return Entry{}, err
	}
	text := c.apply(d.lines, style.lineEnd)

	// Reading the result back gives the caller what every later reader will see.
	var stored Entry
	wanted := map[string]bool{id: true}
	for _, id := range c.touched {
		wanted[id] = true
	}
	after := gatherDocument(kind, splitLines(text)).resolveIf(func(g *group) bool { return wanted[g.id] })
	if id != "" {
		g, err := after.find(id)
		if err != nil {
			return Entry{}, errorf(ErrUnreadable, "%s would not read back with the %s in it; look there for an unfinished merge", kind.shown(), kind)
		}
		stored = g.versions[0]
	}
	if err := tx.write(kind, before.data, style.encoding.Encode(text), changesOf(c.touched, d, after)); err != nil {
		return Entry{}, err
	}
	tx.reindex[tx.s.File(kind)] = func() { tx.s.reindex(kind) }
	return stored, nil
}

// write replaces a file that held before, and keeps copies of what changed.
func (tx *Tx) write(kind Kind, before, after []byte, changes []copies.Change) error {
	if len(after) > maxFileBytes {
		return errorf(ErrInvalid, "%s would pass its limit of 32 MB", kind.shown())
	}
	record, done := tx.s.keepCopies()
	defer done()
	if err := ensureGitFiles(tx.s.dir); err != nil {
		return err
	}
	if err := safefile.Write(tx.s.File(kind), after, 0o666); err != nil {
		return err
	}
	record(kind, before, changes)
	return nil
}

func headingLine(e Entry, lineage string) string {
	return "## " + strconv.Itoa(e.N) + " — " + markdown.Escape(e.Text) + marker(e.ID, lineage)
}

// sourceLines returns the provenance line and a blank one, or nothing.
func sourceLines(kind Kind, e Entry, lineage string) []string {
	text := e.provenance().render(kind)
	if text == "" {
		return nil
	}
	return []string{text + marker(e.ID, lineage), ""}
}

// bodyLines quotes the body, so that none of it can pass for a heading or a scope.
func bodyLines(e Entry) []string {
	var lines []string
	for text := range strings.Lines(e.Body) {
		if text = strings.TrimSuffix(text, "\n"); text == "" {
			lines = append(lines, ">")
		} else {
			lines = append(lines, "> "+markdown.Escape(text)+marker(e.ID, ""))
		}
	}
	return lines
}
