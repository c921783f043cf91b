package canon

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"stet/internal/field"
)

// A Kind is [Rule] or [Note].
type Kind string

// The kinds of entry. Each has its own file and its own numbers.
const (
	Rule Kind = "rule"
	Note Kind = "note"
)

const (
	formatVersion = 1
	maxFileBytes  = 32 << 20
	maxTextChars  = 1000
	maxBodyChars  = 10000
	maxGlobs      = 64
)

func (k Kind) file() string { return strings.ToUpper(string(k)) + "S.md" }

// displayName is the file's name in messages.
func (k Kind) displayName() string { return dirName + "/" + k.file() }

func (k Kind) intro() string {
	title, about := "# Notes", "Facts that agents learned here. Each reaches the next agent that opens a file in\nits globs."
	if k == Rule {
		title, about = "# Rules", "Verdicts that people gave. Each reaches an agent before it writes a file in its\nglobs."
	}
	return title + "\n\n" + about + "\n\nEdit freely; the id comments keep merges safe, and a new heading needs none.\n\n" +
		formatPrefix + strconv.Itoa(formatVersion) + " -->\n<!-- markdownlint-disable-file -->\n"
}

// File returns the path of the Markdown file that holds entries of a kind.
func (s *Store) File(kind Kind) string { return filepath.Join(s.dir, kind.file()) }

// An Entry is a rule or a note.
type Entry struct {
	ID    string
	N     int // the number that people use; a merge can give two entries the same
	Text  string
	Body  string
	From  string // for a rule, the id of its question or "a correction"
	Date  string // as written, normally 2026-03-14
	Tags  []string
	Globs []string // none means every file
	Line  int      // of the heading, from 1

	Anchor string // the piece of code that a note is about
	Error  string // a note comes when a command's output holds this
	Source string // the file that a rule was imported from
	Origin string // whose rule it is: "project", "user" or a pack's name; a Store leaves it empty
	// Passage marks a rule that was imported word for word from a file of instructions.
	// It is a digest of that text. An agent is sent such a rule whole, with its line breaks.
	Passage string
	Check
	Options

	hits       int  // the original Node tool's counter, kept but never raised
	unnumbered bool // N is not in the file
}

// A Check is how a rule is enforced. The patterns are RE2.
type Check struct {
	Forbid  string `json:"forbid,omitempty"`  // no line may be added that matches
	Require string `json:"require,omitempty"` // each file in scope must match
	Bad     string `json:"bad,omitempty"`     // an example that breaks it
	Good    string `json:"good,omitempty"`    // and one that keeps it
}

// Enforced reports whether there is a pattern.
func (c Check) Enforced() bool { return c.Forbid != "" || c.Require != "" }

// Enforced reports whether the rule checks the text of files, by its [Check] or by an ast-grep pattern.
func (e Entry) Enforced() bool { return e.Check.Enforced() || e.Pattern != "" }

// Options are a rule's fields besides its [Check]. With Pinned, no budget holds the rule back.
type Options = field.Options

// Fields are a rule's [Check] and [Options] together.
type Fields = field.Set

func fieldsOf(c Check, o Options) Fields { return Fields{Check: field.Check(c), Options: o} }

// Fields returns the entry's check and options.
func (e Entry) Fields() Fields { return fieldsOf(e.Check, e.Options) }

// SetFields replaces the entry's check and options.
func (e *Entry) SetFields(f Fields) {
	e.Check = Check(f.Check)
	e.Options = f.Options
}

// Ref returns what to call the entry in a command: its number or, if the file
// gives it none, its id. That of a pack's or personal rule also names its origin.
func (e Entry) Ref() string {
	if e.unnumbered {
		return qualifier(e.Origin) + e.ID
	}
	return qualifier(e.Origin) + strconv.Itoa(e.N)
}

// Revision returns a short digest that changes when the wording or the scope does.
func (e Entry) Revision() string {
	return digest(e.Text+"\n"+e.Body+"\n"+strings.Join(e.Globs, ",")+e.Anchor+e.Error+e.Forbid+e.Require+Fields{Options: e.Options}.Terms(), idLength)
}

// FullRevision is like [Entry.Revision], but also changes with a tag, a setting
// or an example. It is "" for a nil entry.
func (e *Entry) FullRevision() string {
	if e == nil {
		return ""
	}
	return digest(e.Revision()+"\n"+strings.Join(e.Tags, ",")+"\n"+e.Fields().String(), idLength)
}

// clone returns a copy that shares no list with e.
func (e Entry) clone() Entry {
	e.Tags = slices.Clone(e.Tags)
	e.Globs = slices.Clone(e.Globs)
	for which, values := range e.fieldValues() {
		_ = e.setField(which, values...) // the entry already has these values
	}
	return e
}
