package ops

import (
	"slices"

	"stet/canon"
)

// Claims lists the open questions or, given a path, those that claim it in any
// project around it.
func (p *Project) Claims(path string) ([]canon.Claim, error) {
	var stores []*canon.Store
	if path != "" {
		path = p.locate(path)
		var err error
		if stores, err = canon.Enclosing(path); err != nil {
			p.warnf("%v", err)
		}
	}
	if len(stores) == 0 && p.store != nil {
		stores = []*canon.Store{p.store}
	}
	var found []canon.Claim
	for _, store := range stores {
		claims, broken, err := store.Claims()
		if err != nil {
			return nil, err
		}
		for _, b := range broken {
			p.warnf("question %s is damaged, so what it claims is unknown: %s", b.ID, b.Error)
		}
		if path != "" {
			names := store.Names(path)
			claims = slices.DeleteFunc(claims, func(c canon.Claim) bool {
				covers, err := store.Covers(c.Globs, names)
				if err != nil {
					p.warnf("question %s has a %v", c.ID, err)
				}
				return !covers
			})
		}
		found = append(found, claims...)
	}
	return found, nil
}
