package doctor

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/anchor"
	"stet/internal/files"
	"stet/internal/scope"
)

// checkAnchors finds the notes whose code is gone, or has left their scope.
func checkAnchors(ctx context.Context, x *exam) {
	notes := slices.DeleteFunc(slices.Clone(x.entries(canon.Note)), func(e canon.Entry) bool {
		return e.Anchor == "" || x.twoVersions[e.ID] || x.renamed[e.ID] // those are checked once their other problem is fixed
	})
	listed := x.files()
	places := anchor.Locate(ctx, x.store, notes, listed.Paths)
	for _, e := range notes {
		switch place := places[e.ID]; {
		case !listed.Complete && (place.Stale || place.Moved):
			x.skip("anchors outside their scopes: there are too many files to list without git")
		case place.File != "" && !place.Moved: // it is where it should be
		case listed.LeftOut(e.Globs...):
			x.skip("the anchor of %s: the sparse checkout leaves out files of its scope", x.name(canon.Note, e))
		case place.Stale:
			gone := "is gone"
			if listed.LeftOut() {
				gone = "is gone, or has moved out of the sparse checkout"
			}
			// Its scope may be empty too, but mending that would not make it true.
			x.withdrawUnmatched(e.ID)
			x.add(Problem{Kind: "stale-note", ID: e.ID, Fix: command(canon.Note, "remove", e)},
				"%s is stale: its anchor %s %s; to correct it, write a note with --replaces %s", x.title(canon.Note, e), quote(e.Anchor, 80), gone, e.ID)
		case place.Moved:
			x.withdrawUnmatched(e.ID)
			x.reportMoved(e, place)
		case place.File == "":
			x.skip("the anchor of %s: its file is too large or cannot be read", x.name(canon.Note, e))
		}
	}
}

// withdrawUnmatched removes the finding that a note's scope is empty, when a finding about its anchor says more.
func (x *exam) withdrawUnmatched(id string) {
	x.Problems = slices.DeleteFunc(x.Problems, func(p Problem) bool { return p.ID == id && p.Kind == kindUnmatched })
}

// reportMoved reports a note whose anchor is now outside its scope, with a scope that covers it.
func (x *exam) reportMoved(e canon.Entry, place anchor.Place) {
	there := files.Literal(place.File)
	listed := x.files()
	// A note on one file goes with its code. A wider scope may still be meant.
	globs := slices.DeleteFunc(slices.Clone(e.Globs), func(g string) bool {
		return len(e.Globs) == 1 && listed.Has(g) || !strings.HasPrefix(g, "!") && listed.First(g) == "" && !listed.OnDisk(g)
	})
	doubt := ""
	globs = append(globs, there)
	if !listed.Compile(globs...).Match(place.File) {
		globs = []string{there}
		doubt = ", which the note excludes"
	}
	if place.Ambiguous {
		doubt = " and in other files; check which is meant"
	}
	if !x.sameKind(e.Globs, place.File) {
		doubt += "; that is another kind of file, so if it only mentions the code: " + command(canon.Note, "remove", e)
	}
	x.add(x.rescopeProblem("moved-anchor", canon.Note, e, globs, doubt == ""), "the anchor of %s has left %s, and is at %s:%d%s",
		x.title(canon.Note, e), agenttext.Globs(e.Globs), agenttext.Inert(place.File), place.Line, doubt)
}

// sameKind reports whether a scope covers files with this file's extension.
// Prose and data often quote code, so for those the scope must cover nothing else.
func (x *exam) sameKind(globs []string, file string) bool {
	kindOf := func(name string) string { return strings.ToLower(cmp.Or(path.Ext(name), path.Base(name))) }
	extensions := map[string]bool{}
	for _, g := range globs {
		if !strings.HasPrefix(g, "!") && x.files().First(g) == "" { // its files are gone, so the glob's own extension is used
			for _, alternative := range scope.Alternatives(x.store.Root(), g) {
				extensions[kindOf(alternative)] = true
			}
		}
	}
	for name := range x.files().Matches(globs...) {
		extensions[kindOf(name)] = true
	}
	switch kind := kindOf(file); kind {
	case ".md", ".mdx", ".markdown", ".txt", ".rst", ".adoc", ".html", ".json", ".yaml", ".yml", ".snap", ".log", ".patch", ".diff":
		return extensions[kind] && len(extensions) == 1
	default:
		return extensions[kind]
	}
}
