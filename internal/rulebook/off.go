package rulebook

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/git"
	"stet/internal/plain"
	"stet/internal/profile"
	"stet/internal/safefile"
)

// A rule is turned off by a file, ORIGIN.ID.txt, which holds the reason. With a
// file each, two branches cannot conflict over different rules.
const offSuffix = ".txt"

// OffDir returns the committed folder that says which rules of packs are off.
func OffDir(project *canon.Store) string { return filepath.Join(project.Dir(), "off") }

// PersonalOffDir returns the folder that says which personal rules are off, in
// any project. It is outside them all, so no clone can fill it. With no home it is "".
func PersonalOffDir() string {
	dir, err := profile.Dir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "off")
}

// offDirOf returns where a source's rules are turned off. A clone's worktrees share the person's choice.
func offDirOf(project *canon.Store, origin string) string {
	if origin != canon.FromUser {
		return OffDir(project)
	}
	place := safefile.Resolve(project.Root())
	if c, ok := git.Around(place); ok {
		place = safefile.Resolve(c.Common) + strings.TrimPrefix(place, c.Top)
	}
	return filepath.Join(PersonalOffDir(), canon.IDFor(place))
}

// OffFile returns the file whose presence turns a pack's or a personal rule off in a project.
func OffFile(project *canon.Store, rule canon.Entry) string {
	return filepath.Join(offDirOf(project, rule.Origin), rule.Origin+"."+rule.ID+offSuffix)
}

// offIDs returns the ids of a source's rules that are off, sorted. A Book reads each folder once.
func (b *Book) offIDs(origin string) (ids []string) {
	if origin == canon.FromProject {
		return nil
	}
	personal := origin == canon.FromUser
	files, known := b.off[personal]
	if !known {
		if !personal || safefile.IsDir(PersonalOffDir()) {
			dir := offDirOf(b.project, origin)
			files, _ = os.ReadDir(dir)
			if len(files) > 0 && safefile.IsLink(dir) {
				files = nil
			}
		}
		b.off[personal] = files
	}
	for _, file := range files {
		name, isOff := strings.CutSuffix(file.Name(), offSuffix)
		if id, ok := strings.CutPrefix(name, origin+"."); ok && isOff {
			ids = append(ids, id)
		}
	}
	return ids
}

// An OffRule is a rule that does not hold in this project.
type OffRule struct {
	canon.Entry // only the origin and the id, if the source no longer has it
	Because     string
}

// Off returns the rules that are turned off, which every other method leaves out.
func (b *Book) Off() (off []OffRule) {
	for _, s := range b.sources {
		ids := b.offIDs(s.origin)
		if len(ids) == 0 {
			continue
		}
		list, _ := s.store.Entries(canon.Rule) // All reports a failure
		for _, id := range ids {
			rule := canon.Entry{ID: id}
			if i := slices.IndexFunc(list.Entries, func(e canon.Entry) bool { return e.ID == id }); i >= 0 {
				rule = list.Entries[i]
			}
			rule.Origin = s.origin
			reason, _ := safefile.ReadOwn(OffFile(b.project, rule), 1<<16)
			because, _, _ := plain.Decode(reason)
			off = append(off, OffRule{rule, plain.Line(because)})
		}
	}
	slices.SortStableFunc(off, func(x, y OffRule) int { return strings.Compare(x.Origin, y.Origin) })
	return off
}
