package importer

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"stet/internal/markdown"
)

// Text that is kept together cannot change its meaning, so a cut is made only
// where the author made one, and only where it could give a piece its own scope:
//
//   - A file with a scope is cut at headings, until the pieces are of a size to review.
//   - In any other file, each section is a unit. One that is only a list of bullets is cut into its items.
//   - Text that stands under no heading, or only under the file's title, is cut between paragraphs.
//
// A list, a table or an example always stays with the paragraph that leads into it.

// maxSectionBytes is the size in bytes up to which a section keeps its subsections.
const maxSectionBytes = 2500

// split finds the file's units. stet's own text is in none, and none reaches across it.
func (f *File) split(repo *repository) error {
	own, err := f.stetLines()
	if err != nil {
		return err
	}
	from := f.body
	for _, run := range append(own, [2]int{len(f.lines), len(f.lines)}) {
		if from < run[0] {
			f.outline = append(f.outline, outline(f.lines, from, run[0]))
		}
		from = max(from, run[1]+1)
	}
	d := splitter{File: f, repo: repo}
	for _, root := range f.outline {
		for _, b := range root.everyBlock() {
			if b.kind == nonContent && b.text != "" {
				d.definitions = append(d.definitions, b)
			}
		}
	}
	for _, root := range f.outline {
		if d.title == nil && len(root.children) > 0 && root.children[0].heading.level == 1 {
			d.title = root.children[0].heading
		}
		d.section(root, nil)
	}
	return nil
}

// stetLines returns the first and last line of each block and pointer of stet's, in order.
func (f *File) stetLines() (runs [][2]int, err error) {
	text := strings.Join(f.lines, "\n")
	spans, err := markdown.Blocks(text)
	for _, s := range spans {
		runs = append(runs, [2]int{strings.Count(text[:s.Start], "\n"), strings.Count(text[:s.End], "\n")})
	}
	if i := f.pointerLine(); i >= 0 {
		runs = append(runs, [2]int{i, i})
	}
	slices.SortFunc(runs, func(a, b [2]int) int { return a[0] - b[0] })
	return runs, err
}

type splitter struct {
	*File
	repo        *repository
	title       *block
	definitions []block // of links
}

func (d *splitter) text(first, last int) string { return strings.Join(d.lines[first:last+1], "\n") }

// section adds the units of s, which stands below some headings.
func (d *splitter) section(s *section, above []block) {
	own, headings := trimNonContent(s.blocks), above
	if s.heading != nil {
		headings = append(slices.Clone(above), *s.heading)
	}
	scoped := len(d.Globs) > 0 || len(d.repo.named(d.dir, headings).globs) > 0
	all := trimNonContent(s.everyBlock())
	size := 0
	if len(all) > 0 {
		size = len(d.text(all[0].first, all[len(all)-1].last))
	}
	leadsIntoSections := len(s.children) > 0 && len(own) > 0 && d.endsInColon(own[len(own)-1])
	if leadsIntoSections && size <= maxUnitChars || scoped && s.heading != nil && size <= maxSectionBytes {
		if len(all) > 0 || s.heading != d.title {
			d.add(piece{heading: s.heading, above: above, blocks: all})
		}
		return
	}

	caution := ""
	if !scoped && len(s.children) > 0 && s.heading != nil && s.heading != d.title {
		caution = "the subsections that stay may need it"
	}
	loose := s.heading == nil || s.heading == d.title && !scoped
	switch {
	case len(own) == 0 && (loose || len(s.children) > 0):
	case loose:
		d.passages(own, headings, "")
	case len(own) > 0 && len(d.text(own[0].first, own[len(own)-1].last)) > maxUnitChars:
		d.passages(own, headings, "it is part of a longer section")
	case !scoped && len(own) == 1 && d.separable(own[0]):
		for i, it := range own[0].items {
			p := piece{above: headings, blocks: []block{it}}
			if d.describesPath(it) {
				p.caution = "it may be how an agent finds that path"
			} else if i == 0 {
				p.caution = "it opens a list, whose other items may need it"
			}
			d.add(p)
		}
	default:
		d.add(piece{heading: s.heading, above: above, blocks: own, caution: caution})
	}
	for _, child := range s.children {
		d.section(child, headings)
	}
}

// passages adds a unit for each paragraph, with what it leads into.
func (d *splitter) passages(blocks, above []block, caution string) {
	for len(blocks) > 0 {
		n := d.passageLength(blocks)
		passage := trimNonContent(blocks[:n])
		blocks = blocks[n:]
		if len(passage) == 1 && d.separable(passage[0]) {
			for _, it := range passage[0].items {
				d.add(piece{above: above, blocks: []block{it}, caution: caution})
			}
		} else if len(passage) > 0 {
			d.add(piece{above: above, blocks: passage, caution: caution})
		}
	}
}

// passageLength counts the blocks that belong with the first.
func (d *splitter) passageLength(blocks []block) int {
	if name := d.openTag(blocks[0]); name != "" {
		if i := slices.IndexFunc(blocks, func(b block) bool { return strings.Contains(d.text(b.first, b.last), "</"+name) }); i >= 0 {
			return i + 1
		}
	}
	// What a lead-in introduces may be a run of paragraphs.
	inRun := len(blocks) > 1 && d.leadsIn(blocks[0]) && blocks[1].kind == paragraph
	for n := 1; n < len(blocks); n++ {
		b, previous := blocks[n], blocks[n-1]
		switch {
		case d.endsInColon(previous):
		case d.openTag(b) != "":
			return n
		case b.kind != paragraph:
		case d.endsInColon(b) || !inRun:
			return n
		}
	}
	return len(blocks)
}

