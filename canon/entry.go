package canon

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"stet/internal/field"
	"stet/internal/plain"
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

// shown is the file's name in messages.
func (k Kind) shown() string { return dirName + "/" + k.file() }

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
	// Passage is set in a rule that is a piece of a file of instructions, which an
	// agent is sent whole and line by line. It is a digest of that piece as it was imported.
	Passage string
	Check
	Options

	hits       int  // the original tool's counter, kept but never raised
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
func (e *Entry) SetFields(f Fields) { e.Check, e.Options = Check(f.Check), f.Options }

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

// FullRevision changes with all that a person can edit: unlike [Entry.Revision],
// also with a tag, a setting or an example. That of nil is "".
func (e *Entry) FullRevision() string {
	if e == nil {
		return ""
	}
	return digest(e.Revision()+"\n"+strings.Join(e.Tags, ",")+"\n"+e.Fields().String(), idLength)
}

// clone returns a copy that shares no list with e.
func (e Entry) clone() Entry {
	e.Tags, e.Globs = slices.Clone(e.Tags), slices.Clone(e.Globs)
	for which, values := range e.fieldValues() {
		_ = e.setField(which, values...) // the entry already has these values
	}
	return e
}

// cleanAndCheck readies an entry that is about to replace old, which is empty for a new one.
func (e *Entry) cleanAndCheck(kind Kind, old Entry) error {
	if err := e.refuseCredentials(kind, old); err != nil { // first, since other errors quote the entry
		return err
	}
	if err := e.clean(kind); err != nil {
		return err
	}
	return e.refuseCredentials(kind, old) // cleaning may have joined the parts of one
}

// clean trims an entry, and checks its limits.
func (e *Entry) clean(kind Kind) error {
	first, rest, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(e.Text, "\r\n", "\n")), "\n")
	var body []string
	for line := range strings.Lines(rest + "\n" + e.Body) {
		body = append(body, strings.TrimRight(line, " \t\r\n"))
	}
	e.Text, e.Body = strings.TrimSpace(first), joinBody(body)

	all := e.Text + e.Body + e.From + strings.Join(e.Tags, "")
	for which, values := range e.fieldValues() {
		name := strings.ToLower(fieldNames[which])
		for i := range values {
			values[i] = strings.ReplaceAll(values[i], "\r\n", "\n")
			if all += values[i]; utf8.RuneCountInString(values[i]) > maxTextChars {
				return errorf(ErrInvalid, "the %s's %s is over the limit of 1,000 characters", kind, name)
			}
		}
		if err := e.setField(which, values...); err != nil {
			return errorf(ErrInvalid, "the %s's %s is refused: %w", kind, name, err)
		}
	}
	textChars, bodyChars := utf8.RuneCountInString(e.Text), utf8.RuneCountInString(e.Body)
	if kind == Note {
		textChars += bodyChars
	}
	switch {
	case e.Text == "":
		return errorf(ErrInvalid, "the %s is empty", kind)
	case textChars > maxTextChars:
		return errorf(ErrInvalid, "the %s has %d characters, and the limit is 1,000", kind, textChars)
	case bodyChars > maxBodyChars:
		return errorf(ErrInvalid, "the text below the rule's first line has %d characters, and the limit is 10,000", bodyChars)
	case plain.Text(all) != all:
		return errorf(ErrInvalid, "the %s holds a control character or bytes that are not UTF-8", kind)
	}
	var err error
	e.Tags, err = cleanTags(e.Tags)
	return err
}

// joinBody joins lines, with no blank line at either end or next to another.
func joinBody(lines []string) string {
	var b strings.Builder
	gap := ""
	for _, line := range lines {
		switch {
		case line != "":
			b.WriteString(gap + line)
			gap = "\n"
		case b.Len() > 0:
			gap = "\n\n"
		}
	}
	return b.String()
}

// cleanTags splits comma lists and drops repeats.
func cleanTags(lists []string) ([]string, error) {
	var tags []string
	for tag := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		if tag = plain.Line(tag); strings.Contains(tag, "`") || len(tag) > 100 {
			return nil, errorf(ErrInvalid, "the tag %q holds a backtick or is over 100 bytes long", plain.Clip(tag, 40))
		}
		if tag != "" {
			tags = appendNew(tags, tag)
		}
	}
	return tags, nil
}
