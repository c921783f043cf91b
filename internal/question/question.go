// Package question turns what an asker gave into a question that can be judged blind.
//
// Start with [Prepare], which only reads: it refuses a request with all its
// problems at once, or returns a [Draft] in which nothing but the item's map
// says which variant is which. docs/guides/questions.md lists the refusals.
package question

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/plain"
)

const (
	maxVariants   = 8
	maxBlocks     = 64 // in one variant
	maxTextBytes  = 1 << 20
	maxAssetBytes = 200 << 20
	maxProblems   = 20 // that a refusal lists in full
)

// A Request is a question as it was asked.
type Request struct {
	ID       string // empty to have one made from the question
	Question string
	Notes    string
	How      string
	Globs    []string
	Tags     []string

	// The variants come from exactly one of these five.
	Options  []string // texts
	URLs     []string // addresses, or HTML files
	Images   []string // files
	Code     []string // files
	Variants []canon.Variant

	Why []string          // what each variant is, in order, for the reveal
	Map map[string]string // the same, by label

	KeepOrder bool   // do not shuffle
	Dir       string // where relative file names start
	Origin    string // if set, a repeat is recognised by this instead of by the variants' content
}

// A Draft is a checked question that is not yet queued.
type Draft struct {
	Item     canon.Item // its ID is empty unless the asker chose one
	Warnings []string
	assets   []asset
}

// A Refusal lists everything that is wrong with a request.
type Refusal []string

func (r Refusal) Error() string {
	if len(r) == 1 {
		return "not asked: " + r[0]
	}
	text := "not asked, for " + plain.Count(len(r), "reason") + ":"
	for _, problem := range r[:min(len(r), maxProblems)] {
		text += "\n  - " + problem
	}
	if len(r) > maxProblems {
		text += fmt.Sprintf("\n  - and %d more", len(r)-maxProblems)
	}
	return text
}

// A variant is one choice, in the asker's order and terms.
type variant struct {
	name     string // what messages call it
	label    string
	identity string // what the reveal says that it is
	blocks   []block
}

// A validation collects the problems and warnings of one request.
type validation struct {
	Request
	variants   []variant
	problems   Refusal
	warnings   []string
	textBytes  int64
	assetBytes int64
}

func (r *validation) refuse(format string, args ...any) {
	r.problems = append(r.problems, plain.Line(fmt.Sprintf(format, args...)))
}

func (r *validation) warn(format string, args ...any) {
	r.warnings = append(r.warnings, plain.Line(fmt.Sprintf(format, args...)))
}

// Prepare checks a request, except for its globs and tags, which package
// canon checks. Its error is a [Refusal].
func Prepare(req Request) (*Draft, error) {
	r := &validation{Request: req}
	r.Question = strings.TrimSpace(plain.Text(r.Question))
	if r.Question == "" {
		r.refuse("the question is empty")
	}
	if err := canon.CheckID(r.ID); r.ID != "" && err != nil {
		r.refuse("%v", err)
	}
	r.gather()
	if r.measure() { // so that nothing over a limit is ever read
		r.eachBlock(r.load)
		r.refuseIdentical()
		r.refuseTells()
	}
	if len(r.problems) > 0 {
		return nil, r.problems
	}
	d := &Draft{Warnings: r.warnings, Item: canon.Item{
		ID: r.ID, Question: r.Question, Notes: plain.Text(r.Notes), How: plain.Text(r.How),
		Globs: r.Globs, Tags: r.Tags, Fingerprint: r.fingerprint(),
	}}
	d.blind(r.variants, r.KeepOrder)
	return d, nil
}

