package ops

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/files"
	"stet/internal/git"
	"stet/internal/pack"
	"stet/internal/rulebook"
)

// A BranchReview is what a reviewer of a branch needs of the canon. Its JSON is that of "stet why --base REF --json".
type BranchReview struct {
	Base    string        `json:"base"`
	Files   []string      `json:"files"` // that the branch changes, outside .stet
	Rules   []BranchRule  `json:"rules"`
	Changes []CanonChange `json:"changes"`
	// Other is the changed files of .stet that hold no entries, such as those that turn a pack's rule off.
	Other []string `json:"other"`
}

// A BranchEntry is a rule or a note on one side of a branch.
type BranchEntry struct {
	ID    string   `json:"id"`
	N     int      `json:"n"`
	Ref   string   `json:"ref"`
	Text  string   `json:"text"`
	Body  string   `json:"body,omitempty"`
	Globs []string `json:"globs"`
	canon.Fields
}

// A BranchRule is a rule with the changed files that it governs.
type BranchRule struct {
	BranchEntry
	Files []string `json:"files"`
}

// A CanonChange is an entry that the branch adds (only After), removes (only Before) or changes.
type CanonChange struct {
	Kind   canon.Kind   `json:"kind"`
	Before *BranchEntry `json:"before"`
	After  *BranchEntry `json:"after"`
}

func branchEntry(e *canon.Entry) *BranchEntry {
	if e == nil {
		return nil
	}
	body := e.Detail()
	if e.Passage != "" {
		body = e.Body
	}
	return &BranchEntry{e.ID, e.N, e.Ref(), e.Text, body, orEmpty(e.Globs), e.Fields()}
}

// WhyBranch explains what the working tree has changed since it left base. It leaves out personal rules, which a reviewer does not share.
func (p *Project) WhyBranch(ctx context.Context, base string) (BranchReview, error) {
	review := BranchReview{Base: base, Files: []string{}, Rules: []BranchRule{}, Changes: []CanonChange{}, Other: []string{}}
	store := p.store
	if store == nil || p.Visiting() { // the branch may have deleted the project
		store = canon.Unstarted(p.Root())
	}
	checkout, err := git.Open(store.Root())
	if err != nil {
		return review, refusef("%v, so there is no branch to explain", err)
	}
	changed, err := checkout.NamesSince(ctx, base)
	if err != nil {
		return review, err
	}
	var canonFiles []string
	for _, name := range slices.Compact(changed) {
		switch inside, own := strings.CutPrefix(name, ".stet/"); {
		case !own:
			review.Files = append(review.Files, name)
		case slices.Contains([]string{"RULES.md", "NOTES.md"}, filepath.Base(inside)):
			canonFiles = append(canonFiles, name)
		case !strings.HasPrefix(inside, ".git"):
			review.Other = append(review.Other, name)
		}
	}
	if _, err := p.Store(); err != nil && len(canonFiles) == 0 {
		return review, err
	}

	rules, err := rulebook.Committed(store).All()
	if err != nil {
		return review, err
	}
	p.warnProblems(rules.Problems)
	index := files.NewIndex(store.Root(), slices.Clone(review.Files), store.IgnoresCase())
	for _, e := range rules.Entries {
		governed := review.Files
		if len(e.Globs) > 0 {
			governed = slices.Sorted(index.Matches(e.Globs...))
		}
		onlyForCommands := len(e.Globs) == 0 && (e.Waits() || len(e.ForbidCommand) > 0 && !e.Enforced())
		if len(governed) > 0 && !onlyForCommands {
			review.Rules = append(review.Rules, BranchRule{*branchEntry(&e), governed})
		}
	}

	atBase, err := checkout.AtBase(ctx, base, canonFiles...)
	if err != nil {
		return review, err
	}
	slices.Reverse(canonFiles) // rules before notes
	for _, name := range canonFiles {
		changes, err := canonChanges(store, name, atBase[name])
		if err != nil {
			return review, err
		}
		review.Changes = append(review.Changes, changes...)
	}
	return review, nil
}

// canonChanges compares a file of entries, named from the root, with an earlier text of it.
func canonChanges(store *canon.Store, name, earlier string) (changes []CanonChange, err error) {
	kind, origin := canon.Rule, canon.FromProject
	if filepath.Base(name) == "NOTES.md" {
		kind = canon.Note
	}
	if folder := filepath.Base(filepath.Dir(name)); folder != ".stet" {
		origin = folder
	}
	now, err := readIfThere(filepath.Join(store.Root(), name))
	if err != nil {
		return nil, err
	}
	before, err := pack.ParseKind(store, kind, origin, earlier)
	if err != nil {
		return nil, err
	}
	after, err := pack.ParseKind(store, kind, origin, string(now))
	for _, d := range pack.Compare(before.Entries, after.Entries) {
		changes = append(changes, CanonChange{kind, branchEntry(d.Old), branchEntry(d.New)})
	}
	return changes, err
}
