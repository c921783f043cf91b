package hookcore

import (
	"slices"
	"strconv"
	"time"

	"stet/canon"
	"stet/internal/anchor"
	"stet/internal/session"
)

// A project is a store, with what this context has been told of it.
type project struct {
	*canon.Store
	told *session.Journal

	claims     []*claim // see gating
	claimsRead bool
	finder     *anchor.Finder         // see anchors
	used       map[string]session.Use // by this reply
}

// open returns the project of a store, reading its journal once.
func (t *turn) open(s *canon.Store) *project {
	p := &project{Store: s}
	for _, known := range t.projects {
		if known.Root() == s.Root() {
			return known
		} else if known.StateDir() == s.StateDir() { // another worktree
			p.told = known.told
		}
	}
	t.projects = append(t.projects, p)
	if p.told != nil {
		return p
	}
	if p.told = session.Open(s.StateDir(), t.session, t.agent); p.told.Kept(keySince) == "" {
		p.told.Keep(keySince, strconv.FormatInt(time.Now().UnixNano(), 10))
	}
	if t.batch != "" && p.told.Kept(keyBatch) != t.batch {
		p.told.Land()
		p.told.Keep(keyBatch, t.batch)
		if p.told.Kept(keyRepeats) != "" {
			p.told.KeepForSession(keyRepeats, "")
		}
	}
	// Compaction is reported in one project only, and must reach this one too.
	if !p.told.Exists() && t.kind != sessionStart {
		if first := t.launched(); first != nil && first.StateDir() != s.StateDir() {
			t.open(first).told.KeepForSession(keyAlso+s.Root(), "1")
			p.told.KeepForSession(keyVisiting, "1")
		}
	}
	return p
}

// launched returns the store in which this session already has a journal, if
// that is where it was launched or where it is now.
func (t *turn) launched() *canon.Store {
	for _, dir := range []string{t.launchDir, t.cwd} {
		if dir == "" {
			continue
		}
		if s := t.storeAt(dir); s != nil && session.Has(s.StateDir(), t.session) {
			return s
		}
	}
	return nil
}

// home returns the project that the session is working in, or nil.
func (t *turn) home() *project {
	s := t.storeAt(t.cwd)
	if s == nil {
		if s = t.launched(); s == nil {
			return nil
		}
	}
	return t.open(s)
}

// everywhere returns the projects in which this session has a journal, home first.
func (t *turn) everywhere() []*project {
	t.home()
	if t.launchDir != "" && t.launchDir != t.cwd {
		if s := t.launched(); s != nil {
			t.open(s)
		}
	}
	for i := 0; i < len(t.projects); i++ { // opening appends
		for root := range t.projects[i].told.AllKept(keyAlso) {
			if s, err := canon.Open(root); err == nil {
				t.open(s)
			}
		}
	}
	return t.projects
}

// journals returns one project for each journal that the session has, home
// first. Worktrees share theirs.
func (t *turn) journals() (list []*project) {
	for _, p := range append([]*project{t.home()}, t.everywhere()...) {
		if p != nil && !slices.ContainsFunc(list, func(q *project) bool { return q.told == p.told }) {
			list = append(list, p)
		}
	}
	return list
}

// count adds to what an entry has done, once the reply is out.
func (p *project) count(e canon.Entry, use session.Use) {
	if p.used == nil {
		p.used = map[string]session.Use{}
	}
	had := p.used[e.ID]
	p.used[e.ID] = session.Use{Delivered: had.Delivered + use.Delivered, Denied: had.Denied + use.Denied, Last: time.Now()}
}