// gather fills in r.variants from whichever of the five forms the request uses.
func (r *validation) gather() {
	forms := []struct {
		name   string
		values []string
		block  func(string) block
	}{
		{"text options", r.Options, func(s string) block { return block{Block: canon.Block{Kind: "text", Text: s}} }},
		{"urls", r.URLs, func(s string) block { return block{Block: canon.Block{Kind: "url", Href: s}} }},
		{"images", r.Images, func(s string) block { return block{Block: canon.Block{Kind: "image", Src: s}} }},
		{"code", r.Code, func(s string) block { return block{Block: canon.Block{Kind: "code"}, source: s} }},
	}
	var given []string
	count := len(r.Variants)
	for _, form := range forms {
		count += len(form.values)
		if len(form.values) > 0 {
			given = append(given, form.name)
		}
	}
	if len(r.Variants) > 0 {
		given = append(given, "variants")
	}
	switch {
	case count == 0:
		r.refuse("there is nothing to choose between: give text options, urls, images, code or variants")
		return
	case len(given) > 1:
		r.refuse("%s cannot be mixed: give one kind, or variants made of several blocks", strings.Join(given, " and "))
		return
	case count > maxVariants:
		r.refuse("there are %d variants, and the limit is %d", count, maxVariants)
		return
	case len(r.Why) > count:
		r.refuse("there are %d --why for %s", len(r.Why), plain.Count(count, "variant"))
	}
	for _, form := range forms {
		for i, value := range form.values {
			r.variants = append(r.variants, variant{
				name: fmt.Sprintf("option %d", i+1), label: letter(i), identity: value, blocks: []block{form.block(value)},
			})
		}
	}
	r.gatherLabelled()
	for i, why := range r.Why[:min(len(r.Why), count)] {
		r.variants[i].identity = cmp.Or(strings.TrimSpace(why), r.variants[i].identity)
	}
}

// A label that is kept becomes part of a file's name.
var keepableLabel = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,19}$`)

// gatherLabelled adds the variants that were given with labels and blocks.
func (r *validation) gatherLabelled() {
	seen := map[string]bool{}
	for i, given := range r.Variants {
		v := variant{label: cmp.Or(given.Label, letter(i))}
		v.name = "variant " + plain.Clip(v.label, 40)
		if seen[strings.ToLower(v.label)] {
			r.refuse("two variants have the label %q", plain.Clip(v.label, 40))
		}
		seen[strings.ToLower(v.label)] = true
		if r.KeepOrder && !keepableLabel.MatchString(v.label) {
			r.refuse("%s: a label that is not shuffled needs up to 20 letters, digits, dashes or underscores", v.name)
		}
		v.identity = strings.TrimSpace(r.Map[v.label])
		if v.identity == "" && r.Map != nil {
			r.refuse(`"map" does not say what %s is`, v.name)
		}
		if n := len(given.Blocks); n == 0 || n > maxBlocks {
			r.refuse("%s has %d blocks, and needs 1 to %d", v.name, n, maxBlocks)
		} else {
			for _, b := range given.Blocks {
				v.blocks = append(v.blocks, block{Block: b})
			}
			if first := given.Blocks[0]; len(v.label) == 1 { // "B = A" would reveal nothing
				v.identity = cmp.Or(v.identity, first.Src, first.Href, first.Text)
			}
		}
		v.identity = cmp.Or(v.identity, v.label)
		r.variants = append(r.variants, v)
	}
	for _, label := range slices.Sorted(maps.Keys(r.Map)) {
		if !seen[strings.ToLower(label)] {
			r.refuse(`"map" names %q, which is no variant's label`, plain.Clip(label, 40))
		}
	}
}

func letter(i int) string { return string(rune('A' + i)) }

// eachBlock calls fn on every block not yet refused, and refuses those for which it fails.
func (r *validation) eachBlock(fn func(*block) error) {
	for _, v := range r.variants {
		for i := range v.blocks {
			b := &v.blocks[i]
			if b.refused {
				continue
			}
			if err := fn(b); err != nil {
				b.refused = true
				r.refuse("%s: %v", v.blockName(i), err)
			}
		}
	}
}

func (v variant) blockName(i int) string {
	if len(v.blocks) == 1 {
		return v.name
	}
	return fmt.Sprintf("%s, block %d", v.name, i+1)
}

// measure checks each block's shape, and reports whether the whole is within its limits.
func (r *validation) measure() bool {
	r.textBytes = int64(len(r.Question) + len(r.Notes) + len(r.How) + len(strings.Join(r.Tags, "")))
	r.eachBlock(r.inspect)
	if r.textBytes > maxTextBytes {
		r.refuse("there is %s of text, and the limit is 1 MB: show only the part that differs", megabytes(r.textBytes))
	}
	if r.assetBytes > maxAssetBytes {
		r.refuse("there is %s of files, and the limit is 200 MB", megabytes(r.assetBytes))
	}
	return r.textBytes <= maxTextBytes && r.assetBytes <= maxAssetBytes
}

// megabytes rounds up, so that a size just over a limit does not read as the limit.
func megabytes(n int64) string {
	tenths := (n*10 + 1<<20 - 1) >> 20
	return fmt.Sprintf("%d.%d MB", tenths/10, tenths%10)
}
