package canon

import (
	"strconv"
	"strings"

	"stet/internal/plain"
)

const (
	markerOpen   = "<!-- id:"
	markerClose  = " -->"
	tombPrefix   = "<!-- removed "
	formatPrefix = "<!-- stet:format "
	renumberWord = "to" // "5to7" ends the id comment of a renumbered heading
)

type lineKind uint8

const (
	lineText       lineKind = iota // body, or free text
	lineBlank                      // white space only
	lineHeading                    // opens an entry
	lineProvenance                 // source, date, tags and globs
	lineWrapped                    // the rest of a provenance line or a field that was wrapped
	lineField                      // "Name: `value`" with an id; kept for its entry
	lineTombstone                  // stands for a removed entry
	lineBreak                      // a title or a rule across the page: ends an entry
	lineIgnored                    // a comment, or a merge conflict's markers and base
)

// A line is one line of RULES.md or NOTES.md. Each that stet writes ends in a
// marker: a comment with the entry's id, such as <!-- id:k3f9qb -->.
type line struct {
	raw           string // as in the file, with its line end
	text          string // without the id comment, the line end or a heading's number
	id            string // from the id comment
	lineage       string // digests of the wordings that this line replaced; see version
	number        int    // in the file, from 1
	n             int    // a heading's or a tombstone's entry number; 0 if none
	firstN        int    // n, or what it was before stet renumbered the entry
	continuations int    // how many of the lines below continue this one
	kind          lineKind

	conflict     bool // a conflict's marker, or its base
	verbatim     bool // in a code fence or a comment
	commentedOut bool // a heading in a comment
	reported     bool // as a problem
}

func splitLines(text string) []line {
	lines, number := make([]line, 0, strings.Count(text, "\n")+1), 1
	for raw := range strings.Lines(text) {
		for cut := gluedHeading(raw); cut > 0; cut = gluedHeading(raw) {
			lines = append(lines, newLine(raw[:cut], number))
			raw = raw[cut:]
		}
		lines = append(lines, newLine(raw, number))
		number++
	}
	return lines
}

// gluedHeading finds a heading that the original tool joined to the
// provenance line before it, and returns its offset or 0.
func gluedHeading(raw string) int {
	if !strings.HasPrefix(raw, "*Earned ") && !strings.HasPrefix(raw, "_Earned ") {
		return 0
	}
	for _, glue := range []string{".*## ", "._## "} {
		if i := strings.Index(raw, glue); i > 0 {
			return i + 2
		}
	}
	return 0
}

// cleanLine drops a line's end. If pasting has turned the spaces in its id comment
// into non-breaking ones, it makes all the line's spaces ordinary again.
func cleanLine(raw string) string {
	text := strings.TrimRight(plain.Repair(raw), " \t\r\n\u00a0")
	if strings.HasSuffix(text, "\u00a0-->") && strings.Contains(text, "\u00a0id:") {
		return strings.ReplaceAll(text, "\u00a0", " ")
	}
	return text
}

func newLine(raw string, number int) line {
	l := line{raw: raw, number: number, text: cleanLine(raw)}
	if n, id, ok := parseTombstone(strings.TrimSpace(l.text)); ok {
		l.kind, l.n, l.firstN, l.id = lineTombstone, n, n, id
		return l
	}
	l.text, l.id, l.lineage = cutMarker(l.text)
	trimmed := strings.TrimLeft(l.text, " \t\u00a0\ufeff")
	switch {
	case trimmed == "":
		l.kind = lineBlank
	case isHeading(trimmed) && len(l.text)-len(trimmed) < 4:
		l.kind = lineHeading
		l.n, l.text = cutNumber(strings.TrimSpace(trimmed[2:]))
		l.lineage, l.firstN = cutRenumbering(l.lineage, l.n)
	case isProvenance(trimmed, l.id != ""):
		l.kind = lineProvenance
	case l.id != "" && isField(trimmed), isKnownField(trimmed):
		l.kind = lineField
	case l.id != "":
	case strings.HasPrefix(l.text, "# "), len(trimmed) >= 3 && strings.Trim(trimmed, "-") == "":
		l.kind = lineBreak
	case strings.HasPrefix(trimmed, "<!--") && strings.HasSuffix(trimmed, "-->"):
		l.kind = lineIgnored
	}
	return l
}

func isHeading(s string) bool {
	rest, ok := strings.CutPrefix(s, "##")
	return ok && rest != "" && (rest[0] == ' ' || rest[0] == '\t' || strings.HasPrefix(rest, "\u00a0"))
}

