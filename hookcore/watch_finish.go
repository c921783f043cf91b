package hookcore

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"stet/internal/client"
	"stet/internal/files"
	"stet/internal/git"
	"stet/internal/plain"
	"stet/internal/rulebook"
	"stet/internal/scope"
	"stet/internal/session"
)

// finish ends the watches that are over, and tells of what they saw.
func (r *watcher) finish() {
	for _, p := range r.work.allProjects() {
		watches := p.state.Watches
		for _, key := range slices.Sorted(maps.Keys(watches)) {
			call, root, _ := strings.Cut(key, " ")
			switch owner, mine := watches[key], "@"+r.ev.Agent; {
			case r.ev.Kind == client.PostTool || r.ev.Kind == client.ToolFailed:
				if call != r.call.key() {
					continue
				}
			case owner != mine && (owner != inBackground || r.ev.Kind == client.BatchEnd):
				continue
			}
			runsOn := watches[key] == inBackground && r.ev.Tool != ""
			if !runsOn {
				delete(watches, key)
			}
			if s, err := rulebook.StoreAt(root); err == nil {
				r.endWatch(r.work.open(s), key, runsOn)
			}
		}
	}
}

// endWatch compares the files with how they were. If the call runs on, so does the watch.
func (r *watcher) endWatch(p *project, key string, runsOn bool) {
	data, ok := session.TakeWatch(p.StateDir(), r.ev.Session+key)
	if !ok {
		return
	}
	kept := decodeWatch(data)
	var claims []*claim // those that were open throughout
	for _, id := range kept.claims {
		if i := slices.IndexFunc(p.activeClaims(), func(c *claim) bool { return c.ID == id }); i >= 0 {
			claims = append(claims, p.claims[i])
		} else if _, err := p.Status(id); err != nil {
			p.tellBoth("question "+id+" was deleted while a command ran, and its paths are no longer protected", "Tell the person, and ask it again.")
		}
	}
	w := r.watchOf(p, claims)
	if w == nil {
		return
	}
	now, changes := w.area.Since(kept.files, r.began.Add(listTime))
	if !now.Complete || !kept.files.Complete {
		w.unfinished()
	}
	w.report(kept, changes)
	if !now.Complete {
		now = kept.files // the next look may do better
	}
	if runsOn {
		w.keep(key, now, kept.trustsHead)
	}
}

// report tells of the changes that a claim or a check minds.
func (w *watch) report(kept keptWatch, changes []files.Change) {
	if len(changes) == 0 {
		return
	}
	if w.audit != nil {
		names := make([]string, len(changes))
		for i, c := range changes {
			names[i] = c.Name
		}
		w.audit.load(names)
		changes = slices.DeleteFunc(changes, func(c files.Change) bool { return !w.audit.checks.Governs(c.Name) && !w.area.IsExact(c.Name) })
	}
	ignored := w.ignored(changes)
	only := func(wanted func(name string) bool) []files.Change {
		return slices.DeleteFunc(slices.Clone(changes), func(c files.Change) bool { return !wanted(c.Name) })
	}
	for _, c := range w.claims {
		// An ignored file counts only if the claim names an ignored place around it.
		named := slices.DeleteFunc(c.scope.Bases(), func(base string) bool { return !ignored[base] })
		w.reportChanges(w.p, c, only(func(name string) bool {
			return c.scope.Match(name) && (!ignored[name] || slices.ContainsFunc(named, func(base string) bool { return scope.Under(name, base) }))
		}))
	}
	if w.audit == nil || kept.checks == "" {
		return
	}
	governed := only(func(name string) bool { return !ignored[name] && w.audit.checks.Governs(name) })
	if w.audit.digest == kept.checks {
		w.audit.report(governed, kept.trustsHead)
	} else if slices.ContainsFunc(governed, func(c files.Change) bool { return !kept.trustsHead || !c.Committed() }) {
		w.out.warnUnchecked("the rules' checks changed while a command ran, so what it wrote was not checked" + findViolations)
	}
}

// ignored returns which of the changed files, and of the places that claims name, git ignores.
func (w *watch) ignored(changes []files.Change) map[string]bool {
	var names []string
	for _, c := range changes {
		if c.Before.Blob == "" && c.Now.Blob == "" { // or else it is tracked
			names = append(names, c.Name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	for _, c := range w.claims {
		names = append(names, slices.DeleteFunc(c.scope.Bases(), func(base string) bool { return base == "" })...)
	}
	return git.Ignored(w.p.Root(), names, w.began.Add(readTime))
}

func (r *watcher) reportChanges(p *project, c *claim, changes []files.Change) {
	const named = 6
	var list []string
	var all strings.Builder
	for i, change := range changes {
		all.WriteString(change.Name + string(change.What) + cmp.Or(change.Now.Stamp, change.Before.Stamp, change.Before.Blob+r.call.key()))
		if i < named {
			list = append(list, plain.Clip(plain.Line(change.Name), 100)+" was "+string(change.What))
		}
	}
	// Two calls that overlap see the same change.
	key := session.Digest(c.ID + all.String())
	if len(changes) == 0 || p.state.ChangesReported[key] {
		return
	}
	p.state.ChangesReported[key] = true
	if rest := len(changes) - named; rest > 0 {
		list[named-1] += ", with " + plain.Count(rest, "more file") + ","
	}
	p.tellBoth(strings.Join(list, ", ")+" while a command ran, although question "+c.ID+" claims that and is still open. Nothing was reverted",
		"Tell the person, and change no more there until the verdict.")
}
