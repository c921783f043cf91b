package canon

import (
	"slices"
	"strings"
	"unicode"

	"stet/internal/field"
	"stet/internal/markdown"
)

// This file finds hand-typed lines that were probably meant as a scope or a
// field and are not read as one. They are reported, not guessed at.

// What people, and other tools, call a scope and a check.
var (
	scopeKeys = []string{
		"glob", "path", "file", "dir", "directory", "directories", "folder", "scope", "pattern", "filepattern", "match", "matches",
		"applyto", "appliesto", "applies", "include", "only", "onlyin", "in", "for", "where",
	}
	exclusionKeys = []string{"exclude", "excluding", "except", "ignore", "skip", "not", "notin"}
	checkKeys     = []string{"forbidden", "required", "ban", "banned", "deny", "disallow", "prohibit", "block", "pattern", "regex", "regexp"}
)

// A keyedText is a hand-typed sentence that opens with a name, such as "**Applies to:** `src`".
type keyedText struct {
	key   string // in lower case, letters only
	value string
	colon bool // one stands between them
}

// cutKey reads a name of one or two words, ignoring Markdown around it and any sign before its value.
func cutKey(s string) keyedText {
	s = strings.TrimLeft(s, "*_-+>#|`\"([•.)0123456789 \t\u00a0")
	end := strings.IndexFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && r != ' ' })
	if end < 0 {
		end = len(s)
	}
	if end < len(s) && s[end] == '/' { // "Globs src/**"
		end = max(strings.LastIndexByte(s[:end], ' '), 0)
	}
	k := keyedText{key: strings.ToLower(strings.ReplaceAll(s[:end], " ", "")), value: s[end:]}
	for _, separator := range []string{":", "：", "=", "|", "- ", "— ", "– "} {
		if after, ok := strings.CutPrefix(strings.TrimLeft(k.value, "*_`\" "), separator); ok {
			k.value, k.colon = after, separator == ":" || separator == "："
			break
		}
	}
	k.value = strings.Trim(strings.TrimPrefix(strings.TrimPrefix(k.value, "** "), "` "), "| \t")
	return k
}

func (k keyedText) isAmong(keys []string) bool {
	return slices.Contains(keys, k.key) || slices.Contains(keys, strings.TrimSuffix(k.key, "s"))
}

// resembles reports whether the key is name, or differs from it by one typo.
func (k keyedText) resembles(name string) bool {
	a, b := k.key, name
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) < 2 && len(b) < 2 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}

// isCode reports whether the value is one code span, or a /pattern/, and no more.
func (k keyedText) isCode() bool {
	value := strings.TrimRight(k.value, ".) ")
	if strings.HasPrefix(value, "`") {
		_, length := markdown.CodeSpan(value)
		return length == len(value)
	}
	return len(value) > 2 && value[0] == '/' && value[len(value)-1] == '/'
}

// triesField returns the name of the field that k tries to give e, or "".
func (k keyedText) triesField(kind Kind, e Entry) string {
	if kind == Note {
		if e.Anchor == "" && (k.key == "anchor" && k.colon || k.resembles("anchor") && k.isCode()) {
			return anchorField
		}
		return ""
	}
	for i := range field.All {
		f := &field.All[i]
		key := f.Flag()
		near := len(key) > 2 && k.resembles(key) && k.isCode() // too many words are like "in"
		if f.Kind() == field.Switch {
			near = strings.HasPrefix(k.key, key) && k.colon && k.value != "" && f.Put(new(Fields), strings.Trim(k.value, "`. ")) == nil
		}
		if key == "pattern" && !strings.ContainsAny(k.value, "`$") { // a sentence may open with that word
			continue
		}
		if f.Role != field.Example && (k.key == key && (k.colon || k.value == "") || near) {
			return f.Name
		}
	}
	if !e.Enforced() && k.isAmong(checkKeys) && k.isCode() {
		if strings.HasPrefix(k.key, "require") {
			return "Require"
		}
		return "Forbid"
	}
	return ""
}

// triesScope reports whether k tries to give an entry globs.
func (k keyedText) triesScope() bool {
	return k.key == "globs" && (k.colon || k.value == "") || (k.isAmong(scopeKeys) || k.resembles("globs")) && listsPaths(k.value)
}

