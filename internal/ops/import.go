package ops

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"stet/canon"
	"stet/internal/english"
	"stet/internal/files"
	"stet/internal/git"
	"stet/internal/importer"
	"stet/internal/plain"
	"stet/internal/rulebook"
	"stet/internal/safefile"
	"stet/internal/scope"
)

// importWalkLimit is how many names an import looks at where there is no git.
const importWalkLimit = 500_000

// An Imported is what an import added, or would add, and what it left.
type Imported struct {
	Rules   []importer.Rule `json:"rules"`
	Skipped []importer.Skip `json:"skipped"`
	// HeldBack is the most rules that the budget leaves out of one delivery.
	HeldBack int `json:"mostHeldBack"`
	// HeldBackAt is a file for which that happens, or "" for the unscoped rules.
	HeldBackAt string `json:"-"`
}

// Import adds the rules in other tools' files: those named, or else all that
// the project has. It does not sync, since the surfaces are its sources.
func (p *Project) Import(ctx context.Context, named []string, dryRun bool) (*Imported, error) {
	root := p.Root()
	files := files.List(ctx, root, p.store != nil && p.store.IgnoresCase(), importWalkLimit)
	names, leftOut, err := p.importSources(named, sharedFiles(root, files))
	if err != nil {
		return nil, err
	}
	if !files.Complete && len(named) == 0 {
		p.warnf("looked at only the first %s; name any other rule file: stet import FILE", plain.Count(len(files.Paths()), "file"))
	}
	found, skipped := importer.Read(root, names)

	var result *Imported
	var old, added []canon.Entry
	plan := func() error {
		removed := map[string]bool{}
		if p.store != nil {
			list, err := rulebook.Committed(p.store).All()
			if err != nil {
				return err
			}
			old, removed = list.Entries, p.store.WasRemoved(canon.Rule)
		}
		result = &Imported{Rules: []importer.Rule{}, Skipped: orEmpty(slices.Concat(leftOut, skipped))}
		added = p.planImport(result, found, old, removed)
		return nil
	}
	if err := plan(); err != nil {
		return nil, err
	}
	if !dryRun && len(added) > 0 {
		store, err := p.Ensure(ctx)
		if err != nil {
			return nil, err
		}
		err = store.Update(ctx, func(tx *canon.Tx) (err error) {
			if err = plan(); err == nil && len(added) > 0 { // again, now that nobody else can write
				added, err = tx.AddAll(canon.Rule, added)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(result.Skipped, func(a, b importer.Skip) int {
		if a.Source != b.Source {
			return strings.Compare(a.Source, b.Source)
		}
		return a.Line - b.Line
	})
	if len(added) > 0 {
		result.HeldBack, result.HeldBackAt = p.surveyImport(old, added, files)
	}
	return result, nil
}

// sharedFiles returns the files that git does not ignore, even where a walk stood in for its listing.
func sharedFiles(root string, files *files.Listing) []string {
	if files.NoGit == nil || git.Top(root) == "" {
		return files.Paths()
	}
	ignored := git.Ignored(root, files.Paths(), time.Now().Add(10*time.Second))
	return slices.DeleteFunc(slices.Clone(files.Paths()), func(name string) bool { return ignored[name] })
}

// importSources returns the files to read, from the root. A named directory stands for the rule files in it.
func (p *Project) importSources(named, files []string) (names []string, leftOut []importer.Skip, err error) {
	root := p.Root()
	if len(named) == 0 {
		names, leftOut = importer.Find(root, files)
		return names, append(leftOut, ignoredSources(root, files, names)...), nil
	}
	for _, arg := range named {
		full := arg
		if !filepath.IsAbs(arg) {
			full = filepath.Join(p.dir, arg)
		}
		info, err := os.Stat(full)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil, refusef("there is no file %s", arg)
		} else if err != nil {
			return nil, nil, err
		}
		rel, err := filepath.Rel(root, full)
		if err != nil || !filepath.IsLocal(rel) {
			rel, err = filepath.Rel(safefile.Resolve(root), safefile.Resolve(full))
		}
		if err != nil || !filepath.IsLocal(rel) {
			return nil, nil, refusef("%s is outside the project at %s; copy it in first", arg, root)
		}
		if rel = filepath.ToSlash(rel); !info.IsDir() {
			names = append(names, rel)
			continue
		}
		below, left := importer.Find(root, slices.DeleteFunc(slices.Clone(files), func(f string) bool { return rel != "." && !scope.Under(f, rel) }))
		names, leftOut = append(names, below...), append(leftOut, left...)
	}
	return names, leftOut, nil
}

// ignoredSources names the rule files at the root that git ignores, which a person would expect to see.
func ignoredSources(root string, files, found []string) (skipped []importer.Skip) {
	var onDisk []string
	for _, place := range []string{"AGENTS.md", "CLAUDE.md", "CLAUDE.local.md", ".cursorrules", ".windsurfrules", ".claude/CLAUDE.md", ".claude/rules",
		".cursor/rules", ".windsurf/rules", ".github/copilot-instructions.md", ".github/instructions"} {
		if !slices.Contains(files, place) {
			onDisk = append(onDisk, place)
		}
	}
	names, left := importer.Find(root, onDisk)
	for _, name := range names {
		left = append(left, importer.Skip{Source: name, Why: "git ignores it, and the canon is shared"})
	}
	return slices.DeleteFunc(left, func(s importer.Skip) bool {
		return slices.Contains(found, s.Source) || slices.Contains(files, s.Source)
	})
}

// planImport returns the entries to add, and records each rule's fate in result.
func (p *Project) planImport(result *Imported, found []importer.Rule, old []canon.Entry, removed map[string]bool) (added []canon.Entry) {
	// An id comes from the words, so that a rule is known again after it was reworded or removed here.
	idOf := func(text string, globs []string) string {
		return canon.IDFor(english.Gist(text) + "\n" + strings.Join(slices.Sorted(slices.Values(globs)), ","))
	}
	known, rules, unscoped, adding := map[string]bool{}, rulebook.Index{}, rulebook.Index{}, rulebook.Index{}
	for _, e := range old {
		known[e.ID] = true
		rules.Add(e)
	}
	isRule := func(text string, globs []string) bool {
		_, has := rules.Twin(text, globs)
		return has || known[idOf(text, globs)]
	}
	for _, r := range found {
		if len(r.Globs) == 0 {
			unscoped.Add(canon.Entry{Text: r.Text, Source: r.Source})
		}
	}
	planned := map[string]int{}
	for _, r := range found {
		id := idOf(r.Text, r.Globs)
		if twin, ok := adding.Twin(r.Text, r.Globs); ok {
			id = twin.ID
		}
		everywhere, isEverywhere := unscoped.Twin(r.Text, nil)
		e, err := p.check(canon.Rule, canon.Entry{Text: r.Text, Body: r.Body, Globs: r.Globs, From: "an import", Source: r.Source})
		why := ""
		switch i, repeated := planned[id]; {
		case isRule(r.Text, r.Globs) || isRule(r.Text, nil):
			why = "already a rule"
		case removed[id]:
			why = "you removed it after an earlier import"
		case err != nil:
			why = err.Error()
		case repeated:
			why = "repeats a rule in " + added[i].Source
			if first := &added[i]; first.Source == r.Source && first.Body != "" && len(first.Body) < 400 && !strings.Contains(first.Body, e.Body) {
				first.Body += "\n" + e.Body // it holds under both headings
				result.Rules[i].Body = first.Body
			}
		case len(r.Globs) > 0 && isEverywhere:
			why = "repeats a rule in " + everywhere.Source
		}
		if why != "" {
			result.Skipped = append(result.Skipped, r.Skipped(why))
			continue
		}
		e.ID, planned[id] = id, len(added)
		adding.Add(canon.Entry{ID: id, Text: r.Text, Globs: r.Globs})
		added, result.Rules = append(added, e), append(result.Rules, r)
	}
	return added
}

// surveyImport warns of each new scope that matches no file, and finds the
// fullest delivery among the unscoped rules and one file of each new scope.
func (p *Project) surveyImport(old, added []canon.Entry, files *files.Listing) (heldBack int, at string) {
	seen := map[string]bool{"": true}
	for _, e := range added {
		if key := strings.Join(e.Globs, ","); !seen[key] {
			if seen[key] = true; files.First(e.Globs...) == "" {
				p.warnf("%s: %s matches no file yet", e.Source, plain.ShellWord(key))
			}
		}
	}
	for _, over := range p.Overflows(slices.Concat(old, added), added, files) {
		if over.HeldBack > heldBack {
			heldBack, at = over.HeldBack, over.File
		}
	}
	return heldBack, at
}
