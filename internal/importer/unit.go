package importer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"stet/canon"
	"stet/internal/english"
	"stet/internal/field"
	"stet/internal/plain"
	"stet/internal/said"
)

const (
	maxUnitChars  = 8000 // leaves room in a hook's reply of 10,000
	maxTitleChars = 1000
)

// ImportedFrom is the origin that an imported rule shows.
const ImportedFrom = "an import"

// Where a unit's scope comes from.
const (
	ByFile    = "file"    // its front matter or its folder
	ByPath    = "path"    // a path that the unit names
	ByCommand = "command" // a command that it names
	ByBrain   = "brain"
	ByPerson  = "person"
)

// A Unit is a piece of a file that makes sense under its headings, with nothing else around it.
type Unit struct {
	Source string `json:"source"`
	Line   int    `json:"line"`
	Last   int    `json:"last"`
	// Text is those lines, less the bullet of a lone item.
	Text string `json:"text"`
	// Above is the headings over it, other than its own.
	Above    string   `json:"body,omitempty"`
	Globs    []string `json:"globs"`
	ScopedBy string   `json:"scopedBy,omitempty"`
	field.Set

	// Unfit says why it cannot become a rule.
	Unfit string `json:"-"`
	// Caution says why its file might mean something else without it, or why its scope may be too narrow.
	Caution string `json:"-"`
	// Doubtful says that its scope is only worth offering.
	Doubtful bool `json:"-"`

	headings []string     // from the outermost to its own
	titled   bool         // the first of those is the file's title
	content  string       // its lines below its own heading
	aside    [2]int       // from and to, the lines of comments between that heading and content, which no rule holds
	prose    bool         // content opens with a paragraph or an item
	rule     *canon.Entry // what it was in another tool, if it was a rule there
	digest   string       // see [canon.Entry.Passage]
}

// Entry returns the rule that the unit becomes. Its headings come first, since they can reverse what stands below them.
func (u Unit) Entry() canon.Entry {
	e := canon.Entry{Text: strings.Join(u.headings, headingJoint), Body: u.content, Source: u.Source, Passage: u.digest}
	switch {
	case u.rule != nil:
		e = *u.rule
	case e.Text != "":
	case u.prose:
		e.Text, e.Body = firstLine(u.Text)
	}
	if e.Text == "" || utf8.RuneCountInString(e.Text) > maxTitleChars {
		e.Text = u.Source
		e.Body = strings.TrimSpace(u.Above + "\n" + u.Text)
	}
	e.From, e.Globs = ImportedFrom, u.Globs
	e.SetFields(u.Set)
	return e
}

const headingJoint = said.HeadingJoint

// firstLine cuts text after its first line. A following line that starts with a small letter was
// wrapped from it, and is joined on.
func firstLine(text string) (first, rest string) {
	first, rest, _ = strings.Cut(text, "\n")
	for {
		next, after, _ := strings.Cut(rest, "\n")
		if r, _ := utf8.DecodeRuneInString(strings.TrimSpace(next)); !unicode.IsLower(r) {
			return strings.TrimSpace(first), rest
		}
		first = strings.TrimSpace(first) + " " + strings.TrimSpace(next)
		rest = after
	}
}

// Scoped reports whether the unit would be sent only with some files or commands.
func (u Unit) Scoped() bool { return len(u.Globs) > 0 || u.Entry().Waits() }

// Words returns what the unit says below its headings, without a bullet.
func (u Unit) Words() string {
	if u.rule != nil {
		return strings.TrimSpace(u.rule.Text + "\n" + u.rule.Body)
	} else if u.content == "" {
		return u.Text
	}
	return withoutBullet(u.content)
}

// Key is the same for units that say the same, in whichever file and however they are wrapped.
func (u Unit) Key() string {
	headings := u.headings
	if u.titled && len(headings) > 1 {
		headings = headings[1:]
	}
	return withoutSpace(strings.Join(headings, headingJoint)) + "\n" + strings.TrimSuffix(withoutSpace(u.Words()), ".") + u.Terms()
}

// Skipped returns the record of a unit that is left where it is.
func (u Unit) Skipped(why string) Skip {
	s := Skip{Source: u.Source, Line: u.Line, Last: u.Last, Why: why}
	if !holdsCredential(u.Text) {
		s.Text = plain.Clip(plain.Line(u.Text), 80)
	}
	return s
}

// finish sets Unfit if the unit cannot be a rule, and computes its digest.
func (u *Unit) finish() {
	if u.Globs == nil {
		u.Globs = []string{}
	}
	switch {
	case holdsCredential(u.Above + "\n" + u.Text):
		u.Unfit = "holds a credential"
	case u.rule == nil && utf8.RuneCountInString(u.Text) > maxUnitChars:
		u.Unfit = "over 8,000 characters, which is more than a hook can send"
	}
	if u.rule == nil {
		e := u.Entry()
		u.digest = wordsDigest(e) + "." + scopeDigest(e)
	}
}

// wordsDigest ignores white space, which formatters change.
func wordsDigest(e canon.Entry) string { return canon.IDFor(withoutSpace(e.Text + e.Body)) }

func scopeDigest(e canon.Entry) string {
	return canon.IDFor(strings.Join(slices.Sorted(slices.Values(slices.Concat(e.Globs, e.On))), "\n"))[:4]
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

func withoutBullet(text string) string {
	bare := strings.TrimLeft(text, " \t")
	if len(bare) > 2 && strings.ContainsAny(bare[:1], "-*+") && (bare[1] == ' ' || bare[1] == '\t') {
		return strings.TrimLeft(bare[1:], " \t")
	}
	return text
}

// SentenceID returns the id that earlier releases gave the rule which they made of a sentence.
func SentenceID(text string, globs []string) string {
	return canon.IDFor(english.Gist(text) + "\n" + strings.Join(slices.Sorted(slices.Values(globs)), ","))
}