// listsPaths tells paths from a sentence that opens with one, or with emphasis.
func listsPaths(value string) bool {
	words := strings.Fields(value)
	if len(words) == 0 {
		return false
	}
	if isGlob(words[0]) {
		return true
	}
	for i, word := range words {
		isItem := i > 0 && strings.HasSuffix(words[i-1], ",") && (i == len(words)-1 || strings.HasSuffix(word, ","))
		isPath := strings.Contains(word, "/") || strings.Contains(word, "*") && !strings.HasPrefix(word, "*")
		if !isPath && !isItem && word != "and" {
			return false
		}
	}
	return true
}

// isGlob reports whether a word has a wildcard that cannot be emphasis.
func isGlob(word string) bool {
	return strings.Contains(strings.TrimRight(word, "."), "*.") || strings.Contains(word, "/*") || strings.Contains(word, "*/")
}

// reportNearKeys looks through what a person typed in an entry.
func (d *document) reportNearKeys(g *group) {
	for _, i := range g.owned {
		l := d.lines[i]
		switch {
		case l.verbatim, l.reported, l.kind == lineWrapped, l.kind == lineField && isKnownField(l.text), d.isOwnBody(i):
		case l.kind == lineHeading && l.id != "":
		case l.kind == lineHeading, l.kind == lineProvenance:
			d.reportKeysWithin(g, i)
		case !d.reportNearKey(g, i, cutKey(l.text)) && !d.reportBareGlobs(g, i):
			d.reportKeysWithin(g, i)
		}
	}
}

// isOwnBody reports whether stet wrote line i as part of a body. A formatter may have moved its id down.
func (d *document) isOwnBody(i int) bool {
	const longest = 200
	for _, l := range d.lines[i:min(i+longest, len(d.lines))] {
		if !strings.HasPrefix(l.text, ">") {
			break
		} else if l.id != "" {
			return true
		}
	}
	return false
}

// reportKeysWithin looks past the start of a line, for a name with a colon.
func (d *document) reportKeysWithin(g *group, i int) {
	l := d.lines[i]
	text := l.text
	if l.kind == lineProvenance { // what follows "Globs:" is reported as it is read
		head, fields := splitFields(text)
		text = head
		for _, f := range fields {
			if f.key == "tag" {
				text += " " + f.value
			}
		}
	}
	if !strings.ContainsAny(text, ":：") {
		return
	}
	const mostWords = 200 // keeps a huge line linear
	words := strings.SplitN(text, " ", mostWords)
	for w := 1; w < len(words); w++ {
		k := cutKey(strings.Join(words[w:], " "))
		opens := strings.HasSuffix(words[w-1], ".") || strings.HasPrefix(words[w], "(") || k.key == "globs" || k.key == "forbid"
		if k.colon && opens && k.value != "" && strings.Count(strings.Join(words[:w], ""), "`")%2 == 0 && d.reportNearKey(g, i, k) {
			return
		}
	}
}

func (d *document) reportNearKey(g *group, i int, k keyedText) bool {
	e := g.versions[0]
	switch name := k.triesField(d.kind, e); {
	case k.triesScope() && (len(e.Globs) == 0 || k.colon || k.key == "globs"):
		d.reportUnreadScope(g, i)
	case name != "":
		part := strings.ToLower(name)
		if name == "Forbid" || name == "Require" {
			part = "check"
		}
		d.reportOf(g, UnreadField, i, "does not get its %s from this line; write it on a line of its own, with one value in backticks: %s: `…`", part, name)
	case k.isAmong(exclusionKeys) && (k.colon || k.isCode()) && listsPaths(k.value):
		d.reportOf(g, UnreadScope, i, "still applies to these paths; to leave one out, add it to \"Globs:\" as `!path`")
	default:
		return false
	}
	return true
}

// reportBareGlobs reports a line of nothing but globs, right below the heading or the scope.
func (d *document) reportBareGlobs(g *group, i int) bool {
	words := strings.Fields(trimBullet(d.lines[i].text))
	if above := d.textAbove(i); len(words) == 0 || above < 0 || d.lines[above].kind == lineText ||
		slices.ContainsFunc(words, func(word string) bool { return !isGlob(word) }) {
		return false
	}
	d.reportUnreadScope(g, i)
	return true
}

func (d *document) reportUnreadScope(g *group, i int) {
	if len(g.versions[0].Globs) == 0 {
		d.reportOf(g, UnreadScope, i, "applies to every file; if this line gives its scope, write that on a line of its own: Globs: `…`")
	} else {
		d.reportOf(g, UnreadScope, i, "does not get its scope from this line; add the paths to its \"Globs:\", each in backticks")
	}
}
