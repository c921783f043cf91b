package session

import (
	"errors"
	"hash/fnv"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"stet/internal/safefile"
)

// A session's journal is lines of "agent TAB field TAB key TAB value", of which
// the last for a key counts. The agent is empty for the main one. Each hook
// appends only what it changed, so hooks that overlap lose nothing.
const (
	everyone = "*" // as the agent

	// In place of a field, these empty the context.
	compacted = "compacted"
	cleared   = "cleared"

	maxJournalBytes = 64 << 20
)

type journal struct {
	dir, path, agent string

	fields  []field
	saved   map[slot]string // what the file holds, with unsaved applied
	unsaved []byte
	size    int64 // of the file when it was read
	exists  bool
	file    *os.File // left open for Commit
}

type slot struct {
	field int
	key   string
}

// Open reads the state of a session's agent from a store's state directory. A
// journal that cannot be read counts as empty. With no session id there is
// nothing to remember by, and Commit does nothing.
func Open(stateDir, id, agent string) *State {
	s := &State{journal: journal{dir: stateDir, saved: map[slot]string{}}}
	s.FormerRules = map[string]bool{}
	j := &s.journal
	j.fields = s.fields()
	if agent != "" {
		j.agent = fileName(agent)
	}
	if id == "" {
		return s
	}
	j.path = journalFile(stateDir, id)
	s.read(j.path)
	return s
}

func (s *State) read(path string) {
	data, err := safefile.ReadOwn(path, maxJournalBytes)
	s.journal.exists, s.journal.size = err == nil, int64(len(data))
	s.journal.eachRecord(string(data), s.apply)
}

// Has reports whether a session has a journal in a project.
func Has(stateDir, id string) bool {
	_, err := os.Stat(journalFile(stateDir, id))
	return err == nil
}

// Exists reports whether the session had a journal in this project when it was opened.
func (s *State) Exists() bool { return s.journal.exists }

func journalFile(stateDir, id string) string {
	return filepath.Join(dir(stateDir), fileName(id)+".told")
}

// fileName returns an id as it is if it is safe in a file's name, and otherwise a
// hash of it. Given its own result, it returns that unchanged.
func fileName(id string) string {
	if len(id) <= 64 && strings.TrimLeft(strings.TrimPrefix(id, "="), "abcdefghijklmnopqrstuvwxyz0123456789-_") == "" {
		return id
	}
	return "=" + Digest(id)
}

// Digest shortens text that only has to be recognised again.
func Digest[T string | []byte](text T) string {
	h := fnv.New64a()
	_, _ = h.Write([]byte(text))
	return strconv.FormatUint(h.Sum64(), 36)
}

// eachRecord passes on the whole lines that concern the journal's agent.
func (j *journal) eachRecord(text string, use func(name, key, value string)) {
	for line := range strings.Lines(text) {
		line, whole := strings.CutSuffix(line, "\n")
		who, line, _ := strings.Cut(line, "\t")
		name, line, _ := strings.Cut(line, "\t")
		key, value, complete := strings.Cut(line, "\t")
		if whole && complete && (who == j.agent || who == everyone) {
			use(name, unquote(key), unquote(value))
		}
	}
}

func (s *State) apply(name, key, value string) {
	if name == compacted || name == cleared {
		s.emptyContext(name == compacted)
		return
	}
	for i, f := range s.journal.fields {
		if f.name == name {
			f.set(key, value)
			s.journal.saved[slot{i, key}] = f.get(key)
			return
		}
	}
}

func (s *State) emptyContext(byCompaction bool) {
	if byCompaction {
		s.WasBriefed = s.WasBriefed || s.Briefed
		for wording := range s.Rules {
			id, _, _ := strings.Cut(wording, ".")
			s.FormerRules[id] = true
		}
	} else {
		s.WasBriefed = false
		clear(s.FormerRules)
	}
	for at := range s.journal.saved {
		if f := s.journal.fields[at.field]; f.lifetime == inContext {
			f.set(at.key, "")
			delete(s.journal.saved, at)
		}
	}
}

// Forget empties the context. For the main agent it empties those of the
// subagents too, since a client may not say which agent it compacted.
func (s *State) Forget(byCompaction bool) {
	j := &s.journal
	who, name := j.agent, cleared
	if who == "" {
		who = everyone
	}
	if byCompaction {
		name = compacted
	}
	j.gatherChanges()
	j.unsaved = appendRecord(j.unsaved, who, name, "", "")
	s.emptyContext(byCompaction)
}

// gatherChanges adds a record for each value that differs from the saved one.
func (j *journal) gatherChanges() {
	compare := func(at slot) {
		f, who := j.fields[at.field], j.agent
		if f.lifetime == inSession {
			who = everyone
		}
		if value := f.get(at.key); value != j.saved[at] {
			j.saved[at] = value
			j.unsaved = appendRecord(j.unsaved, who, f.name, at.key, value)
		}
	}
	for at := range j.saved {
		compare(at)
	}
	for i, f := range j.fields {
		for _, key := range f.keys() {
			compare(slot{i, key})
		}
	}
}

func appendRecord(records []byte, who, name, key, value string) []byte {
	return append(records, who+"\t"+name+"\t"+quote(key)+"\t"+quote(value)+"\n"...)
}

// quote leaves text as it is, unless that would break a line of fields.
func quote(text string) string {
	if strings.ContainsAny(text, "\t\n") || strings.HasPrefix(text, `"`) {
		return strconv.Quote(text)
	}
	return text
}

// unquote undoes quote. Earlier releases did not quote the fields of the work
// log, so text that only starts with a quotation mark is returned as it is.
func unquote(text string) string {
	if strings.HasPrefix(text, `"`) {
		if unquoted, err := strconv.Unquote(text); err == nil {
			return unquoted
		}
	}
	return text
}

// write appends to the journal at once, and leaves it open for Commit.
func (j *journal) write(records []byte) error {
	if j.path == "" {
		return errors.New("the event has no session id")
	}
	if j.file == nil {
		var err error
		if j.file, err = openToAppend(j.dir, j.path); err != nil {
			return err
		}
	}
	_, err := j.file.Write(append([]byte("\n"), records...))
	return err
}

// Writable reports whether a commit would last, by trying.
func (s *State) Writable() error { return s.journal.write(nil) }

// Commit saves the changes.
func (s *State) Commit() error {
	j := &s.journal
	j.gatherChanges()
	var err error
	if j.path != "" && len(j.unsaved) > 0 {
		err = j.write(j.unsaved)
	}
	if j.file != nil {
		err = errors.Join(err, j.file.Close())
	}
	j.file, j.unsaved = nil, nil
	return err
}
