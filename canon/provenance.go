package canon

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"stet/internal/markdown"
	"stet/internal/plain"
	"stet/internal/scope"
)

// A provenance is the line below a heading:
//
//	Earned from a correction, 2026-03-14. Tags: `copy`. Globs: `src/web/**`.
//
// The original tool writes it in italics, without code spans.
type provenance struct {
	from, date  string
	tags, globs []string
	hits        int
	guessed     bool // a formatter rewrote the globs, and they were restored by guesswork
	emptyGlobs  bool
	unread      string   // words after the globs
	fields      []string // that were typed on this line, each with its name
}

const fromCorrection = "a correction"

func (e Entry) provenance() provenance {
	return provenance{from: e.From, date: e.Date, tags: e.Tags, globs: e.Globs, hits: e.hits}
}

func (p provenance) render(kind Kind) string {
	var parts []string
	switch date := markdown.Escape(p.date); {
	case kind == Rule && p.from != "" && date != "":
		parts = append(parts, "Earned from "+markdown.Escape(p.from)+", "+date)
	case kind == Rule && p.from != "":
		parts = append(parts, "Earned from "+markdown.Escape(p.from))
	case kind == Rule && date != "":
		parts = append(parts, "Earned "+date)
	case date != "":
		parts = append(parts, "Learned "+date)
	}
	if len(p.tags) > 0 {
		parts = append(parts, "Tags: `"+strings.Join(p.tags, "`, `")+"`")
	}
	if len(p.globs) > 0 {
		parts = append(parts, "Globs: `"+strings.Join(p.globs, "`, `")+"`")
	}
	if p.hits > 0 {
		parts = append(parts, "Hits: "+strconv.Itoa(p.hits))
	}
	if len(parts) == 0 {
		return ""
	}
	return strings.Join(parts, ". ") + "."
}

// meaning is what two provenance lines must share to count as one.
func (p provenance) meaning() string {
	return strings.Join(p.tags, ",") + "\n" + strings.Join(p.globs, ",")
}

func trimDecoration(s string) string { return strings.TrimLeft(s, "*_-+ \t") }

// opensProvenance reports whether s opens as a whole provenance line does.
func opensProvenance(s string) bool {
	s = trimDecoration(s)
	return plain.HasPrefixFold(s, "earned ") || plain.HasPrefixFold(s, "learned ")
}

// isProvenance tells a provenance line from a body that opens "Learned the hard way".
func isProvenance(s string, hasID bool) bool {
	if key, length := keyAt(trimDecoration(s)); key != "" {
		// "Tags: must be lower case" is a sentence.
		first, _, _ := strings.Cut(trimDecoration(s)[length:], ",")
		_, more := splitFields(s)
		return hasID || len(more) > 1 || len(strings.Fields(first)) < 4 || strings.ContainsAny(first, "`*/")
	}
	if !opensProvenance(s) {
		return false
	}
	if hasID || s[0] == '*' || s[0] == '_' {
		return true
	}
	head, fields := splitFields(s)
	_, date := splitFromAndDate(head)
	return len(fields) > 0 || len(date) <= len("September 30th, 2026") && strings.Contains(date, "20")
}

// keyAt recognises "Globs:", "tags :" or "**Globs:**" at the start of s.
func keyAt(s string) (key string, length int) {
	for _, name := range []string{"globs", "glob", "tags", "tag", "hits"} {
		if !plain.HasPrefixFold(s, name) {
			continue
		}
		rest, ok := strings.CutPrefix(strings.TrimLeft(s[len(name):], "*_ "), ":")
		if !ok {
			continue
		}
		return strings.TrimSuffix(name, "s"), len(s) - len(rest)
	}
	return "", 0
}

// checkKeyAt recognises "Forbid:" or "**Require:**" at the start of s.
func checkKeyAt(s string) (key string, length int) {
	for _, name := range []string{"Forbid", "Require"} {
		if text := strings.TrimLeft(s[:min(len(s), 2)], "*") + s[min(len(s), 2):min(len(s), 16)]; plain.HasPrefixFold(text, name) &&
			strings.HasPrefix(strings.TrimLeft(text[len(name):], "* "), ":") {
			return name, strings.IndexByte(s, ':') + 1
		}
	}
	return "", 0
}

type keyValue struct{ key, value string }

