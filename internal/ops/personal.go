package ops

import (
	"errors"
	"os"
	"slices"
	"strings"

	"stet/canon"
)

// Personal returns the person's own rules, for every repository, as a project
// to add to, edit and remove from. Scopes are still read as in this one.
func (p *Project) Personal() (*Project, error) {
	store, err := p.storeOrEmpty().Personal()
	if err != nil {
		return nil, err
	}
	return &Project{dir: p.dir, store: store, warn: p.warn, parent: p, personal: true, warnedOutside: true}, nil
}

// OwnerOf returns the project that holds the rules with these references, which is
// p or [Project.Personal], and the references without their prefix. With user, one
// that has no prefix is personal too.
func (p *Project) OwnerOf(refs []string, user bool) (owner *Project, bare []string, err error) {
	personal := 0
	for _, ref := range refs {
		_, rest, qualified := strings.Cut(ref, ":")
		switch {
		case !qualified:
			rest = ref
		case !strings.HasPrefix(ref, canon.PersonalPrefix):
			return nil, nil, refusef("rule %s is a pack's, so it is changed at its source; to turn it off here: stet rule off %[1]s --because TEXT", ref)
		}
		bare = append(bare, rest)
		if qualified || user {
			personal++
		}
	}
	if personal == 0 && !user {
		return p, bare, nil
	} else if personal < len(refs) {
		return nil, nil, refusef("name personal rules and the project's in separate commands")
	}
	owner, err = p.Personal()
	return owner, bare, err
}

// makePersonalDirs makes the directories that a change to personal rules needs.
func (p *Project) makePersonalDirs() error {
	return errors.Join(os.MkdirAll(p.store.Dir(), 0o777), os.MkdirAll(p.store.StateDir(), 0o700))
}

// withOrigin marks an entry from p's store as personal, if that is the person's own store.
func (p *Project) withOrigin(e canon.Entry) canon.Entry {
	if p.personal {
		e.Origin = canon.FromUser
	}
	return e
}

// personalRules returns the person's own rules by number, in a project or outside one.
func (p *Project) personalRules() (canon.Listing, error) {
	own, err := p.Personal()
	if err != nil {
		return canon.Listing{}, err
	}
	list, err := own.store.Entries(canon.Rule)
	for i, e := range list.Entries {
		list.Entries[i] = own.withOrigin(e)
	}
	return list, err
}

// CountPersonal is [Project.CountRules] for the personal rules alone. It works
// anywhere, and also lists those that the project has a copy of.
func (p *Project) CountPersonal(path string, budget int, tags ...string) (CountedRules, error) {
	list, err := p.personalRules()
	p.warnProblems(list.Problems)
	if err != nil {
		return nil, err
	}
	store := canon.Unstarted(p.Root())
	used := map[string]CountedRule{}
	if p.store != nil {
		quiet := &Project{dir: p.dir, store: p.store, warn: func(string) {}}
		counted, _ := quiet.CountRules(path, budget) // the project's troubles are not this list's
		for _, r := range counted {
			used[r.ID] = r
		}
	}
	var rules CountedRules
	off := p.RulesOff()
	for _, e := range tagged(list.Entries, tags) {
		if path != "" && len(e.Globs) > 0 {
			if covered, _ := store.Covers(e.Globs, namesOf(store, p.locate(path))); !covered {
				continue
			}
		}
		if slices.ContainsFunc(off, func(r OffRule) bool { return r.Ref == e.Ref() }) {
			continue
		}
		r := used[e.ID]
		r.Entry = e
		rules = append(rules, r)
	}
	return rules, nil
}
