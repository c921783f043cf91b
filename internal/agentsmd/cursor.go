package agentsmd

import (
	"strings"

	"stet/canon"
	"stet/internal/scope"
)

// A frontMatter says when Cursor loads one of its rule files.
type frontMatter struct {
	globs       []string
	alwaysApply string // "true", "false" or unset
}

func readFrontMatter(text string) frontMatter {
	fields, _, _ := readFields(strings.Split(text, "\n"))
	file := RuleFile{fields: fields}
	return frontMatter{globs: file.List("globs"), alwaysApply: file.Word("alwaysapply")}
}

// wants reports whether a rule belongs in the file. One that Cursor loads only
// on request gets none.
func (f frontMatter) wants(e canon.Entry) bool {
	if len(f.globs) == 0 || f.alwaysApply == "true" {
		return f.alwaysApply != "false"
	}
	return scope.MayOverlap(e.Globs, f.globs)
}
