package doctor

import (
	"context"
	"errors"
	"slices"

	"stet/canon"
	"stet/internal/agenttext"
)

// The kinds of problem that tidying a canon file puts right.
const (
	kindMarkers   = "conflict-markers"
	kindNumber    = "ambiguous-number"
	kindLeftovers = "merge-leftovers"
)

// checkCanon finds what is wrong in the text of RULES.md and NOTES.md.
func checkCanon(_ context.Context, x *exam) {
	for _, kind := range kinds {
		edit := x.editCanon(kind)
		if err := x.failures[kind]; err != nil {
			var leftOut interface{ Fix() string }
			if errors.As(err, &leftOut) { // an editor would start an empty file in its place
				edit = leftOut.Fix()
			}
			x.add(Problem{Kind: "unreadable-canon", Fix: edit}, "%v", err)
			x.skip("the %ss: their file cannot be read", kind)
			continue
		}
		untidy, _ := x.store.Untidy(kind) // the file has just been read without error
		for _, p := range untidy {
			found := Problem{Kind: kindLeftovers, Fix: fixCommand, Safe: true, tidy: kind}
			switch p.Kind {
			case canon.ConflictMarkers:
				found.Kind = kindMarkers
			case canon.SharedNumber:
				found.Kind = kindNumber
			}
			x.add(found, "%s", p)
		}
		for _, p := range x.listings[kind].Problems {
			tidied := slices.ContainsFunc(untidy, func(other canon.Problem) bool {
				return other.Line == p.Line && (p.Kind == canon.StrayLine || p.Kind == canon.UnreadField)
			})
			if p.Kind == canon.RewrittenGlobs && !x.twoVersions[p.ID] {
				x.addRewritten(kind, p)
			} else if !tidied && p.Kind != canon.TwoVersions { // checkEdits reports those
				x.add(Problem{Kind: "canon-problem", Fix: edit}, "%s", agenttext.Inert(p.String()))
			}
		}
	}
}
