package doctor

import (
	"context"
	"slices"

	"stet/canon"
	"stet/internal/english"
	"stet/internal/rulebook"
	"stet/internal/scope"
)

// checkDuplicates finds an entry that another makes needless: the other says
// nearly the same, and covers all its files.
func checkDuplicates(_ context.Context, x *exam) {
	for _, kind := range kinds {
		entries := slices.DeleteFunc(slices.Clone(x.entries(kind)), func(e canon.Entry) bool { return x.twoVersions[e.ID] })
		firstLines, fullTexts := make([]string, len(entries)), make([]string, len(entries))
		for i, e := range entries {
			firstLines[i], fullTexts[i] = e.Text, e.Text+" "+e.Detail()
		}
		pairs := english.NearDuplicates(fullTexts)
		if slices.ContainsFunc(entries, func(e canon.Entry) bool { return e.Detail() != "" }) {
			pairs = append(pairs, english.NearDuplicates(firstLines)...)
		}
		replaces := func(keep, drop int) bool {
			sameUse := slices.Equal(entries[keep].On, entries[drop].On) && slices.Equal(entries[keep].ForbidCommand, entries[drop].ForbidCommand) && entries[keep].Error == entries[drop].Error
			return sameUse && rulebook.Says(entries[keep], fullTexts[drop]) && x.within(entries[drop], entries[keep])
		}
		// Following every fix must leave one of each group.
		needless, kept := map[int]bool{}, map[int]bool{}
		for _, pair := range pairs {
			keep, drop := min(pair[0], pair[1]), max(pair[0], pair[1])
			a, b := entries[keep].Anchor, entries[drop].Anchor
			aboutOtherCode := a != "" && b != "" && a != b
			if needless[keep] || needless[drop] || aboutOtherCode {
				continue
			}
			if kept[drop] || !replaces(keep, drop) {
				keep, drop = drop, keep // try it the other way round
				if kept[drop] || !replaces(keep, drop) {
					continue
				}
			}
			needless[drop], kept[keep] = true, true
			x.add(Problem{Kind: "near-duplicate", ID: entries[drop].ID, Fix: command(kind, "remove", entries[drop])},
				"%s, %s, says nearly what %s does: %s",
				x.name(kind, entries[drop]), quote(entries[drop].Text, 200), x.name(kind, entries[keep]), quote(entries[keep].Text, 200))
		}
	}
}

// within reports whether outer covers every existing file that inner does.
func (x *exam) within(inner, outer canon.Entry) bool {
	if scope.Inside(inner.Globs, outer.Globs) {
		return true
	}
	if len(inner.Globs) == 0 {
		return false
	}
	covered, some := x.files().Compile(outer.Globs...), false
	for name := range x.files().Matches(inner.Globs...) {
		some = true
		if !covered.Match(name) {
			return false
		}
	}
	return some
}
