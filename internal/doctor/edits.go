package doctor

import (
	"context"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/plain"
)

// checkEdits finds the entries that two branches both changed.
func checkEdits(_ context.Context, x *exam) {
	for _, kind := range kinds {
		versions := map[string][]canon.Entry{}
		for _, e := range x.entries(kind) {
			if x.twoVersions[e.ID] {
				versions[e.ID] = append(versions[e.ID], e)
			}
		}
		for _, e := range x.entries(kind) {
			all := versions[e.ID]
			if all == nil {
				continue
			}
			delete(versions, e.ID) // so that it is reported once
			var shown []string
			for _, v := range all {
				text := quote(v.Text, 200)
				if len(v.Globs) > 0 {
					text += " [" + agenttext.Globs(v.Globs) + "]"
				}
				if slices.ContainsFunc(all, func(other canon.Entry) bool { return other.Anchor != v.Anchor }) {
					text += " anchored to " + quote(v.Anchor, 80)
				}
				if slices.ContainsFunc(all, func(other canon.Entry) bool { return !slices.Equal(other.Tags, v.Tags) }) {
					text += " tagged " + quote(strings.Join(v.Tags, ", "), 80)
				}
				shown = append(shown, text)
			}
			text := e.Text
			if kind == canon.Note && e.Body != "" { // an edit replaces a note's body
				text += "\n" + e.Body
			}
			x.add(Problem{Kind: "two-edits", ID: e.ID, Fix: command(kind, "edit", e) + globsFlag(e.Globs) + " -- " + plain.ShellWord(text)},
				"%s has %d versions, and all apply: %s; the fix keeps the first, so reword it to keep another",
				x.name(kind, e), len(all), strings.Join(shown, " and "))
		}
	}
}

// addRewritten reports globs that a formatter changed. stet guesses what they
// were, and writing that guess back is safe if it matches a file.
func (x *exam) addRewritten(kind canon.Kind, found canon.Problem) {
	for _, e := range x.entries(kind) {
		if e.ID == found.ID {
			p := x.rescopeProblem("rewritten-globs", kind, e, e.Globs, x.files().First(e.Globs...) != "")
			if p.rescope != nil {
				p.rescope.rewrite = true
			}
			x.add(p, "%s", agenttext.Inert(found.String()))
		}
	}
}
