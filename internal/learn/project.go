package learn

import (
	"path/filepath"
	"slices"

	"stet/internal/git"
	"stet/internal/learn/history"
	"stet/internal/safefile"
	"stet/internal/scope"
)

// inProject returns the turns that were typed in this project or one of its worktrees.
func (r *run) inProject() ([]history.Turn, error) {
	turns, err := r.turns()
	isHere, _ := r.typedHere(turns)
	var here []history.Turn
	for i, t := range turns {
		if isHere[i] {
			here = append(here, t)
		}
	}
	return here, err
}

// typedHere reports which turns were typed in this project. If a history given with --from has none,
// it was recorded elsewhere, and all of its turns count.
func (r *run) typedHere(turns []history.Turn) (isHere []bool, elsewhere bool) {
	roots := []string{r.Project.Root(), safefile.Resolve(r.Project.Root())}
	if store, err := r.Project.Store(); err == nil {
		roots = append(roots, filepath.Dir(store.StateDir()))
	}
	for _, t := range turns {
		isHere = append(isHere, t.Dir != "" && slices.ContainsFunc(roots, func(root string) bool { return isBelow(t.Dir, root) }))
	}
	if r.From != "" && !slices.Contains(isHere, true) {
		return slices.Repeat([]bool{true}, len(turns)), true
	}
	return isHere, false
}

func isBelow(dir, root string) bool {
	return scope.Under(filepath.ToSlash(dir), filepath.ToSlash(root))
}

// countProjects counts the projects in which some turns were typed. A clone's worktrees count as one
// project, and so do a folder and those below it.
func countProjects(turns []history.Turn, some []int) int {
	var places []string
	for _, i := range some {
		if place := turns[i].Dir; place != "" {
			if checkout, ok := git.Around(place); ok {
				place = filepath.Dir(checkout.Common)
			}
			places = append(places, place)
		}
	}
	slices.Sort(places)
	var roots []string
	for _, place := range places {
		if !slices.ContainsFunc(roots, func(root string) bool { return isBelow(place, root) }) {
			roots = append(roots, place)
		}
	}
	return len(roots)
}
