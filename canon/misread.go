package canon

import (
	"slices"
	"strings"
)

// This file finds hand-typed lines that were probably meant as a heading or a
// scope and are not read as one. They are reported, not guessed at.

// nearHeading says why a line that looks like an entry's heading is not one, or returns "".
func nearHeading(l line) string {
	if strings.Contains(l.text, "\r## ") {
		return "some lines here end in CR alone, which hides a heading; save the file with LF or CRLF"
	}
	text := strings.TrimSpace(l.text)
	rest := strings.TrimLeft(text, "#")
	if l.quoted || l.kind != lineText && l.kind != lineBreak || rest == text || rest == "" {
		return ""
	}
	n, words := cutNumber(strings.TrimSpace(rest))
	isTicket := text == "#"+rest && rest[0] > ' ' // such as #123
	if n > 0 && !isTicket && strings.Contains(strings.TrimSuffix(rest, words), "—") || text == "##"+rest && rest[0] > ' ' {
		return `this is not read as an entry; start the line with "## "`
	}
	return ""
}

// otherScopeKeys are what other tools call globs, and the word itself before a full-width colon.
var otherScopeKeys = []string{"path", "paths", "files", "scope", "applyto", "applies to", "glob", "globs"}

// reportNearScope looks in an entry that has no globs for a line that tries to give some.
func (d *document) reportNearScope(g *group) {
	for _, i := range slices.Concat(g.sources, g.body) {
		l := d.lines[i]
		if l.quoted || strings.HasPrefix(l.text, ">") {
			continue
		}
		for sentence := range strings.SplitSeq(strings.ReplaceAll(l.text, "：", ":"), ". ") {
			key, value, _ := strings.Cut(trimDecoration(sentence), ":")
			if slices.Contains(otherScopeKeys, strings.ToLower(strings.TrimRight(key, "*_ "))) && listsPaths(strings.TrimPrefix(value, "** ")) {
				d.report(i, "%s %s applies to every file; if this line is its scope, write \"Globs:\" before the paths", d.kind, g.ref())
				return
			}
		}
	}
}

// listsPaths tells paths from a sentence that opens with one, or with emphasis.
func listsPaths(value string) bool {
	words := strings.Fields(value)
	if len(words) == 0 {
		return false
	}
	if strings.Contains(words[0], "*.") || strings.Contains(words[0], "/*") || strings.Contains(words[0], "*/") {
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
