package hookcore

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"stet/internal/client"
	"stet/internal/files"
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
		claims := p.activeClaims()
		if len(claims) > 0 && r.call.BadPatch {
			listClaims(r.out, "stet: this patch was not checked, because its files could not be made out. It must leave alone the paths of", p.openQuestions())
		}
		if r.call.BadPatch && r.ev.Command == "" {
			p.tellOnce("a patch was not checked before it ran, because its files could not be made out")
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
	w.audit = r.auditorOf(p, w.area)
	if w.audit == nil && len(claims) == 0 {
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
		kept.checks = w.audit.digest
		noted = w.audit.recordViolations(files)
	}
	if !files.Complete {
		w.unfinished()
	} else if !noted {
		w.out.warnUnchecked(auditUnfinished)
	}
	err := session.LeaveWatch(w.p.StateDir(), w.ev.Session+key, kept.encode())
	if err != nil {
		w.out.warnUnchecked("what this command does to claimed or checked files will not be noticed: " + err.Error())
	}
	return err == nil
}

const auditUnfinished = "the files that checks govern could not all be read in time, so a violation that this command adds may be missed" + findViolations

// unfinished says that a snapshot lacks some files.
func (w *watch) unfinished() {
	const text = "the check of claimed files did not finish in time, so a change that this command makes to them may be missed"
	if len(w.claims) > 0 && w.out.warnUnchecked(text) && w.ev.Kind != client.Stop {
		w.out.add("stet: " + text + ".")
	}
	if w.audit != nil {
		w.out.warnUnchecked(auditUnfinished)
	}
}
