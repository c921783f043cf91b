package ops

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"stet/canon"
	"stet/internal/profile"
)

// Personal returns the person's own rules, for every repository, as a project
// to add to, edit and remove from. Scopes are still read as in this one.
func (p *Project) Personal() (*Project, error) {
	data, err := profile.Dir()
	if err != nil {
		return nil, err
	} else if profile.ConfigDir() == "" {
		return nil, errors.New("there is no home directory to keep personal rules in; name a directory in XDG_CONFIG_HOME")
	}
	here := cmp.Or(p.store, canon.Unstarted(p.Root()))
	store := here.Source(canon.FromUser, profile.ConfigDir(), filepath.Join(data, "personal"))
	return &Project{dir: p.dir, store: store, warn: p.warn, personal: true, saidOutside: true}, nil
}

// OwnerOf returns where the rules with these references can be changed, and
// the references as they are known there. With user, bare ones are personal too.
func (p *Project) OwnerOf(refs []string, user bool) (owner *Project, bare []string, err error) {
	personal := 0
	for _, ref := range refs {
		origin, rest, qualified := strings.Cut(ref, ":")
		switch {
		case !qualified:
			rest = ref
		case origin != "me":
			return nil, nil, refusef("rule %s is a pack's, so it is changed at its source; to turn it off here: stet rule off %[1]s --because TEXT", ref)
		}
		if bare = append(bare, rest); qualified || user {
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

// makeRoom makes the directories that a change to personal rules needs.
func (p *Project) makeRoom() error {
	return errors.Join(os.MkdirAll(p.store.Dir(), 0o777), os.MkdirAll(p.store.StateDir(), 0o700))
}

// own says whose an entry is that this project's store gave.
func (p *Project) own(e canon.Entry) canon.Entry {
	if p.personal {
		e.Origin = canon.FromUser
	}
	return e
}
