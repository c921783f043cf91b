package canon

import (
	"bytes"

	"stet/internal/copies"
	"stet/internal/safefile"
)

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
		return Entry{}, errorf(ErrUnreadable, "%s has format %d, and this stet knows only %d; upgrade stet", kind.displayName(), d.format, formatVersion)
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
			return Entry{}, errorf(ErrUnreadable, "%s would not read back with the %s in it; look there for an unfinished merge", kind.displayName(), kind)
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
		return errorf(ErrInvalid, "%s would pass its limit of 32 MB", kind.displayName())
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
