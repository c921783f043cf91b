package importer

import (
	"path"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/pack"
)

// IsOtherCanon reports whether a name from the root is that of another project's rules, which may lie outside this one.
func IsOtherCanon(name string) bool {
	return path.Base(name) == "RULES.md" && strings.HasPrefix(name, "../")
}

// isCanon reports whether a file is the RULES.md of a project of stet's, or of the original tool's.
func isCanon(f *File) bool {
	return strings.HasSuffix(f.Name, ".stet/RULES.md") || IsOtherCanon(f.Name) || slices.ContainsFunc(f.lines, func(line string) bool {
		return strings.HasPrefix(line, "<!-- stet:format ") ||
			strings.HasPrefix(line, "## ") && strings.Contains(line, "<!-- id:") ||
			path.Base(f.Name) == "RULES.md" && (strings.HasPrefix(strings.TrimLeft(line, "*_"), "Earned from ") || strings.HasPrefix(line, "Globs: "))
	})
}

// readCanon makes a unit of each rule, with its explanation, scope, tags and checks.
func (f *File) readCanon(root string) error {
	list, err := pack.Parse(canon.Unstarted(root), "import", strings.Join(f.lines, "\n")+"\n")
	if err != nil {
		return err
	}
	f.Rules = true
	slices.SortStableFunc(list.Entries, func(a, b canon.Entry) int { return a.Line - b.Line })
	for i, e := range list.Entries {
		u := Unit{Source: f.Name, Line: e.Line, Last: len(f.lines), Text: e.Text, Above: e.Body, Globs: e.Globs, Set: e.Fields()}
		if i+1 < len(list.Entries) {
			u.Last = max(u.Line, list.Entries[i+1].Line-1)
		}
		if len(e.Globs) > 0 {
			u.ScopedBy = ByFile
		}
		body := e.Detail() // without the question that it was earned from
		if e.Passage != "" || body == strings.Join(strings.Fields(e.Body), " ") {
			body = e.Body
		}
		u.rule = &canon.Entry{Text: e.Text, Body: body, Tags: e.Tags, Passage: e.Passage}
		u.finish()
		if k := slices.IndexFunc(list.Problems, func(p canon.Problem) bool { return p.ID == e.ID }); k >= 0 {
			u.Unfit = strings.TrimPrefix(list.Problems[k].Message, ".stet/packs/import/")
		}
		f.Units = append(f.Units, u)
	}
	return nil
}
