package hookcore

import (
	"maps"
	"path/filepath"
	"slices"

	"stet/internal/client"
	"stet/internal/shell"
)

// unwires reports whether a write is known to take stet out of a client's settings,
// or to turn it off there. If it may, the file is left for [guard.reportUnwired].
func (g *guard) unwires(w target, takesTree bool) bool {
	files := client.FilesAt(filepath.Clean(w.Path), takesTree)
	if len(files) == 0 {
		files = client.FilesAt(w.real, false)
	}
	for _, f := range files {
		text := f.Read()
		before, after, known := f.Footprint(text), "", w.Kind == shell.Remove || w.Program == "truncate"
		if !known {
			after, known = g.call.after(g.work.links.Resolve(f.Path), text)
		}
		if known && before.LosesTo(f.Footprint(after)) || !known && f.NamesSwitch(string(g.call.ev.Input)) {
			return true
		}
		if watched := w.project.state.Settings; !known && watched[f.Path] == "" {
			watched[f.Path] = string(before)
		}
	}
	return false
}

// reportUnwired looks at the settings that calls have changed unforeseeably. It
// goes on until the turn ends, since a call may run in the background.
func (g *guard) reportUnwired(p *project) {
	watched := p.state.Settings
	for _, path := range slices.Sorted(maps.Keys(watched)) {
		for _, f := range client.FilesAt(path, false) {
			if client.Footprint(watched[path]).LosesTo(f.Footprint(f.Read())) {
				delete(watched, path)
				p.tellBoth("after the agent's change to "+path+", stet is gone from it or turned off there; see what is wrong with: stet "+f.Client.Name+" status",
					"Only a person may do that, so undo that part of the change, and tell them.")
			}
		}
	}
	if g.call.ev.Kind == client.Stop && g.call.ev.Agent == "" {
		clear(watched)
	}
}
