// Package importer finds the rules in other tools' rule files.
//
// Start with [Find] and [Read]. The package only reads. Whatever it does not
// take comes back as a [Skip], and a rule is in its author's words.
package importer

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"stet/internal/agentsmd"
	"stet/internal/plain"
	"stet/internal/safefile"
	"stet/internal/secret"
)

const (
	maxFileBytes = 4 << 20
	maxRuleChars = 1000
)

// A Rule is an instruction in a source file.
type Rule struct {
	Source string   `json:"source"` // from the root, with forward slashes
	Line   int      `json:"line"`
	Text   string   `json:"text"`
	Body   string   `json:"body,omitempty"` // what explains it, and the heading or lead-in above it
	Globs  []string `json:"globs"`
}

// A Skip is a passage that was not taken or, with no line, a whole file.
type Skip struct {
	Source string `json:"source"`
	Line   int    `json:"line,omitempty"`
	Why    string `json:"why"`
	Text   string `json:"text,omitempty"` // how the passage starts
	Failed bool   `json:"-"`              // the file could not be understood
}

// Why a passage is skipped.
const (
	whyCode        = "code"
	whyTable       = "a table"
	whyComment     = "a comment"
	whyDescription = "a description"
	whyForeign     = "prose that is not in English"
	whyCommand     = "a command"
	whyPointer     = "points to another file or page"
	whyLeadsToCode = "introduces code"
	whyLong        = "over 1,000 characters"
	whyCredential  = "holds a credential"
)

// Skipped returns the record of a rule that is left out after all.
func (r Rule) Skipped(why string) Skip {
	s := Skip{Source: r.Source, Line: r.Line, Why: why}
	if !holdsCredential(r.Text) {
		s.Text = plain.Clip(plain.Line(r.Text), 80)
	}
	return s
}

func holdsCredential(text string) bool { return secret.Find(text) != "" }

// Read returns what the named files under root hold. A file with several names is read once.
func Read(root string, names []string) (rules []Rule, skipped []Skip) {
	sources, skipped := resolve(root, names)
	for _, s := range sources {
		file, err := load(filepath.Join(root, s.name))
		if err != nil {
			skipped = append(skipped, Skip{Source: s.name, Why: err.Error(), Failed: true})
			continue
		}
		globs, err := s.globs(root, file)
		if err != nil {
			skipped = append(skipped, Skip{Source: s.name, Why: err.Error(), Failed: !errors.Is(err, errOnRequest)})
			continue
		}
		x := extractor{source: s.name, globs: globs, foreign: !isEnglish(file.Body)}
		nodes := outline(file.Body)
		if s.isGeneral() && len(nodes) == 1 && nodes[0].kind == heading && nodes[0].depth == 1 {
			x.fileTitle = nodes[0]
		}
		x.walk(nodes, setting{})
		slices.SortStableFunc(x.rules, func(a, b Rule) int { return a.Line - b.Line })
		rules, skipped = append(rules, x.rules...), append(skipped, x.skipped...)
	}
	return rules, skipped
}

func load(path string) (agentsmd.RuleFile, error) {
	data, err := safefile.Read(path, maxFileBytes)
	if errors.Is(err, safefile.ErrTooLarge) {
		err = errors.New("it is over 4 MB")
	}
	if err != nil {
		return agentsmd.RuleFile{}, safefile.Cause(err)
	}
	text, _, err := plain.Decode(data)
	if err != nil {
		return agentsmd.RuleFile{}, err
	}
	text = strings.NewReplacer("\u00a0", " ", "\ufeff", "", "\u200b", "", "\x1a", "").Replace(plain.Repair(text))
	return agentsmd.ReadRuleFile(plain.Text(text))
}

func chars(s string) int { return utf8.RuneCountInString(s) }