func isField(s string) bool {
	name, _, ok := strings.Cut(s, ": `")
	return ok && name != "" && strings.TrimLeft(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz-") == ""
}

func isKnownField(s string) bool {
	which, rest := cutField(s)
	_, whole := fieldValue(rest)
	return which >= 0 && whole
}

// cutMarker removes the last id comment from a line.
func cutMarker(s string) (text, id, lineage string) {
	open := strings.LastIndex(s, markerOpen)
	if open < 0 || open > 0 && s[open-1] == '\\' {
		return s, "", ""
	}
	inside, after, closed := strings.Cut(s[open+len(markerOpen):], "-->")
	id, lineage, _ = strings.Cut(strings.TrimSpace(inside), ".")
	if !closed || !isID(id) {
		return s, "", ""
	}
	return strings.TrimRight(s[:open], " \t") + after, id, lineage
}

// cutRenumbering removes a record such as "5to7" from the lineage of a heading numbered n,
// and returns the number that the entry first had. It ignores a record that does
// not end in n, since that heading is a copy which a person renumbered.
func cutRenumbering(lineage string, n int) (rest string, firstN int) {
	dot := strings.LastIndexByte(lineage, '.')
	from, to, ok := strings.Cut(lineage[dot+1:], renumberWord)
	if !ok {
		return lineage, n
	}
	firstN, _ = strconv.Atoi(from)
	if firstN < 1 || to != strconv.Itoa(n) {
		firstN = n
	}
	return lineage[:max(dot, 0)], firstN
}

func marker(id, lineage string) string {
	if lineage != "" {
		id += "." + lineage
	}
	return " " + markerOpen + id + markerClose
}

func tombstone(n int, id string) string {
	return tombPrefix + strconv.Itoa(n) + " id:" + id + markerClose
}

func parseTombstone(s string) (n int, id string, ok bool) {
	rest, ok := strings.CutPrefix(s, tombPrefix)
	if !ok {
		return 0, "", false
	}
	number, id, _ := strings.Cut(strings.TrimSuffix(rest, markerClose), " id:")
	n, err := strconv.Atoi(number)
	return n, id, err == nil && n >= 0 && n < 1e9 && isID(id)
}

// cutNumber splits "12 — text". It takes any dash, and "12. text" too, but
// leaves "404 pages link home" and "2-factor login is required" whole.
func cutNumber(s string) (n int, text string) {
	rest := strings.TrimLeft(s, "0123456789")
	digits := s[:len(s)-len(rest)]
	n, _ = strconv.Atoi(digits)
	if n == 0 || len(digits) > 9 {
		return 0, s
	}
	trimmed := strings.TrimSpace(rest)
	for _, separator := range []string{"—", "–", "―", "−", "\u2010", "\u2011", "\u2012", "\uff0d", "---", "--", "-", ".", ":", ")"} {
		after, ok := strings.CutPrefix(trimmed, separator)
		text := strings.TrimSpace(after)
		if ok && (text != after || text == "" || separator == "—") {
			return n, text
		}
	}
	return 0, s
}

// markContext corrects the kinds that depend on neighbouring lines.
func markContext(lines []line) {
	markConflicts(lines)
	for i := 0; i < len(lines); i++ {
		if n := markVerbatim(lines[i:]); n > 0 {
			i += n - 1
		} else if !joinMarked(lines[i:]) && lines[i].kind == lineProvenance {
			joinWrapped(lines[i:])
		}
	}
}

// markConflicts hides the markers of a merge conflict and its base, leaving both sides.
func markConflicts(lines []line) {
	inConflict, inBase, open, base := false, false, 0, 0
	for i := range lines {
		l := &lines[i]
		isMarker := func(c string) bool {
			return l.text == strings.Repeat(c, 7) || strings.HasPrefix(l.text, strings.Repeat(c, 7)+" ")
		}
		switch {
		case l.kind != lineText || l.text == "" || strings.IndexByte("<|=>", l.text[0]) < 0:
			if inBase {
				l.kind = lineIgnored
			}
			continue
		case isMarker("<"):
			inConflict, inBase, open = true, false, i
		case isMarker(">"):
			inConflict, inBase = false, false
		case inConflict && isMarker("|"):
			inBase, base, lines[open].conflict = true, i, false
		case inConflict && isMarker("="):
			for ; inBase && base < i; base++ {
				lines[base].conflict = true
			}
			inBase, lines[open].conflict = false, true
		case inBase:
			l.kind = lineIgnored
			continue
		default:
			continue
		}
		l.kind, l.conflict = lineIgnored, !inBase // a base that never ends may be someone's text
	}
}
