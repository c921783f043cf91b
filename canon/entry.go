package canon

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"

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

// Errors that callers can tell apart with [errors.Is].
var (
	ErrNotFound   = errors.New("not found")
	ErrAmbiguous  = errors.New("ambiguous")
	ErrInvalid    = errors.New("invalid")
	ErrUnreadable = errors.New("unreadable")
)

// kindError carries one of the errors above without adding its words.
type kindError struct {
	error
	kind error
}

func (e kindError) Unwrap() []error { return []error{e.error, e.kind} }

func errorf(kind error, format string, args ...any) error {
	return kindError{fmt.Errorf(format, args...), kind}
}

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
	Source string // the file that a rule was imported from
	Check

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

// Ref returns what to call the entry in a command: its number or, if the file
// gives it none, its id.
func (e Entry) Ref() string {
	if e.unnumbered {
		return e.ID
	}
	return strconv.Itoa(e.N)
}

// Revision returns a short digest that changes when the wording or the scope does.
func (e Entry) Revision() string {
	return digest(e.Text+"\n"+e.Body+"\n"+strings.Join(e.Globs, ",")+e.Anchor+e.Forbid+e.Require, idLength)
}

// A Problem is something in a canon file that a person should look at.
type Problem struct {
	File    string
	Line    int
	Message string
}

func (p Problem) String() string { return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message) }

// tidy trims an entry that is about to be written, and checks its limits.
func (e *Entry) tidy(kind Kind) error {
	first, rest, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(e.Text, "\r\n", "\n")), "\n")
	var body []string
	for line := range strings.Lines(rest + "\n" + e.Body) {
		body = append(body, strings.TrimRight(line, " \t\r\n"))
	}
	e.Text, e.Body = strings.TrimSpace(first), joinBody(body)

	all := e.Text + e.Body + e.From + strings.Join(e.Tags, "")
	for which, value := range e.fields() {
		*value = strings.ReplaceAll(*value, "\r\n", "\n")
		if all += *value; utf8.RuneCountInString(*value) > maxTextChars {
			return errorf(ErrInvalid, "the %s's %s is over the limit of 1,000 characters", kind, strings.ToLower(fieldNames[which]))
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

// Ids have no vowels, so they spell nothing, and open with a letter, so they
// are never taken for a number.
const (
	idLength    = 6
	maxIDLength = 32
	idLetters   = "bcdfghjkmnpqrstvwxz"
	idAlphabet  = idLetters + "23456789"
)

func encodeID(n uint64, length int) string {
	id := make([]byte, length)
	for i, from := 0, idLetters; i < length; i, from = i+1, idAlphabet {
		id[i] = from[n%uint64(len(from))]
		n /= uint64(len(from))
	}
	return string(id)
}

// IDFor returns the same id for the same text in every clone.
func IDFor(text string) string { return digest(text, 8) }

func randomID() string { return encodeID(rand.Uint64(), idLength) }

// digest is part of the file format: it names entries that have no id yet.
func digest(s string, length int) string { return encodeID(fnv(s), length) }

// fnv is 64-bit FNV-1a, over strings or bytes without a copy.
func fnv[T string | []byte](s T) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 1099511628211
	}
	return h
}
