package copies

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"stet/internal/git"
	"stet/internal/safefile"
)

// A history is what git has of one canon file. Each question is asked once, when first needed.
type history struct {
	clone
	at         Place
	file, path string
	parse      Parser
	run        func(input string, args ...string) string
	err        error // the first that git gave

	now       func() sighting
	onDisk    func() string // a digest
	indexTime func() int64
	branches  func() []*version // at the tips of local branches, and each worktree's HEAD
	stashes   func() []*version
	recent    func() []*version // in the last few commits
	past      func() []*version

	byName map[string]*version
	byBlob map[string]*version
}

// A version is a text that the file has in git. It has no digest where the file is absent.
type version struct {
	digest  string
	entries func() entries
}

func (k *Keeper) gitFor(ctx context.Context, p Place, file string) *history {
	g := &history{
		clone: k.clone, at: p, file: file, path: k.gitPath(p, file), parse: k.parse,
		byName: map[string]*version{}, byBlob: map[string]*version{"": {entries: func() entries { return nil }}},
	}
	g.run = func(input string, args ...string) string {
		if g.Common == "" || g.err != nil {
			return ""
		}
		call := git.Call{Dir: cmp.Or(k.Sibling(p.Worktree).Top, k.Top), Input: input, Env: []string{"GIT_LITERAL_PATHSPECS=1"}, OnlyDir: true}
		out, err := call.Run(ctx, args...)
		if g.err = err; err != nil {
			return ""
		}
		return out
	}
	g.now = sync.OnceValue(func() sighting { return k.sight(p, file) })
	g.onDisk = sync.OnceValue(func() string {
		data, _ := safefile.Read(filepath.Join(k.canonDir(p), file), maxFileBytes)
		return digest(data)
	})
	g.indexTime = sync.OnceValue(g.readIndexTime)
	g.branches = sync.OnceValue(func() []*version {
		return g.versionsAt(g.run("", "rev-list", "--no-walk", "--exclude=refs/stash", "--exclude=refs/tags/*", "--exclude=refs/remotes/*", "--all"))
	})
	g.stashes = sync.OnceValue(func() []*version {
		var commits []string
		for line := range strings.Lines(g.run("", "log", "--ignore-missing", "--walk-reflogs", "--no-show-signature", "--format=%H %P", "refs/stash", "--")) {
			if ids := strings.Fields(line); len(ids) > 2 { // the files, HEAD, the index and perhaps untracked files
				commits = append(commits, slices.Delete(ids, 1, 2)...)
			}
		}
		return g.versionsAt(strings.Join(commits, " "))
	})
	g.recent = sync.OnceValue(func() []*version {
		return g.versionsAt(g.run("", "rev-list", "--ignore-missing", "--max-count=10", "HEAD", "--"))
	})
	g.past = sync.OnceValue(func() []*version {
		oldest := slices.MinFunc(k.copies, func(a, b *Copy) int { return a.Written.Compare(b.Written) }).Written
		since := "--max-age=" + strconv.FormatInt(max(0, oldest.Add(-24*time.Hour).Unix()), 10)
		return g.versionsAt(g.run("", "rev-list", since, "--full-history", "--exclude=refs/stash", "--all", "--", g.path))
	})
	return g
}

func (g *history) versionsAt(commits string) []*version {
	var names []string
	for commit := range strings.FieldsSeq(commits) {
		names = append(names, commit+":")
	}
	return g.versions(names)
}

// version returns the file as of "COMMIT:", or ":" for the index.
func (g *history) version(name string) *version {
	if g.byName[name] == nil {
		g.versions([]string{name})
	}
	return g.byName[name]
}

// versions returns the different texts that the file has under names.
func (g *history) versions(names []string) (found []*version) {
	if len(names) == 0 {
		return nil
	}
	answers := strings.Split(g.run(strings.Join(names, g.path+"\n")+g.path+"\n", "cat-file", "--batch-check"), "\n")
	for i, name := range names {
		blob := ""
		if fields := strings.Fields(answers[min(i, len(answers)-1)]); len(fields) == 3 && fields[1] == "blob" {
			blob = fields[0]
		}
		if g.byBlob[blob] == nil {
			data := []byte(g.run("", "cat-file", "blob", blob))
			g.byBlob[blob] = &version{digest(data), sync.OnceValue(func() entries {
				parsed, _ := g.parse(g.file, data)
				return parsed
			})}
		}
		if g.byName[name] = g.byBlob[blob]; !slices.Contains(found, g.byBlob[blob]) {
			found = append(found, g.byBlob[blob])
		}
	}
	return found
}

func anyHas(versions []*version, w wanted) bool {
	return slices.ContainsFunc(versions, func(v *version) bool { return v.entries().has(w) })
}

func (g *history) staged() entries { return g.version(":").entries() }

func (g *history) onBranch(w wanted) bool { return anyHas(g.branches(), w) }

// setAside reports whether a stash or the index has an entry.
func (g *history) setAside(w wanted) bool { return g.staged().has(w) || anyHas(g.stashes(), w) }

// inPast reports whether an entry is in a commit that some branch, tag or remote leads to.
func (g *history) inPast(w wanted) bool { return anyHas(g.past(), w) }
