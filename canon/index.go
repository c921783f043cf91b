package canon

import (
	"strconv"
	"time"

	"stet/internal/buildinfo"
	"stet/internal/command"
	"stet/internal/index"
	"stet/internal/safefile"
	"stet/internal/scope"
	"stet/internal/session"
)

// The hook reads the canon on every tool call, and parsing ten thousand entries
// would cost it many times its start-up. So what the parser made of a file is
// kept in an index, which narrows the entries down before [Store.pick] sees them.

// The keys of the index. Those with a colon are followed by a value.
const (
	keyProblems      = "problems"
	keyUnscoped      = "unscoped"
	keyAnchored      = "anchored"
	keyCheck         = "check"
	keyUnscopedCheck = "unscoped check"
	keySteps         = "steps"
	keyPositions     = "positions"
	keyAdded         = "added"
	keyError         = "error"
	keyWaiting       = "waiting"
	keyProgram       = "program:"
	keyWords         = "words:"
	keyPath          = "path:"
	keyRef           = "ref:"
	keySource        = "source:"
)

func (s *Store) cache(kind Kind) index.Cache {
	return index.Cache{
		Source: s.File(kind),
		Dir:    session.Dirs(s.state)[0],
		Name:   string(kind) + "-" + digest(s.root+s.origin, derivedIDLength),
		Maker:  buildinfo.ID() + " " + strconv.FormatBool(s.IgnoresCase()) + " " + s.root,
	}
}

// reindex renews the index after a write.
func (s *Store) reindex(kind Kind) {
	if safefile.IsDir(s.cache(kind).Dir) {
		_, _ = s.Select(kind, Filter{})
	}
}

// saveIndex indexes what was parsed from data. It does so only where there are
// journals, that is, where a hook has run. Without it, readers are just slower.
// If p is set, the index also gets what a writer needs: the positions, and each entry's words.
func (s *Store) saveIndex(kind Kind, data []byte, list Listing, scopes []*scope.Scope, p *positions) {
	cache := s.cache(kind)
	if !safefile.IsDir(cache.Dir) || session.HideFromGit(s.state) != nil {
		return
	}
	_ = cache.Save(data, func(b *index.Builder) {
		for i := range list.Problems {
			b.Add(&list.Problems[i])
			b.AddKey(keyProblems, "")
		}
		for i := range list.Entries {
			b.Add(&list.Entries[i])
			indexEntry(b, &list.Entries[i], scopes[i])
			if p != nil {
				indexWords(b, &list.Entries[i])
			}
		}
		if p != nil {
			b.Add(p)
			b.AddKey(keyPositions, "")
		}
	})
}

// indexEntry lists an entry under each key by which a [Filter] can pick it.
func indexEntry(b *index.Builder, e *Entry, covered *scope.Scope) {
	b.AddKey(keyRef+e.ID, "")
	b.AddKey(keyRef+e.Ref(), "")
	for _, name := range e.programs() {
		b.AddKey(keyProgram+name, "")
	}
	if e.Error != "" {
		b.AddKey(keyError, e.Error)
	}
	switch {
	case e.Waits() && len(e.Globs) == 0:
		b.AddKey(keyWaiting, "")
	case len(e.Globs) == 0:
		b.AddKey(keyUnscoped, "")
	default:
		for key, hint := range covered.Keys() {
			b.AddKey(keyPath+key, hint)
		}
	}
	if e.Enforced() {
		b.AddKey(keyCheck, "")
	}
	if e.Enforced() && len(e.Globs) == 0 {
		b.AddKey(keyUnscopedCheck, "")
	}
	if e.HasSteps() {
		b.AddKey(keySteps, "")
	}
	if e.Anchor != "" {
		b.AddKey(keyAnchored, e.Anchor)
	}
	if e.Source != "" {
		b.AddKey(keySource+e.Source, "")
	}
}

// lookUp returns a file's problems, and at least the entries that f picks, oldest in the index first.
func (s *Store) lookUp(kind Kind, f Filter) (list Listing, err error) {
	cache := s.cache(kind)
	if kind == Rule { // the hook asks for rules several times in one call
		cache.Last = &s.lastIndex
	}
	x, err := cache.Open(time.Now())
	if err != nil {
		return list, err
	}
	defer x.Close()
	x.Want(keyProblems, nil)
	if list.Problems, err = index.Read[Problem](x); err != nil {
		return list, err
	}
	for _, name := range f.Names {
		query := scope.NewQuery(name, s.IgnoresCase())
		for _, key := range query.Keys {
			x.Want(keyPath+key, query.Accepts)
		}
	}
	for ref := range f.Refs {
		x.Want(keyRef+ref, nil)
	}
	if f.Unscoped {
		x.Want(keyUnscoped, nil)
	}
	for _, name := range f.Programs {
		x.Want(keyProgram+name, nil)
	}
	if len(f.Programs) > 0 {
		x.Want(keyProgram+command.AnyProgram, nil)
	}
	if f.Errors != nil {
		x.Want(keyError, f.Errors)
	}
	if f.Waiting {
		x.Want(keyWaiting, nil)
	}
	if f.Checks {
		x.Want(keyCheck, nil)
	}
	if f.UnscopedChecks {
		x.Want(keyUnscopedCheck, nil)
	}
	if f.Steps {
		x.Want(keySteps, nil)
	}
	if f.Anchored != nil {
		x.Want(keyAnchored, f.Anchored)
	}
	if f.Source != "" {
		x.Want(keySource+f.Source, nil)
	}
	list.Entries, err = readEntries(x)
	return list, err
}
