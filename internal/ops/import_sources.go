package ops

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"stet/internal/files"
	"stet/internal/git"
	"stet/internal/importer"
	"stet/internal/safefile"
	"stet/internal/scope"
)

// importWalkLimit is how many names an import looks at where there is no git.
const importWalkLimit = 500_000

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
		if err != nil || !filepath.IsLocal(rel) && !importer.IsOtherCanon(filepath.ToSlash(rel)) {
			return nil, nil, refusef("%s is outside the project at %s; copy it in first", arg, root)
		}
		rel = filepath.ToSlash(rel)
		if !info.IsDir() {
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
	for _, place := range importer.RootPlaces {
		if !slices.Contains(files, place) {
			onDisk = append(onDisk, place)
		}
	}
	hookify, _ := fs.Glob(os.DirFS(root), ".claude/hookify.*.md") // the pattern is well formed
	names, left := importer.Find(root, append(onDisk, hookify...))
	for _, name := range names {
		left = append(left, importer.Skip{Source: name, Why: "git ignores it, and the canon is shared"})
	}
	return slices.DeleteFunc(left, func(s importer.Skip) bool {
		return slices.Contains(found, s.Source) || slices.Contains(files, s.Source)
	})
}
