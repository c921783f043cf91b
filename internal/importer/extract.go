package importer

import (
	"slices"
	"strings"

	"stet/internal/plain"
	"stet/internal/said"
)

const (
	shortCode = 200 // how many bytes of a code block a rule may carry
	longBody  = 300 // a delivery may cut a longer body, so its heading goes first
)

// An extractor sorts one file's passages into rules and skips.
type extractor struct {
	source  string
	globs   []string
	foreign bool // not in English, so every list item counts

	fileTitle *node // a heading that names only the project

	rules   []Rule
	skipped []Skip
}

// A setting is what the headings and lead-ins above a passage say of it.
type setting struct {
	heading, leadIn string
	ruleList        bool // its items are rules, however they are worded
	reference       bool // it lists commands or facts
}

func (s setting) below(n *node) setting {
	t := title(n.text)
	if n.kind == heading || ruleTitle.MatchString(t) {
		s.ruleList = ruleTitle.MatchString(t)
		s.reference = !s.ruleList && (commandTitle.MatchString(t) || factTitle.MatchString(t))
	} else if commandTitle.MatchString(t) || factTitle.MatchString(t) {
		s.ruleList, s.reference = false, true
	}
	switch {
	case t == "" || holdsCredential(n.text) || blandTitle.MatchString(t):
	case n.kind == heading:
		s.heading = plain.Clip(strings.TrimRight(numbering().ReplaceAllString(n.text, ""), ":."), 80)
	case !isRule(n.text) || !listsBelow.MatchString(n.text) || condition.MatchString(t) || urgent.MatchString(t):
		s.leadIn = strings.TrimPrefix(s.leadIn+" › "+plain.Clip(strings.TrimRight(n.text, ":."), 160), " › ")
	}
	return s
}

func (s setting) String() string {
	if above := strings.Trim(s.heading+" › "+s.leadIn, " ›"); above != "" {
		return said.Under + above + "”."
	}
	return ""
}

func (x *extractor) walk(nodes []*node, s setting) {
	for i, n := range nodes {
		switch {
		case n.kind > item:
			x.skip(n, "")
		case len(n.children) > 0 && (negates(n.text) || n.kind != heading && isLeadIn(n.text) && forbidsList(n.text)):
			x.prohibitions(n, s)
		case n.kind == heading:
			before, below := len(x.rules), s.below(n)
			if n == x.fileTitle && !negative.MatchString(n.text) {
				below.heading = ""
			}
			x.walk(n.children, below)
			if t := title(n.text); strongOpener.MatchString(t) && strings.Count(t, " ") > 1 || len(x.rules) == before && n.depth > 1 && ordersHeading.MatchString(t) {
				x.take(n, numbering().ReplaceAllString(n.text, ""), s)
			}
		default:
			var before []string
			if i > 0 && n.kind == paragraph && nodes[i-1].kind == paragraph && refersUp.MatchString(n.text) && !isRule(nodes[i-1].text) {
				before = append(before, plain.Clip("This follows: "+joined(flatten(nodes[i-1])), 300))
			}
			x.passage(n, s, before)
		}
	}
}

var (
	numbering     = pattern(`^\d+(\.\d+)*[.)]\s+`)
	ordersHeading = pattern(`(?i)^(use|prefer|keep|write) \S+ \S`)
	endsInVerb    = pattern(`(?i)\b(run|use|with|do|call|add|write|via):$`)
	refersUp      = pattern(`(?i)^(\S+ )?(these|they|those)\b`)
)

// forbidsList reports whether a lead-in's last sentence is a prohibition that its list completes.
func forbidsList(text string) bool {
	all := sentences(text)
	return negative.MatchString(words(all[len(all)-1]))
}