// splitFields cuts a provenance line at the keys outside its code spans.
func splitFields(s string) (head string, fields []keyValue) {
	start := 0
	flush := func(end int) {
		if len(fields) == 0 {
			head = s[:end]
		} else {
			fields[len(fields)-1].value = s[start:end]
		}
	}
	for i := 0; i < len(s); i++ {
		if s[i] == '`' {
			ticks, length := markdown.CodeSpan(s[i:])
			i += max(length, ticks) - 1
		} else if i == 0 || s[i-1] == ' ' || s[i-1] == '\t' {
			key, length := keyAt(s[i:])
			if key == "" && i > 0 {
				key, length = checkKeyAt(s[i:])
			}
			if key != "" {
				flush(i)
				fields = append(fields, keyValue{key: key})
				start = i + length
				i = start - 1
			}
		}
	}
	flush(len(s))
	return head, fields
}

// splitFromAndDate reads "Earned from SOURCE, DATE." or "Learned DATE.".
func splitFromAndDate(head string) (from, date string) {
	_, rest, _ := strings.Cut(strings.Trim(head, "*_-+.,; \t"), " ")
	if plain.HasPrefixFold(rest, "from ") {
		from, rest, _ = strings.Cut(rest[len("from "):], ",")
	}
	return plain.Line(markdown.Unescape(from)), plain.Line(markdown.Unescape(rest))
}

func parseProvenance(s string) provenance {
	s = strings.TrimSpace(strings.ReplaceAll(s, "\u00a0", " "))
	for _, bullet := range []string{"- ", "* ", "+ "} {
		s = strings.TrimPrefix(s, bullet)
	}
	formatted := strings.HasPrefix(s, "_") // Prettier's way of writing italics
	original := strings.HasPrefix(s, "*") && opensProvenance(s)
	head, fields := splitFields(trimEmphasis(s))

	var p provenance
	p.from, p.date = splitFromAndDate(head)
	for _, f := range fields {
		value := strings.TrimSuffix(plain.Text(strings.TrimSpace(f.value)), ".")
		switch f.key {
		case "hit":
			p.hits, _ = strconv.Atoi(value)
		case "tag":
			p.tags = appendNew(p.tags, splitList(value)...)
		case "glob":
			if formatted && !strings.Contains(value, "`") {
				value, p.guessed = unformat(value)
			} else if !original {
				value, p.guessed = unformatTyped(value)
			}
			globs, rest := splitGlobs(value)
			p.globs = appendNew(p.globs, globs...)
			p.unread = cmp.Or(p.unread, rest)
			p.emptyGlobs = len(p.globs) == 0
		default:
			p.fields = append(p.fields, f.key+": "+strings.TrimRight(strings.TrimLeft(value, "*_ "), ",; "))
		}
	}
	return p
}

// trimEmphasis removes italics or bold around a whole line, or around its
// keys or its first sentence, leaving the stars of a final glob alone.
func trimEmphasis(s string) string {
	rest := strings.TrimLeft(s, "*_")
	opener := s[:len(s)-len(rest)]
	if opener == "" {
		return s
	}
	for _, key := range []string{"Globs", "Tags", "globs", "tags"} {
		s = strings.Replace(s, opener+key+":"+opener+" ", key+": ", 1)
		s = strings.Replace(s, opener+key+opener+":", key+":", 1)
	}
	if !strings.HasPrefix(s, opener) {
		return s
	}
	if head, fields := splitFields(rest); len(fields) > 0 && strings.HasSuffix(strings.TrimSpace(head), opener) {
		return rest
	}
	if closer := len(rest) - len(opener); closer > 0 && strings.Trim(rest[closer:], "*_") == "" {
		return rest[:closer]
	}
	return strings.Replace(rest, opener+".", ".", strings.Count(rest[max(len(rest)-len(opener)-1, 0):], opener+"."))
}

// splitList reads "`a`, `b`" or "a, b".
func splitList(value string) []string {
	if !strings.Contains(value, "`") {
		return scope.SplitTyped(value)
	}
	var items []string
	for i, part := range strings.Split(value, "`") {
		if i%2 == 0 && strings.Trim(part, "*_.,; ") == "" || strings.TrimSpace(part) == "and" && i%2 == 0 {
			continue
		}
		items = append(items, scope.Split(part)...)
	}
	return items
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if len(list) > 4*maxGlobs || !slices.Contains(list, item) { // the bound keeps a huge list linear
			list = append(list, item)
		}
	}
	return list
}
