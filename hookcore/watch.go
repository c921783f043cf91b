package hookcore

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"stet/internal/client"
	"stet/internal/files"
	"stet/internal/git"
	"stet/internal/plain"
	"stet/internal/rulebook"
	"stet/internal/scope"
	"stet/internal/session"
	"stet/internal/shell"
)

// A call whose writes cannot be foreseen is watched: one snapshot of the claimed
// and the checked files is taken before it, and compared after it. Nothing is ever put back.

// When each step must be done, from the start of the event. A watch has twice the deadline.
const (
	searchTime = deadline * 6 / 10  // looking below a directory that a call names
	listTime   = deadline * 15 / 10 // finding the files that changed
	readTime   = deadline * 17 / 10 // checking them
	gitTime    = deadline * 19 / 10 // asking git what they held before
)

const findViolations = "; find any violation with: stet check"

const inBackground = "&" // in place of the agent whose call is watched

// A watcher notices what an opaque call does to claimed and checked files.
type watcher struct {
	ev       *client.Event
	call     *call
	work     *workspace
	out      *reply
	began    time.Time
	progress *progress
}

// start takes a snapshot of each project that an opaque call works in.
func (r *watcher) start() {
	// A link that is made and then written through is not there to be resolved.
	links := slices.ContainsFunc(r.call.Writes, func(w shell.Write) bool { return w.Program == "ln" })
	// Only the checks of a call's first files are run before it.
	if !r.call.Opaque && !links && !r.call.unforeseen && len(r.call.Writes) <= maxFiles {
		return
	}
	r.openProjects()
	for _, p := range r.work.projects {
		key, owner := r.call.key()+" "+p.Root(), "@"+r.ev.Agent
		if r.call.Background {
			owner = inBackground
		}
		claims := p.gating()
		if len(claims) > 0 && r.call.BadPatch {
			listClaims(r.out, "stet: this patch was not checked, because its files could not be made out. It must leave alone the paths of", p.openQuestions())
		}
		if r.call.BadPatch && r.ev.Command == "" {
			p.notify("a patch was not checked before it ran, because its files could not be made out")
		}
		trustsHead := r.call.callsGit("pull", "merge", "rebase", "switch", "checkout", "restore", "stash", "reset", "cherry-pick", "revert") && !r.call.callsGit("commit")
		if w := r.watchOf(p, claims); w != nil && w.keep(key, w.area.Take(r.began.Add(listTime)), trustsHead) {
			p.state.Watches[key] = owner
		}
	}
}

// openProjects opens the projects that a call works in.
func (r *watcher) openProjects() {
	r.work.home()
	r.work.roots()
	dirs := []string{r.ev.Cwd}
	for _, call := range r.call.Calls {
		dirs = append(dirs, call.Dir)
		for i, arg := range call.Args {
			if i > 0 && call.Dir != "" && slices.Contains([]string{"-C", "--cwd", "--dir", "--directory", "--prefix"}, call.Args[i-1]) {
				dirs = append(dirs, filepath.Clean(client.Absolute(arg, call.Dir)))
			}
		}
	}
	for _, path := range slices.Concat(r.call.WriteGlobs, r.call.Reads[:min(len(r.call.Reads), 8)]) {
		dirs = append(dirs, filepath.Clean(path)) // what is above it is looked at too
	}
	for _, dir := range slices.DeleteFunc(dirs, func(dir string) bool { return dir == "" }) {
		for _, s := range r.work.enclosing(dir) {
			r.work.open(s)
		}
	}
}

// A watch looks after the claimed and the checked files of one project.
type watch struct {
	*watcher
	p      *project
	area   *files.Area
	claims []*claim
	audit  *auditor // nil if there are no checks
}

// watchOf returns nil if there is nothing to watch.
func (r *watcher) watchOf(p *project, claims []*claim) *watch {
	w := &watch{watcher: r, p: p, area: files.NewArea(p.Root(), p.IgnoresCase()), claims: claims}
	for _, c := range claims {
		w.area.AddExact(c.scope)
	}
	if w.audit = r.auditorOf(p, w.area); w.audit == nil && len(claims) == 0 {
		return nil
	}
	r.progress.watching.Store(true)
	return w
}

// A keptWatch is what the start of a call leaves for its end.
type keptWatch struct {
	claims     []string // by id
	checks     string   // their digest, or "" for none
	trustsHead bool     // the call may bring in committed work
	files      files.Snapshot
}

func (k keptWatch) encode() []byte {
	return append([]byte(strings.Join(k.claims, "/")+"\n"+k.checks+" "+strconv.FormatBool(k.trustsHead)+"\n"), k.files.Encode()...)
}

func decodeWatch(data string) keptWatch {
	ids, data, _ := strings.Cut(data, "\n")
	audit, data, _ := strings.Cut(data, "\n")
	checks, trustsHead, _ := strings.Cut(audit, " ")
	return keptWatch{strings.FieldsFunc(ids, func(r rune) bool { return r == '/' }), checks, trustsHead == "true", files.Decode(data)}
}

// keep leaves a snapshot for the end of a call, and reports whether it could.
func (w *watch) keep(key string, files files.Snapshot, trustsHead bool) bool {
	kept := keptWatch{trustsHead: trustsHead, files: files}
	for _, c := range w.claims {
		kept.claims = append(kept.claims, c.ID)
	}
	noted := true
	if w.audit != nil {
		kept.checks, noted = w.audit.digest, w.audit.noteViolations(files)
	}
	if !files.Complete {
		w.unfinished()
	} else if !noted {
		w.out.gaveUp(auditUnfinished)
	}
	err := session.LeaveWatch(w.p.StateDir(), w.ev.Session+key, kept.encode())
	if err != nil {
		w.out.gaveUp("what this command does to claimed or checked files will not be noticed: " + err.Error())
	}
	return err == nil
}

const auditUnfinished = "the files that checks govern could not all be read in time, so a violation that this command adds may be missed" + findViolations

// unfinished says that a snapshot lacks some files.
func (w *watch) unfinished() {
	const text = "the check of claimed files did not finish in time, so a change that this command makes to them may be missed"
	if len(w.claims) > 0 && w.out.gaveUp(text) && w.ev.Kind != client.Stop {
		w.out.add("stet: " + text + ".")
	}
	if w.audit != nil {
		w.out.gaveUp(auditUnfinished)
	}
}

// finish ends the watches that are over, and tells of what they saw.
func (r *watcher) finish() {
	for _, p := range r.work.everywhere() {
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
		if i := slices.IndexFunc(p.gating(), func(c *claim) bool { return c.ID == id }); i >= 0 {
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
		// A claim that names an ignored place means it.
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
		w.out.gaveUp("the rules' checks changed while a command ran, so what it wrote was not checked" + findViolations)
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
		if all.WriteString(change.Name + string(change.What) + cmp.Or(change.Now.Stamp, change.Before.Stamp, change.Before.Blob+r.call.key())); i < named {
			list = append(list, plain.Clip(plain.Line(change.Name), 100)+" was "+string(change.What))
		}
	}
	// Two calls that overlap see the same change.
	key := session.Digest(c.ID + all.String())
	if len(changes) == 0 || p.state.Escapes[key] {
		return
	}
	p.state.Escapes[key] = true
	if rest := len(changes) - named; rest > 0 {
		list[named-1] += ", with " + plain.Count(rest, "more file") + ","
	}
	p.tellBoth(strings.Join(list, ", ")+" while a command ran, although question "+c.ID+" claims that and is still open. Nothing was reverted",
		"Tell the person, and change no more there until the verdict.")
}
