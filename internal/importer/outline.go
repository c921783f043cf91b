package importer

import (
	"strings"

	"stet/internal/markdown"
)

type kind int

const (
	heading kind = iota
	paragraph
	item
	code
	table
	comment
)

// A node is a passage on one line, with those that it introduces.
type node struct {
	kind     kind
	line     int
	depth    int    // a heading's level, or else the indent
	marker   string // an item's number or tick, if it has one
	text     string
	children []*node
}

var (
	headingLine   = pattern(`^(#{1,6})\s+(.*?)(\s+#+)?$`)
	itemLine      = pattern(`^(?:[-*+•–—]|(\d{1,3}[.)]))\s+(?:\[ \]\s+|(\[[xX]\])\s+)?(.*)$`)
	breakLine     = pattern(`^([-*_=]\s*){3,}$`)
	tagLine       = pattern(`^<(/?)([A-Za-z][\w-]*)[^<>]*>$|^\[![A-Z]+\]$|^<summary>.*</summary>$`)
	tableRule     = pattern(`^[-: ]*\|[-:| ]*$`)
	boldLine      = pattern(`^\*\*[^*]{1,40}\*\*:?$`)
	boldText      = pattern(`\*\*([^*\s/](?:[^*]*[^*\s/])?)\*\*`)
	looksLikeCode = pattern(`^[^A-Z*]|[={};]`)
	codeSpan      = pattern("``.+?``|`[^`]+`")
)

// An outliner reads by lines, since rule files are only roughly Markdown:
// CommonMark would take an indented rule for code, a list in <rules> for
// HTML, and a rule on each line for one paragraph.
type outliner struct {
	open []*node // from the root down to the latest passage
	last *node   // what the next line may continue
}

// outline returns a text's passages, each below its heading or lead-in.
func outline(text string) []*node {
	root := &node{}
	o := outliner{open: []*node{root}}
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		raw := strings.ReplaceAll(lines[i], "\t", "    ")
		line := strings.TrimSpace(strings.TrimLeft(raw, " >"))
		n := &node{kind: paragraph, line: i + 1, depth: len(raw) - len(strings.TrimLeft(raw, " >")), text: line}
		switch fence := markdown.OpenFence(line); {
		case line == "":
			o.last = nil
		case fence != "":
			end := until(lines, i+1, func(l string) bool { return fence.ClosedBy(strings.Trim(l, " \t>")) })
			n.kind, n.text, i = code, strings.TrimSpace(strings.Join(lines[i+1:end], "\n")), end
			o.add(n)
		case strings.HasPrefix(line, "<!--"):
			n.kind, i = comment, until(lines, i, func(l string) bool { return strings.Contains(l, "-->") })
			o.add(n)
		case line[0] == '|', i+1 < len(lines) && strings.Contains(line, "|") && tableRule.MatchString(lines[i+1]):
			n.kind, i = table, until(lines, i, func(l string) bool { return !strings.Contains(l, "|") })-1
			o.add(n)
		default:
			o.addLine(n)
		}
	}
	tidy(root)
	return root.children
}

func until(lines []string, from int, stop func(string) bool) int {
	for from < len(lines) && !stop(lines[from]) {
		from++
	}
	return from
}

const tagLevel = 7 // <never> heads a section, below any Markdown heading

func (o *outliner) addLine(n *node) {
	last := o.last
	if m := headingLine().FindStringSubmatch(n.text); m != nil {
		n.kind, n.depth, n.text = heading, len(m[1]), m[2]
	} else if breakLine.MatchString(n.text) {
		if o.last = nil; last != nil && last.kind == paragraph && last.line == n.line-1 && len(last.text) < 60 && !strings.HasSuffix(last.text, ".") && o.top() == last {
			o.open = o.open[:len(o.open)-1] // an underlined heading
			o.top().children = o.top().children[:len(o.top().children)-1]
			last.kind, last.depth = heading, 2
			o.add(last)
		}
		return
	} else if m := tagLine().FindStringSubmatch(n.text); m != nil {
		if o.last = nil; m[2] == "" {
			return
		}
		n.kind, n.depth, n.text = heading, tagLevel, strings.NewReplacer("_", " ", "-", " ").Replace(m[2])
		if m[1] != "" {
			n.text = ""
		}
	} else if m := itemLine().FindStringSubmatch(n.text); m != nil {
		n.kind, n.marker, n.text = item, strings.TrimSpace(m[1]+" "+m[2]), m[3]
	} else if top := o.top(); last != nil && startsBareItem(last, n.text) {
		n.kind, n.marker = item, bare
	} else if last != nil && continues(last, n) {
		last.text += " " + n.text
		return
	} else if last == nil && n.depth >= 4 && top.kind != item && looksLikeCode.MatchString(n.text) && !isLeadIn(n.text) {
		n.kind = code
	}
	o.add(n)
}

