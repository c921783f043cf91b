package learn

import (
	"path/filepath"
	"slices"

	"stet/canon"
	"stet/internal/git"
	"stet/internal/learn/history"
	"stet/internal/learn/mirror"
	"stet/internal/learn/sift"
	"stet/internal/ops"
	"stet/internal/session"
)

// A Wish is one that the person has repeated.
type Wish = mirror.Wish

// A wish is a [Wish] as it is stored.
type wish struct {
	Wish
	Key string // stays while its first wording does
}

func repeatedWishes(turns []history.Turn, found []sift.Wish) (wishes []wish) {
	for _, w := range mirror.Repeated(turns, found) {
		wishes = append(wishes, wish{w, "wish " + session.Digest(w.Wordings[0])})
	}
	return wishes
}

func (w wish) isCategory(c *category) bool {
	return slices.ContainsFunc(w.Wordings, func(said string) bool {
		return slices.ContainsFunc(c.Quotes, func(quote string) bool { return quotes(quote, said) })
	})
}

// MarkCovered sets the Rule of each wish that a rule of the project, or of the person, covers.
func MarkCovered(p *ops.Project, wishes []Wish) {
	past, _ := (&run{Options: Options{Project: p}}).precedents() // what cannot be read covers nothing
	for i, w := range wishes {
		wishes[i].Rule = past.ruleFor(w)
	}
}

// ruleFor returns the number of a rule that has a wish's words, or was made from a proposal that quoted it.
func (past precedents) ruleFor(w Wish) string {
	for _, rule := range past.rules {
		made := slices.IndexFunc(past.settled, func(it *canon.Item) bool { return it.RuleID == rule.ID })
		if slices.ContainsFunc(w.Wordings, func(said string) bool {
			return alike(rule.Text, said) || made >= 0 && slices.ContainsFunc(past.settled[made].Proposal.Evidence, func(e canon.Evidence) bool { return quotes(e.Quote, said) })
		}) {
			return rule.Ref()
		}
	}
	return ""
}

// coverWishes returns the repeated wishes with this project's rules for them. The profile is for every project, so the ledger remembers each one's.
func (r *run) coverWishes(book *ledger, past precedents) []Wish {
	wishes, covered := []Wish{}, []string{}
	for _, w := range r.state.Wishes {
		if w.Rule = past.ruleFor(w.Wish); w.Rule != "" {
			covered = append(covered, w.Key)
		}
		wishes = append(wishes, w.Wish)
	}
	if book.Covered == nil {
		book.Covered = map[string][]string{}
	}
	book.Covered[r.Project.Root()] = covered
	return wishes
}

func (b *ledger) covers(key string) bool {
	for _, keys := range b.Covered {
		if slices.Contains(keys, key) {
			return true
		}
	}
	return false
}

// countProjects counts the projects in which some turns were typed. A clone's worktrees are one, and so are a folder and those below it.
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
