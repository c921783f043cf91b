package canon

import (
	"slices"
	"strconv"
	"strings"

	"stet/internal/markdown"
)

func entryLines(kind Kind, e Entry) []string {
	return slices.Concat([]string{headingLine(e, ""), ""}, provenanceLines(kind, e, ""), fieldLines(e), bodyLines(e))
}

func headingLine(e Entry, lineage string) string {
	return "## " + strconv.Itoa(e.N) + " — " + markdown.Escape(e.Text) + marker(e.ID, lineage)
}

// provenanceLines returns the provenance line and a blank one, or nothing.
func provenanceLines(kind Kind, e Entry, lineage string) []string {
	text := e.provenance().render(kind)
	if text == "" {
		return nil
	}
	return []string{text + marker(e.ID, lineage), ""}
}

// bodyLines quotes the body, so that none of it can pass for a heading or a scope.
func bodyLines(e Entry) []string {
	var lines []string
	for text := range strings.Lines(e.Body) {
		text = strings.TrimSuffix(text, "\n")
		if text == "" {
			lines = append(lines, ">")
		} else {
			lines = append(lines, "> "+markdown.Escape(text)+marker(e.ID, ""))
		}
	}
	return lines
}
