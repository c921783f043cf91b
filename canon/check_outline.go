package canon

import (
	"fmt"
	"strings"
	"time"

	"stet/internal/index"
	"stet/internal/safefile"
	"stet/internal/scope"
	"stet/internal/session"
)

// A CheckOutline is what it takes to watch a command without loading any check.
type CheckOutline struct {
	Digest   string        // changes when a check does; empty if there is none
	Places   []scope.Place // hold every file that a check governs, and perhaps more
	Problems []Problem     // of the whole file
}

// CheckOutline sums up the rules' checks. It is worked out once for each state
// of the file, and kept beside the index.
func (s *Store) CheckOutline() (CheckOutline, error) {
	cache := s.cache(Rule)
	cache.Name += "-checks"
	if x, err := cache.Open(time.Now()); err == nil {
		x.Want(keyCheck, nil)
		kept, err := index.Read[CheckOutline](x)
		x.Close()
		if err == nil && len(kept) == 1 {
			return kept[0], nil
		}
	}
	data, unread := safefile.Read(cache.Source, maxFileBytes) // first, so that an edit in between is not saved
	list, err := s.Select(Rule, Filter{Checks: true})
	if err != nil {
		return CheckOutline{}, err
	}
	outline := s.outlineOf(list)
	if unread == nil && session.HideFromGit(s.state) == nil {
		_ = cache.Save(data, func(b *index.Builder) {
			b.Add(&outline)
			b.AddKey(keyCheck, "")
		})
	}
	return outline, nil
}

func (s *Store) outlineOf(checks Listing) CheckOutline {
	if len(checks.Entries) == 0 {
		return CheckOutline{Problems: checks.Problems}
	}
	var all strings.Builder
	compile, scopes := s.compiler(), make([]*scope.Scope, len(checks.Entries))
	for i, e := range checks.Entries {
		scopes[i], _ = compile(e.Globs)
		fmt.Fprintf(&all, "%q%q%q%q", e.ID, e.Ref(), e.Fields().Terms(), e.Globs)
	}
	return CheckOutline{digest(all.String(), derivedIDLength), scope.Outline(scopes), checks.Problems}
}
