package ops

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"stet/internal/plain"
	"stet/internal/scope"
)

// warnScope warns of each of an entry's stored globs that matches no file.
func (p *Project) warnScope(ctx context.Context, globs []string) {
	p.warnUnmatched(ctx, globs, "it is kept, and applies to any that are made")
}

// warnClaim is warnScope for the globs of a question.
func (p *Project) warnClaim(ctx context.Context, globs []string) {
	p.warnUnmatched(ctx, globs, "it is claimed all the same, so making one is denied until the verdict")
}

func (p *Project) warnUnmatched(ctx context.Context, globs []string, consequence string) {
	root, fold := p.Root(), p.store.IgnoresCase()
	var files []string
	var listed, complete bool
	for _, g := range globs {
		if strings.HasPrefix(g, "!") || g == "**" || exists(filepath.Join(root, g)) {
			continue
		}
		if !listed {
			files, complete = listFiles(ctx, root)
			listed = true
		}
		if firstMatch(root, g, files, fold) != "" || len(p.ignoredMatches(g)) > 0 {
			continue
		}
		warning := plain.ShellWord(g) + " matches no file yet; " + consequence
		if !complete {
			warning = plain.ShellWord(g) + " matches none of the first " + plain.Count(len(files), "file") + "; " + consequence
		}
		if near := p.nearMatch(g, files); near != "" {
			warning += "; did you mean " + plain.ShellWord(near) + "?"
		}
		p.warnf("%s", warning)
	}
}

// ignoredMatches looks for g's files on disk, since git leaves out ignored ones.
func (p *Project) ignoredMatches(g string) []string {
	dir := fixedDir(g)
	if dir == "." && !exists(filepath.Join(p.Root(), g)) {
		return nil
	}
	below, _ := walkFiles(p.Root(), dir)
	compiled, _ := scope.Compile(p.Root(), []string{g}, p.store.IgnoresCase())
	return slices.DeleteFunc(below, func(file string) bool { return !compiled.Match(file) })
}

// nearMatch returns a glob like g that does match a file, or "".
func (p *Project) nearMatch(g string, files []string) string {
	root := p.Root()
	var candidates []string
	if sub, ok := p.store.Rel(p.dir); ok && sub != "." {
		candidates = append(candidates, sub+"/"+g)
	}
	if file := firstMatch(root, g, files, true); file != "" {
		candidates = append(candidates, recase(g, file))
	}
	if dir, name := path.Split(g); dir != "" && strings.Contains(name, "*") {
		candidates = append(candidates, dir+"**/"+name)
	}
	if !strings.ContainsAny(g, "*?{") { // a path that lacks its first directories
		for _, file := range files {
			if i := strings.Index(file+"/", "/"+strings.TrimSuffix(g, "/")+"/"); i >= 0 {
				candidates = append(candidates, file[:i+1]+g)
				break
			}
		}
	}
	for _, candidate := range append(candidates, "**/"+g) {
		if firstMatch(root, candidate, files, false) != "" {
			return candidate
		}
	}
	return ""
}

// recase spells each fixed part of g as it is in file, which g matches if case is ignored.
func recase(g, file string) string {
	var b strings.Builder
	for i, part := range strings.Split(g, "*") {
		if i > 0 {
			b.WriteByte('*')
		}
		for at := 0; at+len(part) <= len(file); at++ {
			if spelling := file[at : at+len(part)]; strings.EqualFold(spelling, part) {
				part, file = spelling, file[at+len(part):]
				break
			}
		}
		b.WriteString(part)
	}
	return b.String()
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

// listFiles returns the project's files from the root, and whether that is all of them.
func listFiles(ctx context.Context, root string) (files []string, complete bool) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	git := exec.CommandContext(ctx, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	git.Dir = root
	if out, err := git.Output(); err == nil && len(out) > 0 {
		return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"), true
	}
	return walkFiles(root, ".")
}

// walkFiles is listFiles for one directory, without git, and bounded.
func walkFiles(root, dir string) (files []string, complete bool) {
	budget := 50_000
	_ = fs.WalkDir(os.DirFS(root), dir, func(name string, d fs.DirEntry, err error) error {
		switch budget--; {
		case budget < 0:
			return fs.SkipAll
		case err != nil: // what cannot be read is left out
		case !d.IsDir():
			files = append(files, name)
		case name != dir && (d.Name() == ".git" || d.Name() == "node_modules"):
			return fs.SkipDir
		}
		return nil
	})
	return files, budget >= 0
}
