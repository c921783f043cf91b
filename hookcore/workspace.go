package hookcore

import (
	"slices"
	"time"

	"stet/canon"
	"stet/internal/client"
	"stet/internal/plain"
	"stet/internal/rulebook"
	"stet/internal/safefile"
	"stet/internal/session"
)

// A workspace finds the projects that an event concerns, and opens each once.
type workspace struct {
	ev  *client.Event
	out *reply

	projects []*project
	links    safefile.Resolver
	stores   []*canon.Store
	around   map[string][]*canon.Store // by directory
}

func (w *workspace) open(s *canon.Store) *project {
	p := &project{Store: s, ev: w.ev, out: w.out}
	for _, known := range w.projects {
		if known.Root() == s.Root() {
			return known
		} else if known.StateDir() == s.StateDir() { // another worktree
			p.state = known.state
		}
	}
	p.book = rulebook.Open(s)
	w.projects = append(w.projects, p)
	if p.state != nil {
		return p
	}
	p.state = session.Open(s.StateDir(), w.ev.Session, w.ev.Agent)
	if !p.state.Exists() && !rulebook.IsVisit(s) {
		// The index is kept there, and without it each look at the rules would parse them again.
		_, _ = session.MakeDir(s.StateDir())
	}
	if p.state.Began == 0 {
		p.state.Began = time.Now().UnixNano()
	}
	if w.ev.Batch != "" && p.state.Batch != w.ev.Batch {
		p.state.EndBatch()
		p.state.Batch, p.state.Repeats = w.ev.Batch, 0
	}
	// Compaction is reported in one project only, and must reach this one too.
	if !p.state.Exists() && w.ev.Kind != client.SessionStart {
		if first := w.launched(); first != nil && first.StateDir() != s.StateDir() {
			w.open(first).state.Projects[s.Root()] = true
			p.state.Visiting = true
		}
	}
	return p
}

// enclosing is [canon.Enclosing], or else [rulebook.Visit], looked up once for each directory.
func (w *workspace) enclosing(dir string) []*canon.Store {
	stores, known := w.around[dir]
	if known {
		return stores
	}
	stores, err := canon.Enclosing(dir, w.stores...)
	// With no journal to remember it in, this is said on every call.
	if err != nil && !slices.Contains(w.out.notices, "stet: "+plain.Line(err.Error())) {
		w.out.tellPerson(plain.Line(err.Error()))
	}
	if len(stores) == 0 && err == nil {
		if visit := rulebook.Visit(dir); visit != nil {
			stores = append(stores, visit)
		}
	}
	w.around[dir] = stores
	for _, s := range stores {
		if !slices.Contains(w.stores, s) {
			w.stores = append(w.stores, s)
		}
	}
	return stores
}

// storeAt is [canon.Open], or nil.
func (w *workspace) storeAt(dir string) *canon.Store {
	stores := w.enclosing(dir)
	if len(stores) == 0 {
		stores = w.enclosing(w.links.Resolve(dir))
	}
	if len(stores) == 0 {
		return nil
	}
	return stores[0]
}

// launched returns the store in which this session already has a journal, if
// that is where it was launched or where it is now.
func (w *workspace) launched() *canon.Store {
	for _, dir := range []string{w.ev.LaunchDir, w.ev.Cwd} {
		if dir == "" {
			continue
		}
		if s := w.storeAt(dir); s != nil && session.Has(s.StateDir(), w.ev.Session) {
			return s
		}
	}
	return nil
}

// home returns the project that the session is working in, or nil.
func (w *workspace) home() *project {
	s := w.storeAt(w.ev.Cwd)
	if s == nil {
		s = w.launched()
	}
	if s != nil && (len(w.ev.Roots) < 2 || !rulebook.IsVisit(s)) {
		return w.open(s)
	}
	if roots := w.roots(); len(roots) > 0 {
		return roots[0]
	} else if s == nil {
		return nil
	}
	return w.open(s)
}

// roots returns the projects among the folders of an editor's workspace.
func (w *workspace) roots() (list []*project) {
	for _, dir := range w.ev.Roots {
		if s := w.storeAt(dir); s != nil && !rulebook.IsVisit(s) {
			list = append(list, w.open(s))
		}
	}
	return list
}

// allProjects returns the projects in which this session has a journal.
func (w *workspace) allProjects() []*project {
	w.home()
	w.roots()
	if w.ev.LaunchDir != "" && w.ev.LaunchDir != w.ev.Cwd {
		if s := w.launched(); s != nil {
			w.open(s)
		}
	}
	for i := 0; i < len(w.projects); i++ { // opening appends
		for root := range w.projects[i].state.Projects {
			if s, err := rulebook.StoreAt(root); err == nil {
				w.open(s)
			}
		}
	}
	return w.projects
}

// onePerJournal is everywhere, home first, without the worktrees that share another's journal.
func (w *workspace) onePerJournal() (list []*project) {
	for _, p := range append([]*project{w.home()}, w.allProjects()...) {
		if p != nil && !slices.ContainsFunc(list, func(q *project) bool { return q.state == p.state }) {
			list = append(list, p)
		}
	}
	return list
}

// commit records what was sent. A failure here only costs a repeat.
func (w *workspace) commit() {
	for _, p := range w.projects {
		_ = p.state.Commit()
		if len(p.uses) > 0 {
			_ = session.LogUses(p.StateDir(), p.uses)
		}
		session.MarkFired(p.StateDir(), session.ClientEvent(w.ev.Client, w.ev.Name))
	}
}
