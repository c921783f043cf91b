package importer

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
)

type blockKind int

const (
	otherBlock blockKind = iota // code, a quotation or a numbered list
	heading
	paragraph
	bullets
	table
	item
	tag        // HTML
	nonContent // a comment, a link's definition or a horizontal rule
)

// spanMark stands for a code span in a block's prose.
const spanMark = '\ufffc'

// A block is one of Markdown's, with its lines numbered from 0.
type block struct {
	kind        blockKind
	first, last int
	level       int      // of a heading
	text        string   // a heading as it is written, or the label of a link's definition
	items       []block  // of a list with bullets
	spans       []string // its code spans
	prose       string   // its words outside links, with a spanMark for each of spans
	hasCode     bool
}

// A section is a heading with what stands below it. The first of a file has no heading.
type section struct {
	heading  *block
	blocks   []block
	children []*section
}

// last returns the section's last line, with its subsections.
func (s *section) last() int {
	switch {
	case len(s.children) > 0:
		return s.children[len(s.children)-1].last()
	case len(s.blocks) > 0:
		return s.blocks[len(s.blocks)-1].last
	}
	return s.heading.last
}

// everyBlock returns the blocks below the heading, those of subsections included.
func (s *section) everyBlock() []block {
	all := slices.Clone(s.blocks)
	for _, child := range s.children {
		all = append(append(all, *child.heading), child.everyBlock()...)
	}
	return all
}

// outline reads lines[from:to] as Markdown.
func outline(lines []string, from, to int) *section {
	p := parsed{lines: lines, from: from}
	for _, line := range lines[from:to] {
		p.starts = append(p.starts, len(p.source))
		p.source = append(append(p.source, line...), '\n')
	}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(p.source))

	root := &section{}
	open := []*section{root}
	for _, b := range p.childrenOf(document, to-1) {
		if b.kind != heading {
			open[len(open)-1].blocks = append(open[len(open)-1].blocks, b)
			continue
		}
		for len(open) > 1 && open[len(open)-1].heading.level >= b.level {
			open = open[:len(open)-1]
		}
		parent, s := open[len(open)-1], &section{heading: &b}
		parent.children = append(parent.children, s)
		open = append(open, s)
	}
	return root
}

// parsed ties the parser's offsets to a file's lines.
type parsed struct {
	lines  []string
	from   int
	source []byte
	starts []int
}

// childrenOf returns a node's blocks. Each runs up to the next, and the final one to last.
func (p parsed) childrenOf(parent ast.Node, last int) (blocks []block) {
	for n := parent.LastChild(); n != nil; n = n.PreviousSibling() {
		first := p.lineOf(n)
		if first < 0 || first > last { // it shares a line with the block after it
			continue
		}
		for last > first && isBlank(p.lines[last]) {
			last--
		}
		blocks = append(blocks, p.describe(n, first, last))
		last = first - 1
	}
	slices.Reverse(blocks)
	return blocks
}

// lineOf returns a node's first line, or -1.
func (p parsed) lineOf(n ast.Node) int {
	offset := n.Pos()
	if n.Type() == ast.TypeBlock && n.Lines().Len() > 0 && (offset < 0 || n.Lines().At(0).Start < offset) {
		offset = n.Lines().At(0).Start
	}
	if n.Kind() == tables.KindTable || offset < 0 { // a table has the place of the paragraph that it was cut from
		for child := n.FirstChild(); child != nil; child = child.NextSibling() {
			if line := p.lineOf(child); line >= 0 {
				return line
			}
		}
		return -1
	}
	i, exact := slices.BinarySearch(p.starts, offset)
	if !exact {
		i--
	}
	return p.from + i
}

func (p parsed) describe(n ast.Node, first, last int) block {
	b := block{first: first, last: last}
	switch n := n.(type) {
	case *ast.Heading:
		b.kind = heading
		b.level = n.Level
		b.text = strings.Join(strings.Fields(string(n.Lines().Value(p.source))), " ")
	case *ast.Paragraph:
		b.kind = paragraph
	case *tables.Table:
		b.kind = table
	case *ast.ListItem:
		b.kind = item
	case *ast.List:
		if !n.IsOrdered() {
			b.kind = bullets
			b.items = p.childrenOf(n, last)
		}
	case *ast.HTMLBlock:
		b.kind = tag
		if n.HTMLBlockType == ast.HTMLBlockType2 && strings.HasSuffix(strings.TrimSpace(p.lines[last]), "-->") {
			b.kind = nonContent
		}
	case *ast.ThematicBreak:
		b.kind = nonContent
	case *ast.LinkReferenceDefinition:
		b.kind = nonContent
		b.text = string(n.Label)
	}

	var prose strings.Builder
	_ = ast.Walk(n, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the function returns no error
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.CodeSpan:
			var span strings.Builder
			for c := n.FirstChild(); c != nil; c = c.NextSibling() {
				if t, ok := c.(*ast.Text); ok {
					span.Write(t.Value(p.source))
				}
			}
			b.spans = append(b.spans, span.String())
			prose.WriteRune(spanMark)
			return ast.WalkSkipChildren, nil
		case *ast.Link, *ast.Image:
			return ast.WalkSkipChildren, nil
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			b.hasCode = true
		case *ast.Text:
			prose.Write(n.Value(p.source))
			if n.SoftLineBreak() || n.HardLineBreak() {
				prose.WriteByte(' ')
			}
		default:
			if n.Type() == ast.TypeBlock {
				prose.WriteByte(' ')
			}
		}
		return ast.WalkContinue, nil
	})
	b.prose = prose.String()
	return b
}
