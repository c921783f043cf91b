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

	now       func() fileState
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

func (k *Keeper) historyOf(ctx context.Context, p Place, file string) *history {
	h := &history{
		clone: k.clone, at: p, file: file, path: k.gitPath(p, file), parse: k.parse,
		byName: map[string]*version{}, byBlob: map[string]*version{"": {entries: func() entries { return nil }}},
	}
	h.run = func(input string, args ...string) string {
		if h.Common == "" || h.err != nil {
			return ""
		}
		call := git.Call{Dir: cmp.Or(k.Sibling(p.Worktree).Top, k.Top), Input: input, Env: []string{"GIT_LITERAL_PATHSPECS=1"}, OnlyDir: true}
		out, err := call.Run(ctx, args...)
		h.err = err
		if err != nil {
			return ""
		}
		return out
	}
	h.now = sync.OnceValue(func() fileState { return k.stateOf(p, file) })
	h.onDisk = sync.OnceValue(func() string {
		data, _ := safefile.Read(filepath.Join(k.canonDir(p), file), maxFileBytes)
		return digest(data)
	})
	h.indexTime = sync.OnceValue(h.readIndexTime)
	h.branches = sync.OnceValue(func() []*version {
		return h.versionsAt(h.run("", "rev-list", "--no-walk", "--exclude=refs/stash", "--exclude=refs/tags/*", "--exclude=refs/remotes/*", "--all"))
	})
	h.stashes = sync.OnceValue(func() []*version {
		var commits []string
		for line := range strings.Lines(h.run("", "log", "--ignore-missing", "--walk-reflogs", "--no-show-signature", "--format=%H %P", "refs/stash", "--")) {
			if ids := strings.Fields(line); len(ids) > 2 { // the files, HEAD, the index and perhaps untracked files
				commits = append(commits, slices.Delete(ids, 1, 2)...)
			}
		}
		return h.versionsAt(strings.Join(commits, " "))
	})
	h.recent = sync.OnceValue(func() []*version {
		return h.versionsAt(h.run("", "rev-list", "--ignore-missing", "--max-count=10", "HEAD", "--"))
	})
	h.past = sync.OnceValue(func() []*version {
		oldest := slices.MinFunc(k.copies, func(a, b *Copy) int { return a.Written.Compare(b.Written) }).Written
		since := "--max-age=" + strconv.FormatInt(max(0, oldest.Add(-24*time.Hour).Unix()), 10)
		return h.versionsAt(h.run("", "rev-list", since, "--full-history", "--exclude=refs/stash", "--all", "--", h.path))
	})
	return h
}

func (h *history) versionsAt(commits string) []*version {
	var names []string
	for commit := range strings.FieldsSeq(commits) {
		names = append(names, commit+":")
	}
	return h.versions(names)
}

// version returns the file as of "COMMIT:", or ":" for the index.
func (h *history) version(name string) *version {
	if h.byName[name] == nil {
		h.versions([]string{name})
	}
	return h.byName[name]
}

// versions returns the different texts that the file has under names.
func (h *history) versions(names []string) (found []*version) {
	if len(names) == 0 {
		return nil
	}
	answers := strings.Split(h.run(strings.Join(names, h.path+"\n")+h.path+"\n", "cat-file", "--batch-check"), "\n")
	for i, name := range names {
		blob := ""
		if fields := strings.Fields(answers[min(i, len(answers)-1)]); len(fields) == 3 && fields[1] == "blob" {
			blob = fields[0]
		}
		if h.byBlob[blob] == nil {
			data := []byte(h.run("", "cat-file", "blob", blob))
			h.byBlob[blob] = &version{digest(data), sync.OnceValue(func() entries {
				parsed, _ := h.parse(h.file, data)
				return parsed
			})}
		}
		h.byName[name] = h.byBlob[blob]
		if !slices.Contains(found, h.byBlob[blob]) {
			found = append(found, h.byBlob[blob])
		}
	}
	return found
}

func anyHas(versions []*version, w parsedCopy) bool {
	return slices.ContainsFunc(versions, func(v *version) bool { return v.entries().has(w) })
}

func (h *history) staged() entries { return h.version(":").entries() }

func (h *history) onBranch(w parsedCopy) bool { return anyHas(h.branches(), w) }

// inStashOrIndex reports whether a stash or the index has an entry.
func (h *history) inStashOrIndex(w parsedCopy) bool {
	return h.staged().has(w) || anyHas(h.stashes(), w)
}

// inHistory reports whether an entry is in a commit that some branch, tag or remote leads to.
func (h *history) inHistory(w parsedCopy) bool { return anyHas(h.past(), w) }
