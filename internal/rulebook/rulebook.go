// Package rulebook answers three questions for the hook, the commands and the
// MCP server alike: which rules apply, which of them a delivery has room for,
// and whether two rules are the same.
//
// Start with [Open], then [Book.Select] and [Fit]. [Shown] tells which rules a
// text holds. The hook links this package, and nothing here changes a rule.
package rulebook

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"

	"stet/canon"
	"stet/internal/profile"
	"stet/internal/said"
)

// A Book is the rules that hold in one project, from each of its sources. It serves one goroutine.
type Book struct {
	project *canon.Store
	sources []source               // in order of precedence
	files   map[string]said.Text   // see States
	off     map[bool][]os.DirEntry // see offIDs
}

// Open returns the rules that hold for this person in a project: its own, its packs' and their personal ones.
func Open(project *canon.Store) *Book {
	b := Committed(project)
	if HasPersonal() {
		b.sources = append(b.sources, source{canon.FromUser, project.Source(canon.FromUser, profile.ConfigDir(), project.StateDir())})
	}
	return b
}

// Committed is [Open] without the personal rules, for whatever the team sees: generated blocks, and checks in CI.
func Committed(project *canon.Store) *Book {
	return &Book{project: project, sources: append([]source{{canon.FromProject, project}}, packsOf(project)...), files: map[string]said.Text{}, off: map[bool][]os.DirEntry{}}
}

// WithoutProject returns a book of only the packs' rules and the personal ones.
func (b *Book) WithoutProject() *Book {
	rest := *b
	rest.sources = b.sources[1:]
	return &rest
}

// All returns every rule, by source and then by number.
func (b *Book) All() (canon.Listing, error) {
	return b.gather(func(s *canon.Store) (canon.Listing, error) { return s.Entries(canon.Rule) })
}

// Select returns the rules that f picks, in the order in which [Fit] spends a
// budget: by source, then the most specific scope first, then the newest.
// A rule that several sources give comes once.
func (b *Book) Select(f canon.Filter) (canon.Listing, error) {
	list, err := b.gather(func(s *canon.Store) (canon.Listing, error) {
		f := f
		if s != b.project {
			f.Source = ""
		}
		return s.Select(canon.Rule, f)
	})
	list.Entries = withoutRepeats(list.Entries, f.Refs)
	return list, err
}

// CheckOutline sums up the checks of every source.
func (b *Book) CheckOutline() (all canon.CheckOutline, err error) {
	for _, s := range b.sources {
		one, failure := s.store.CheckOutline()
		if one.Digest != "" {
			all.Digest += one.Digest + strings.Join(b.offIDs(s.origin), " ")
		}
		all.Places = append(all.Places, one.Places...)
		all.Problems = append(all.Problems, one.Problems...)
		err = errors.Join(err, failure)
	}
	return all, err
}

// gather reads every source, even if one of them fails, and leaves out the rules that are off.
func (b *Book) gather(read func(*canon.Store) (canon.Listing, error)) (all canon.Listing, err error) {
	for _, s := range b.sources {
		list, failure := read(s.store)
		for i := range list.Entries {
			list.Entries[i].Origin = s.origin
			if s.store != b.project { // it names a file of another repository
				list.Entries[i].Source = ""
			}
		}
		if off := b.offIDs(s.origin); len(off) > 0 {
			list.Entries = slices.DeleteFunc(list.Entries, func(e canon.Entry) bool { return slices.Contains(off, e.ID) })
			list.Problems = slices.DeleteFunc(list.Problems, func(p canon.Problem) bool { return slices.Contains(off, p.ID) })
		}
		if all.Entries == nil {
			all.Entries = list.Entries
		} else {
			all.Entries = append(all.Entries, list.Entries...)
		}
		all.Problems = append(all.Problems, list.Problems...)
		err = errors.Join(err, failure)
	}
	return all, err
}

// Stamp changes whenever a source does, or a rule is turned off or on. Take it before reading the rules.
func (b *Book) Stamp() string {
	var stamp strings.Builder
	for _, s := range b.sources {
		stamp.WriteString(s.store.Dir() + strings.Join(b.offIDs(s.origin), " "))
		if info, err := os.Stat(s.store.File(canon.Rule)); err == nil {
			stamp.WriteString(" " + strconv.FormatInt(info.Size(), 10) + " " + strconv.FormatInt(info.ModTime().UnixNano(), 10))
		}
	}
	return stamp.String()
}