// bare marks the items of a list that has no bullets.
const bare = " "

func startsBareItem(last *node, line string) bool {
	switch {
	case startsLower(line), isLeadIn(line):
		return false
	case last.kind == item:
		return last.marker == bare
	}
	return isProhibition(last) || isLeadIn(last.text) && opensRule(line) && !boldLine.MatchString(last.text)
}

// isProhibition reports whether a passage is no more than a "Never:" or a "Don't".
func isProhibition(n *node) bool {
	return strings.Count(n.text, " ") < 4 && !strings.HasSuffix(n.text, ".") && negates(n.text)
}

func continues(last, next *node) bool {
	switch {
	case len(last.text) > 8*maxRuleChars:
		return false
	case last.kind == item && next.depth > last.depth:
		return true
	case boldLine.MatchString(next.text) && !startsLower(strings.Trim(next.text, "*")), strings.HasPrefix(next.text, "@"):
		return false
	case startsLower(next.text), strings.HasSuffix(last.text, ","), isLeadIn(last.text):
		return true
	case strings.HasSuffix(next.text, ":") && len(next.text) < 40 && (last.kind == item || len(last.text) < 60 || strings.HasSuffix(last.text, ".")):
		return false
	}
	return !opensRule(next.text) || leansBack.MatchString(next.text)
}

func (o *outliner) top() *node { return o.open[len(o.open)-1] }

func (o *outliner) add(n *node) {
	for len(o.open) > 1 && !holds(o.top(), n) {
		o.open = o.open[:len(o.open)-1]
	}
	o.top().children = append(o.top().children, n)
	if o.last = nil; n.kind <= item {
		o.open = append(o.open, n)
	}
	if n.kind == paragraph || n.kind == item {
		o.last = n
	}
}

func holds(parent, n *node) bool {
	switch {
	case n.kind == heading:
		return parent.kind == heading && parent.depth < n.depth
	case parent.kind == heading:
		return true
	case isProhibition(parent) && n.kind == parent.kind && n.depth == parent.depth && !isLeadIn(n.text) && !boldLine.MatchString(n.text) && !negates(n.text):
		// Its list may be paragraphs, or items that nobody indented.
		return len(parent.children) == 0 || parent.children[0].kind == n.kind && parent.children[0].depth == n.depth
	case parent.kind == item:
		return n.depth > parent.depth || n.kind == code && isLeadIn(parent.text)
	case n.kind == item: // a title with no # also introduces a list
		return isLeadIn(parent.text) || len(parent.text) < 60 && !strings.HasSuffix(strings.TrimRight(parent.text, "*"), ".") && !opensRule(parent.text) || negates(parent.text)
	}
	return n.kind != paragraph && isLeadIn(parent.text)
}

func isLeadIn(text string) bool {
	text = strings.TrimRight(text, "*_")
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// tidy takes the bold marks out of all but code.
func tidy(n *node) {
	if n.kind <= item {
		masked := maskCode(n.text)
		var b strings.Builder
		from := 0
		for _, m := range boldText().FindAllStringSubmatchIndex(masked, -1) {
			b.WriteString(n.text[from:m[0]] + n.text[m[2]:m[3]])
			from = m[1]
		}
		n.text = strings.Join(strings.Fields(b.String()+n.text[from:]), " ")
	}
	for _, child := range n.children {
		tidy(child)
	}
}
