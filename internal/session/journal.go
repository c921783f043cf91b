package session

import (
	"errors"
	"hash/fnv"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"stet/internal/safefile"
)

// A journal is lines of "agent TAB op TAB key TAB value". The agent is empty
// for the main one, and * for all of them.
const (
	opSet       = "="
	opInFlight  = "~" // set, by a reply that the model has not received yet
	opLanded    = "!" // the model has received everything so far
	opKeep      = "+" // set, and outlives compaction
	opCompacted = "c"
	opCleared   = "x"

	everyone        = "*"
	maxJournalBytes = 64 << 20
)

// A Journal is what one context, a session's main agent or one of its
// subagents, has been told. Changes are held until [Journal.Commit].
type Journal struct {
	state, path, agent string

	exists   bool
	values   map[string]string
	kept     map[string]string
	former   map[string]string // values from before compactions
	inFlight map[string]bool
	unsaved  []byte
	file     *os.File // left open by Writable, for Commit
}

// Open reads a context's journal. One that cannot be read counts as empty.
// With no session id there is nothing to remember by, and Commit does nothing.
func Open(state, session, agent string) *Journal {
	j := &Journal{state: state, values: map[string]string{}, kept: map[string]string{}, former: map[string]string{}, inFlight: map[string]bool{}}
	if agent != "" {
		j.agent = fileName(agent)
	}
	if session == "" {
		return j
	}
	j.path = toldFile(state, session)
	j.read(j.path)
	return j
}

func (j *Journal) read(path string) {
	data, err := safefile.ReadOwn(path, maxJournalBytes)
	j.exists = err == nil
	for line := range strings.Lines(string(data)) {
		line, whole := strings.CutSuffix(line, "\n")
		who, line, _ := strings.Cut(line, "\t")
		if whole && (who == j.agent || who == everyone) {
			op, line, _ := strings.Cut(line, "\t")
			key, value, _ := strings.Cut(line, "\t")
			j.apply(op, key, value)
		}
	}
}

// Has reports whether a session has a journal in a project.
func Has(state, session string) bool {
	_, err := os.Stat(toldFile(state, session))
	return err == nil
}

func toldFile(state, session string) string {
	return filepath.Join(dir(state), fileName(session)+".told")
}

// fileName keeps an id that is safe as a name, and hashes any other.
func fileName(id string) string {
	if len(id) <= 64 && strings.TrimLeft(id, "abcdefghijklmnopqrstuvwxyz0123456789-_") == "" {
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

func (j *Journal) apply(op, key, value string) {
	switch op {
	case opInFlight:
		if old, ok := j.values[key]; !ok || old != value {
			j.inFlight[key] = true
		}
		j.values[key] = value
	case opSet:
		j.values[key] = value
		delete(j.inFlight, key)
	case opKeep:
		j.kept[key] = value
	case opLanded:
		clear(j.inFlight)
	case opCompacted:
		maps.Copy(j.former, j.values)
		clear(j.values)
		clear(j.inFlight)
	case opCleared:
		clear(j.former)
		clear(j.values)
		clear(j.inFlight)
	}
}

func (j *Journal) record(who, op, key, value string) {
	key, value = oneField(key), oneField(value)
	j.apply(op, key, value)
	j.unsaved = append(j.unsaved, who+"\t"+op+"\t"+key+"\t"+value+"\n"...)
}

func oneField(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\n", " "), "\t", " ")
}

// Exists reports whether the session had a journal in this project when it was opened.
func (j *Journal) Exists() bool { return j.exists }

// Get returns what was set for key since the context was last compacted, or "".
func (j *Journal) Get(key string) string { return j.values[oneField(key)] }

// Former returns what was last set for key before a compaction, or "".
func (j *Journal) Former(key string) string { return j.former[key] }

// Kept returns what [Journal.Keep] or [Journal.KeepForSession] stored, or "".
func (j *Journal) Kept(key string) string { return j.kept[oneField(key)] }

// Current returns the values whose keys start with prefix, by the rest of the key.
func (j *Journal) Current(prefix string) map[string]string { return withPrefix(j.values, prefix) }

// AllFormer is [Journal.Current] for [Journal.Former].
func (j *Journal) AllFormer(prefix string) map[string]string { return withPrefix(j.former, prefix) }

// AllKept is [Journal.Current] for [Journal.Kept].
func (j *Journal) AllKept(prefix string) map[string]string { return withPrefix(j.kept, prefix) }

func withPrefix(all map[string]string, prefix string) map[string]string {
	found := map[string]string{}
	for key, value := range all {
		if rest, ok := strings.CutPrefix(key, prefix); ok && value != "" {
			found[rest] = value
		}
	}
	return found
}

// Set records a value until the context is compacted or cleared.
func (j *Journal) Set(key, value string) { j.record(j.agent, opSet, key, value) }

// SetInFlight is [Journal.Set] for something that the model receives only
// when its batch of tool calls ends; see [Journal.Land].
func (j *Journal) SetInFlight(key, value string) { j.record(j.agent, opInFlight, key, value) }

// InFlight reports whether key was set in a batch that has not ended.
func (j *Journal) InFlight(key string) bool { return j.inFlight[oneField(key)] }

// Land records that the model has received everything sent so far.
func (j *Journal) Land() {
	if len(j.inFlight) > 0 {
		j.record(j.agent, opLanded, "", "")
	}
}

// Keep records a value for as long as the journal lasts.
func (j *Journal) Keep(key, value string) { j.record(j.agent, opKeep, key, value) }

// KeepForSession is [Journal.Keep] for every agent of the session.
func (j *Journal) KeepForSession(key, value string) { j.record(everyone, opKeep, key, value) }

// Forget empties the context; after a compaction its values remain as former ones.
// A client may not say which agent it compacted, so the main one stands for all.
func (j *Journal) Forget(compacted bool) {
	who, op := j.agent, opCleared
	if who == "" {
		who = everyone
	}
	if compacted {
		op = opCompacted
	}
	j.record(who, op, "", "")
}

// Writable reports whether a commit would last, by trying.
func (j *Journal) Writable() error {
	if j.path == "" {
		return errors.New("the event has no session id")
	}
	if j.file == nil {
		var err error
		if j.file, err = openToAppend(j.state, j.path); err != nil {
			return err
		}
	}
	_, err := j.file.WriteString("\n")
	return err
}

// Commit saves the changes.
func (j *Journal) Commit() error {
	f, records := j.file, j.unsaved
	j.file, j.unsaved = nil, nil
	switch {
	case f != nil:
		return appendAndClose(f, records)
	case j.path == "" || len(records) == 0:
		return nil
	}
	return appendTo(j.state, j.path, records)
}