// whyNot returns "" for a passage that is a rule.
func (x *extractor) whyNot(n *node, s setting) string {
	text := words(n.text)
	insists := modal.MatchString(text) || negative.MatchString(text) || strongOpener.MatchString(text)
	switch {
	case pointer.MatchString(n.text) && !insists && !urgent.MatchString(aside().ReplaceAllString(linkText().ReplaceAllString(text, ""), "")):
		return whyPointer
	case metadata.MatchString(text) && !insists, strings.HasSuffix(text, "?"), title(text) == "":
		return whyDescription
	case command.MatchString(n.text) && !insists && (!s.ruleList || !strings.Contains(text, " ")) && !urgent.MatchString(text),
		runs.MatchString(text) && !s.ruleList && !urgent.MatchString(text+" "+s.heading+" "+s.leadIn):
		return whyCommand
	case s.reference && !urgent.MatchString(text) && !insists && !isImperative(text, true):
		return whyDescription
	case isRule(n.text), n.kind == item && (crossedOut.MatchString(n.text) || strings.Contains(text, " never ")):
		return ""
	case n.kind == item && (s.ruleList || x.foreign) && !isLeadIn(n.text) && (len(n.children) == 0 || strings.Count(text, " ") > 3):
		return ""
	case x.foreign:
		return whyForeign
	}
	return whyDescription
}

var linkText = pattern(`\[[^\]]*\]`)

func (x *extractor) passage(n *node, s setting, body []string) {
	why, leads := x.whyNot(n, s), isLeadIn(n.text)
	isOwnRule := func(c *node) bool {
		return c.kind <= item && !explains.MatchString(words(c.text)) && slices.ContainsFunc(flatten(c), func(d *node) bool { return d.kind <= item && isRule(d.text) })
	}
	hasRules := slices.ContainsFunc(n.children, isOwnRule)
	hasList := slices.ContainsFunc(n.children, func(c *node) bool { return c.kind == item })
	switch {
	case why != "", leads && hasRules && listsBelow.MatchString(n.text) && len(sentences(n.text)) == 1:
		if why == whyDescription && leads && len(n.children) > 0 && n.children[0].kind == code {
			why = whyLeadsToCode
		}
		if !hasList || why != "" && n.kind == item && !leads || holdsCredential(n.text) || len(sentences(n.text)) > 1 {
			x.skip(n, why)
		}
		x.walk(n.children, s.below(n))
		return
	case leads && hasList && !hasRules: // the list finishes the sentence
		x.quote(n, flatten(n)[1:], s)
		return
	}

	text := n.text
	if all := sentences(text); n.kind == paragraph && !leads {
		end := len(all)
		for end > 1 && !isRule(all[end-1]) {
			end--
		}
		text, body = strings.Join(all[:end], " "), slices.Insert(body, 0, strings.Join(all[end:], " "))
	}
	var rest []*node
	for _, c := range n.children {
		switch {
		case isOwnRule(c), c.kind > item && (!leads || !isShortCode(c)):
			rest = append(rest, c)
		default:
			for _, d := range flatten(c) {
				if d.kind <= item || isShortCode(d) {
					body = append(body, shown(d))
				} else {
					rest = append(rest, d)
				}
			}
		}
	}
	if leads && len(body) == 0 && !hasRules && (showsCode.MatchString(text) || endsInVerb.MatchString(text) || strings.Count(text, " ") < 4) {
		x.skip(n, whyLeadsToCode)
	} else {
		if len(body) == 0 || hasRules {
			text = strings.TrimSuffix(text, ":")
		}
		if crossedOut.MatchString(text) && !negative.MatchString(text) {
			body = append(body, said.Counterexample)
		}
		x.take(n, text, s, body...)
	}
	if s.ruleList = false; leads {
		s = s.below(n)
	} else if comma := strings.Index(maskCode(n.text), ", "); comma > 0 && condition.MatchString(words(n.text)) {
		s = s.below(&node{kind: n.kind, text: n.text[:comma]})
	}
	x.walk(rest, s)
}

// prohibitions takes a list under "Never:". Alone, an item would say the
// opposite, so unless each has its own "not" they are quoted with their lead-in.
func (x *extractor) prohibitions(lead *node, s setting) {
	if !slices.ContainsFunc(lead.children, func(c *node) bool {
		t := words(c.text)
		hasOwnNot := strongOpener.MatchString(t) && (negative.MatchString(t) || strings.HasPrefix(strings.ToLower(t), "no "))
		return c.kind <= item && !hasOwnNot
	}) {
		if isRule(lead.text) && !negates(lead.text) {
			x.passage(lead, s, nil)
		} else {
			x.walk(lead.children, s)
		}
		return
	}
	x.quote(lead, flatten(lead)[1:], s)
}