// openTag returns the name of the element that a block opens, or "".
func (d *splitter) openTag(b block) string {
	rest, ok := strings.CutPrefix(strings.TrimSpace(d.lines[b.first]), "<")
	if end := strings.IndexAny(rest, " />"); ok && end > 0 && b.kind != nonContent {
		return rest[:end]
	}
	return ""
}

// finalRune returns the last character of a block, before any emphasis is closed.
func (d *splitter) finalRune(b block) rune {
	r, _ := utf8.DecodeLastRuneInString(strings.TrimRight(d.lines[b.last], "*_ \t"))
	return r
}

func (d *splitter) endsInColon(b block) bool { return strings.ContainsRune(":：", d.finalRune(b)) }

// leadsIn reports whether a paragraph ends in a colon, or looks like a heading: a few words and no full stop.
func (d *splitter) leadsIn(b block) bool {
	short := b.first == b.last && utf8.RuneCountInString(d.lines[b.first]) <= 40
	return b.kind == paragraph && (d.endsInColon(b) || short && !unicode.Is(unicode.Sentence_Terminal, d.finalRune(b)))
}

// separable reports whether a block is a list whose items stand alone. One that
// ends in a colon leads into those after it, and a map of the repository is read as a whole.
func (d *splitter) separable(b block) bool {
	return len(b.items) > 1 && !slices.ContainsFunc(b.items, d.endsInColon) && !d.listsPaths(b)
}

// listsPaths reports whether a block is a table of paths, or a list that mostly pairs a path with its description.
func (d *splitter) listsPaths(b block) bool {
	if b.kind == table {
		return len(d.repo.named(d.dir, []block{b}).globs) > 1
	}
	pairs := len(slices.DeleteFunc(slices.Clone(b.items), func(it block) bool { return !d.describesPath(it) }))
	return pairs >= 3 && 2*pairs > len(b.items)
}

// describesPath reports whether an item is a path, then a colon, a dash or a bracket; or a label, a colon and only paths.
func (d *splitter) describesPath(it block) bool {
	if i := strings.IndexAny(it.prose, ":："); i >= 0 && !strings.ContainsFunc(it.prose[i:], unicode.IsLetter) &&
		slices.ContainsFunc(it.spans, func(span string) bool { return d.repo.exists(d.dir, span) }) {
		return true
	}
	name, rest, _ := strings.Cut(withoutBullet(d.lines[it.first]), " ")
	next, _ := utf8.DecodeRuneInString(rest)
	described := strings.HasSuffix(strings.TrimRight(name, "*_"), ":") || unicode.Is(unicode.Pd, next) || next == '(' || next == '#'
	return described && d.repo.exists(d.dir, strings.Trim(name, "*`:"))
}

func trimNonContent(blocks []block) []block {
	for len(blocks) > 0 && blocks[0].kind == nonContent {
		blocks = blocks[1:]
	}
	for len(blocks) > 0 && blocks[len(blocks)-1].kind == nonContent {
		blocks = blocks[:len(blocks)-1]
	}
	return blocks
}

// A piece is the blocks of a unit.
type piece struct {
	heading *block // its own, if it is a whole section
	above   []block
	blocks  []block
	caution string
}

func (d *splitter) add(p piece) {
	u := Unit{Source: d.Name, Caution: p.caution}
	for _, h := range p.above {
		u.headings = append(u.headings, h.text)
	}
	namesOnlyTheFile := len(p.above) > 0 && p.above[0].text == path.Base(d.Name)
	if namesOnlyTheFile {
		u.headings = u.headings[1:]
	}
	u.Above = strings.Join(u.headings, headingJoint)
	all := p.blocks
	if p.heading != nil {
		u.headings = append(u.headings, p.heading.text)
		all = slices.Concat([]block{*p.heading}, all)
	}
	u.titled = !namesOnlyTheFile && d.title != nil && slices.Concat(p.above, all)[0].first == d.title.first
	u.Line = all[0].first + 1
	u.Last = all[len(all)-1].last + 1
	u.Text = d.text(u.Line-1, u.Last-1)
	if len(p.blocks) > 0 {
		first := p.blocks[0]
		u.content = d.text(first.first, u.Last-1)
		if h := p.heading; h != nil && !isBlank(d.text(h.last+1, first.first-1)) {
			u.aside = [2]int{h.last + 1, first.first}
		}
		lone := len(p.blocks) == 1 && (first.kind == item || len(first.items) == 1)
		u.prose = lone || first.kind == paragraph
		if lone && p.heading == nil {
			u.Text = withoutBullet(u.Text)
		}
	}
	d.scope(&u, p)
	if d.linksOutside(u) {
		u.Caution = "it has a link whose address stands elsewhere in the file"
	}
	if d.includes(all) {
		u.Unfit = "includes another file, which stet would not load"
	}
	u.finish()
	d.Units = append(d.Units, u)
}

// linksOutside reports whether a unit uses a link's definition that is not among its own lines.
func (d *splitter) linksOutside(u Unit) bool {
	text := strings.ToLower(u.Text)
	return slices.ContainsFunc(d.definitions, func(b block) bool {
		return (b.first < u.Line-1 || b.first >= u.Last) && strings.Contains(text, "["+strings.ToLower(b.text)+"]")
	})
}

// includes reports whether blocks hold an @path, which a client replaces with that file.
func (d *splitter) includes(blocks []block) bool {
	return slices.ContainsFunc(blocks, func(b block) bool {
		return slices.ContainsFunc(strings.Fields(b.prose), func(word string) bool {
			name, ok := strings.CutPrefix(strings.TrimRight(word, ".,;:)"), "@")
			return ok && (strings.HasPrefix(name, "~/") || d.repo.isFile(d.Name, name))
		})
	})
}
