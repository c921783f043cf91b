package canon

import (
	"slices"
	"strings"
)

// A bodyLine is a line of an entry's body, as it was before any formatter rewrapped it.
type bodyLine struct {
	text        string
	first, last int // of the file's lines that it came from
}

// bodyOf returns an entry's body, and the lines that only repeat some of it.
func (d *document) bodyOf(g *group) (text string, repeats []int) {
	var body []string
	// A merge can repeat a body, but only with some other line between the copies.
	var earlier map[string]bool
	run := 0 // where in body the present run of lines began
	lines := d.unwrapBody(g)
	for k, l := range lines {
		if k > 0 && l.first > lines[k-1].last+1 {
			for ; run < len(body); run++ {
				if earlier == nil {
					earlier = map[string]bool{}
				}
				earlier[body[run]] = body[run] != ""
			}
		}
		if !earlier[l.text] {
			body = append(body, l.text)
			continue
		}
		for i := l.first; i <= l.last; i++ {
			repeats = append(repeats, i)
		}
	}
	return joinBody(body), repeats
}

// unwrapBody reads a body's lines. In a quoted one, the id comments show where the line ends were.
func (d *document) unwrapBody(g *group) []bodyLine {
	body := make([]bodyLine, 0, len(g.body))
	quoted := slices.ContainsFunc(g.body, func(i int) bool { return d.lines[i].id != "" }) ||
		!slices.ContainsFunc(g.body, func(i int) bool { return d.lines[i].kind != lineBlank && !strings.HasPrefix(d.lines[i].text, ">") })
	open := 0 // body[open:] are quoted lines that no comment has ended yet
	for _, i := range g.body {
		l := d.lines[i]
		if !quoted || !strings.HasPrefix(l.text, ">") {
			body = append(body, bodyLine{literal(l), i, i})
			open = len(body)
			continue
		}
		rest := strings.TrimPrefix(cleanLine(l.raw)[1:], " ")
		for more := true; more; more = rest != "" {
			text, after, ended := cutAtMarker(rest)
			if open < len(body) {
				// A formatter puts an empty line next to one that opens with a comment.
				previous, formatted := body[len(body)-1], text == "" && ended || d.lines[body[open].first].id != ""
				if previous.last < i-1 || previous.text == "" && !formatted {
					open = len(body)
				}
			}
			next := bodyLine{readMarkdown(text), i, i}
			if ended && open < len(body) {
				var words []string
				for _, part := range append(body[open:], next) {
					words = append(words, strings.Fields(part.text)...)
				}
				next.text = strings.Join(words, " ")
				next.first = body[open].first
				body = body[:open]
			}
			body = append(body, next)
			rest = after
			if ended {
				open = len(body)
			}
		}
	}
	return body
}

// cutAtMarker splits s around its first id comment.
func cutAtMarker(s string) (before, after string, found bool) {
	for end := 0; ; {
		n := strings.Index(s[end:], "-->")
		if n < 0 {
			return s, "", false
		}
		start := end
		end += n + len("-->")
		if text, id, _ := cutMarker(s[start:end]); id != "" {
			return s[:start] + text, strings.TrimSpace(s[end:]), true
		}
	}
}
