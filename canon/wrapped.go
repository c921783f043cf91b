package canon

import "strings"

// joinMarked rejoins one of stet's provenance lines or fields that a formatter
// wrapped, and reports whether lines[0] opens one. Its id comment may have gone
// to a line of its own, and on a second run to a paragraph of its own.
func joinMarked(lines []line) bool {
	first := &lines[0]
	if first.id != "" || first.kind != lineProvenance && first.kind != lineField &&
		(first.kind != lineText || !opensProvenance(first.text) && !namesField(first.text)) {
		return false
	}
	text := first.text
	for i := 1; i < min(len(lines), 2*maxGlobs); i++ {
		l := lines[i]
		switch {
		case l.kind == lineBlank && (l.id != "" || i+1 < len(lines) && lines[i+1].kind == lineBlank && lines[i+1].id != ""):
		case l.kind != lineText && l.kind != lineProvenance, strings.HasPrefix(l.text, ">"), opensProvenance(l.text):
			return false
		default:
			text += " " + strings.TrimSpace(l.text)
		}
		if l.id == "" {
			continue
		}
		whole := newLine(text+marker(l.id, l.lineage), first.number)
		if whole.kind != lineProvenance && whole.kind != lineField {
			return false
		}
		whole.raw, whole.continuations = first.raw, i
		for *first = whole; i > 0; i-- {
			lines[i].kind = lineWrapped
		}
		return true
	}
	return false
}

// namesField reports whether s opens as a field does.
func namesField(s string) bool {
	name, _, ok := strings.Cut(s, ":")
	if !ok || len(name) > 20 {
		return false
	}
	which, _ := cutField(name + ": `")
	return which >= 0
}

// joinWrapped rejoins the provenance line lines[0] if a person or a formatter wrapped it.
func joinWrapped(lines []line) {
	first := &lines[0]
	if first.id != "" {
		return
	}
	if strings.HasSuffix(strings.TrimRight(first.text, "*_"), ":") && joinBullets(lines) {
		return
	}
	opened := first.text[0] == '*' || first.text[0] == '_'
	ends := func(s string) bool { return strings.HasSuffix(s, "*") || strings.HasSuffix(s, "_") }
	last := 0
	for i := 1; i < min(len(lines), 2*maxGlobs); i++ {
		l, previous := lines[i], lines[i-1].text
		if l.kind != lineText && l.kind != lineProvenance ||
			strings.HasPrefix(l.text, ">") || l.kind == lineProvenance && opensProvenance(l.text) {
			break
		}
		dangling := strings.HasSuffix(previous, ",") || strings.HasSuffix(previous, ":")
		if l.id != "" || last == i-1 && dangling || opened && !ends(lines[last].text) && ends(l.text) {
			last = i
		}
		if l.id != "" {
			break
		}
	}
	for i := 1; i <= last; i++ {
		first.text += " " + strings.TrimSpace(lines[i].text)
		first.id, first.lineage, first.continuations = lines[i].id, lines[i].lineage, i
		lines[i].kind = lineWrapped
	}
}

// joinBullets reads the list below a bare "Globs:", and reports whether there is one.
func joinBullets(lines []line) (found bool) {
	for i := 1; i < min(len(lines), 2*maxGlobs); i++ {
		text := strings.TrimSpace(lines[i].text)
		if lines[i].kind == lineBlank && !found {
			continue
		}
		if lines[i].kind != lineText || len(text) < 2 || text[1] != ' ' || strings.IndexByte("-*+", text[0]) < 0 {
			break
		}
		if found {
			lines[0].text += ","
		}
		lines[0].text += text[1:]
		lines[0].continuations, lines[i].kind, found = i, lineWrapped, true
	}
	return found
}
