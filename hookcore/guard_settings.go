package hookcore

import (
	"maps"
	"path/filepath"
	"slices"

	"stet/internal/client"
	"stet/internal/scope"
	"stet/internal/shell"
)

// unwires reports whether a write is known to take stet out of a client's settings,
// or to turn it off there. If it may, the file is left for [guard.reportUnwired].
func (g *guard) unwires(w target, removesTree bool) bool {
	files := client.FilesAt(filepath.Clean(w.Path), removesTree)
	if len(files) == 0 {
		files = client.FilesAt(w.real, false)
	}
	return g.changesFiles(w, files)
}

// unwiresUser is unwires for the person's own settings. They are guarded outside
// a project too, and by any name, since they may be links into a repository of dotfiles.
func (g *guard) unwiresUser(w shell.Write) bool {
	if w.Kind == shell.MakeDir || slices.Contains(contentPreserving, w.Program) {
		return false
	}
	wired := client.UserWired()
	if len(wired) == 0 {
		return false
	}
	resolve := g.work.links.Resolve
	written := resolve(filepath.Clean(w.Path))
	lands := func(path string) bool {
		removesTree := w.Kind == shell.Remove && w.Program != "git"
		return resolve(path) == written || removesTree && slices.ContainsFunc([]string{path, resolve(path), g.work.resolveParent(path)}, func(name string) bool {
			return scope.Under(filepath.ToSlash(name), filepath.ToSlash(written))
		})
	}
	var files []client.File
	for _, c := range wired {
		if lands(c.UserMark()) {
			return true
		}
		for _, path := range c.UserFiles() {
			if lands(path) {
				files = append(files, client.File{Client: c, Path: path})
			}
		}
	}
	return len(files) > 0 && g.changesFiles(target{file: file{project: g.work.home()}, Write: w}, files)
}

// changesFiles is unwires, for the files that the write reaches.
func (g *guard) changesFiles(w target, files []client.File) bool {
	for _, f := range files {
		text := f.Read()
		before, after, known := f.Footprint(text), "", w.Kind == shell.Remove || w.Program == "truncate"
		if !known {
			after, known = g.call.textAfter(g.work.links.Resolve(f.Path), text)
		}
		if known && before.LosesTo(f.Footprint(after)) || !known && f.NamesSwitch(string(g.call.ev.Input)) {
			return true
		}
		if p := w.project; p != nil && !known && p.state.Settings[f.Path] == "" {
			p.state.Settings[f.Path] = string(before)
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
