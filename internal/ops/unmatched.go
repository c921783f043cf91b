package ops

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"stet/internal/files"
	"stet/internal/plain"
	"stet/internal/safefile"
	"stet/internal/scope"
)

// warnScope warns of each of an entry's stored globs that matches no file.
func (p *Project) warnScope(ctx context.Context, globs []string) {
	if !p.personal { // those are for other repositories too
		p.warnUnmatched(ctx, globs, "it is kept, and applies to any that are made")
	}
}

// warnClaim is warnScope for the globs of a question.
func (p *Project) warnClaim(ctx context.Context, globs []string) {
	p.warnUnmatched(ctx, globs, "it is claimed all the same, so making one is denied until the verdict")
}

func (p *Project) warnUnmatched(ctx context.Context, globs []string, consequence string) {
	var files *files.Listing
	for _, g := range globs {
		if strings.HasPrefix(g, "!") || g == "**" || safefile.Exists(filepath.Join(p.Root(), g)) {
			continue
		}
		if files == nil {
			files = quickList(ctx, p.Root(), p.store.IgnoresCase())
		}
		if files.First(g) != "" || len(p.ignoredMatches(g)) > 0 {
			continue
		}
		warning := plain.ShellWord(g) + " matches no file yet; " + consequence
		if !files.Complete {
			warning = plain.ShellWord(g) + " matches none of the first " + plain.Count(len(files.Paths()), "file") + "; " + consequence
		}
		if near := p.nearMatch(g, files.Paths()); near != "" {
			warning += "; did you mean " + plain.ShellWord(near) + "?"
		}
		p.warnf("%s", warning)
	}
}

// ignoredMatches looks for g's files on disk, since git leaves out ignored ones.
func (p *Project) ignoredMatches(g string) []string {
	dir := fixedDir(g)
	if dir == "." && !safefile.Exists(filepath.Join(p.Root(), g)) {
		return nil
	}
	below, _, _ := files.Below(p.Root(), dir, walkLimit)
	compiled, _ := scope.Compile(p.Root(), []string{g}, p.store.IgnoresCase())
	return slices.DeleteFunc(below, func(file string) bool { return !compiled.Match(file) })
}

// nearMatch returns a glob like g that does match one of files, or "".
func (p *Project) nearMatch(g string, names []string) string {
	sub, inside := p.store.Rel(p.dir)
	if !inside || sub == "." {
		sub = ""
	}
	return files.NewIndex(p.Root(), slices.Clone(names), false).Speller(sub)(g)
}

func firstMatch(root, g string, files []string, fold bool) string {
	compiled, _ := scope.Compile(root, []string{g}, fold) // a bad glob matches nothing
	if i := slices.IndexFunc(files, compiled.Match); i >= 0 {
		return files[i]
	}
	return ""
}

// fixedDir returns the directory that holds everything g can match.
func fixedDir(g string) string {
	if i := strings.IndexAny(g, "*?[{"); i >= 0 {
		g = g[:i]
	}
	return path.Dir(g)
}

// walkLimit is how many names are looked at where git lists none.
const walkLimit = 50_000

// quickList lists the project's files for a command that should not be kept waiting.
func quickList(ctx context.Context, root string, fold bool) *files.Listing {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	return files.List(ctx, root, fold, walkLimit)
}

// listFiles returns the project's files from the root, and whether that is all of them.
func listFiles(ctx context.Context, root string) (files []string, complete bool) {
	listed := quickList(ctx, root, false)
	return listed.Paths(), listed.Complete
}