// quote takes a lead-in and its list as one rule, or as several that each
// repeat the lead-in if the list is long or broken by something else.
func (x *extractor) quote(lead *node, list []*node, s setting) {
	opener := &node{line: lead.line, text: strings.TrimRight(numbering().ReplaceAllString(lead.text, ""), ":：.!") + ":"}
	run, at := []*node{opener}, lead
	flush := func() {
		if len(run) > 1 {
			x.take(at, joined(run), s)
		}
		run, at = run[:1], nil
	}
	for _, n := range list {
		if n.kind > item || holdsCredential(n.text) {
			flush()
			x.skip(n, "")
			continue
		}
		if len(run) > 1 && chars(joined(append(run, n))) > maxRuleChars {
			flush()
		}
		if run = append(run, n); at == nil {
			at = n
		}
	}
	flush()
}

func (x *extractor) take(n *node, text string, s setting, body ...string) {
	body = slices.DeleteFunc(append(body, s.String()), func(line string) bool { return line == "" })
	for i := 0; i < len(body)-1; i++ { // an agent gets the body on one line
		if !strings.ContainsAny(body[i][len(body[i])-1:], ".:;!?") {
			body[i] += ";"
		}
	}
	if last := len(body) - 1; s.String() != "" && len(strings.Join(body, " ")) > longBody {
		body = slices.Concat(body[last:], body[:last])
	}
	r := Rule{Source: x.source, Line: n.line, Text: text, Body: strings.Join(body, "\n"), Globs: x.globs}
	switch {
	case holdsCredential(r.Text + "\n" + r.Body):
		x.skipped = append(x.skipped, r.Skipped(whyCredential))
	case chars(text) > maxRuleChars:
		x.skipped = append(x.skipped, r.Skipped(whyLong))
	default:
		x.rules = append(x.rules, r)
	}
}

func (x *extractor) skip(n *node, why string) {
	switch {
	case holdsCredential(n.text):
		why = whyCredential
	case n.kind == code:
		why = whyCode
	case n.kind == table:
		why = whyTable
	case n.kind == comment:
		why = whyComment
	}
	x.skipped = append(x.skipped, Rule{Source: x.source, Line: n.line, Text: n.text}.Skipped(why))
}

// flatten returns a passage and all below it, in the file's order.
func flatten(n *node) []*node {
	all := []*node{n}
	for _, c := range n.children {
		all = append(all, flatten(c)...)
	}
	return all
}

// joined puts passages on one line. It keeps the numbers of a list, so that
// the letters and digits are the source's own.
func joined(nodes []*node) string {
	var b strings.Builder
	for i, n := range nodes {
		if i > 0 {
			if previous := nodes[i-1].text; previous != "" && !strings.ContainsAny(previous[len(previous)-1:], ".:;,!") {
				b.WriteByte(';')
			}
			b.WriteString(strings.TrimRight(" "+n.marker, " ") + " ")
		}
		b.WriteString(n.text)
	}
	return b.String()
}

func isShortCode(n *node) bool {
	return n.kind == code && n.text != "" && len(n.text) <= shortCode && strings.Count(n.text, "\n") < 3 && !holdsCredential(n.text)
}

func shown(n *node) string {
	if n.kind != code {
		return n.text
	}
	var lines []string
	for line := range strings.Lines(n.text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, "`"+line+"`")
		}
	}
	return strings.Join(lines, "\n")
}

func sentences(text string) []string {
	masked := maskCode(text)
	var all []string
	from := 0
	for _, m := range sentenceEnd().FindAllStringIndex(masked, -1) {
		if before := masked[:m[0]]; !strings.HasSuffix(before, "e.g") && !strings.HasSuffix(before, "i.e") && !strings.HasSuffix(before, " vs") {
			all, from = append(all, text[from:m[0]+1]), m[1]-1
		}
	}
	return append(all, text[from:])
}

// maskCode hides what is in code spans, and keeps every offset.
func maskCode(text string) string {
	return codeSpan().ReplaceAllStringFunc(text, func(s string) string { return strings.Repeat("x", len(s)) })
}
