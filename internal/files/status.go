package files

import (
	"errors"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"stet/internal/git"
	"stet/internal/safefile"
	"stet/internal/scope"
)

// unknownBlob is the head of a tracked file that git was told not to look at.
const unknownBlob = "?"

// A checkout is the git checkout around an area.
type checkout struct {
	*git.Dir
	pathspecs []string
}

func (a *Area) checkout() (checkout, error) {
	dir, err := git.Open(a.root)
	if err != nil {
		return checkout{}, err
	}
	c := checkout{Dir: dir}
	bases, magic := a.bases(), ":(literal)"
	if len(bases) > git.MaxPathspecs {
		bases = []string{""}
	}
	if a.fold {
		magic = ":(literal,icase)"
	}
	for _, base := range bases {
		if c.Prefix+base != "" {
			c.pathspecs = append(c.pathspecs, magic+c.Prefix+base)
		}
	}
	return c, nil
}

func (c checkout) ask(deadline time.Time, args ...string) (string, error) {
	return git.Call{Dir: c.Top}.Until(deadline, slices.Concat(args, []string{"--"}, c.pathspecs)...)
}

// A gitStatus is what git says of a checkout, by names from its top.
type gitStatus struct {
	commit  string
	files   map[string]File
	nested  []string // other repositories, which git does not look into
	ignored []string
}

// askGit lists the area's files that differ from HEAD, and walks the places that git does not see.
func (a *Area) askGit(deadline time.Time) (Snapshot, error) {
	c, err := a.checkout()
	if err != nil {
		return Snapshot{}, err
	}
	found, err := c.list(deadline, len(a.exact) > 0)
	if err != nil {
		return Snapshot{}, err
	}
	s := a.walk(a.unseenBy(c, found), math.MaxInt, deadline)
	s.commit = found.commit
	s.Files = slices.DeleteFunc(s.Files, func(f File) bool { return found.files[c.Prefix+f.Name].Name != "" })
	for _, f := range found.files {
		if name, ok := strings.CutPrefix(f.Name, c.Prefix); ok && a.reaches(name) {
			f.Name = name
			s.Files = append(s.Files, f)
		}
	}
	slices.SortFunc(s.Files, byName)
	return s, nil
}

func byName(a, b File) int { return strings.Compare(a.Name, b.Name) }

// unseenBy returns the area's places in other repositories or beyond a symlink,
// and the ignored ones that an exact scope names.
func (a *Area) unseenBy(c checkout, found gitStatus) (places []string) {
	bases := a.bases()
	for _, dir := range found.nested {
		name, ok := strings.CutPrefix(dir, c.Prefix)
		if ok && isWithin(a.key(name), bases) && !slices.ContainsFunc(strings.Split(name, "/"), isSkipped) && !git.IsWorktree(filepath.Join(c.Top, dir)) {
			places = append(places, name)
		}
	}
	links := safefile.Resolver{}
	for _, base := range bases {
		if place := filepath.Join(c.Top, c.Prefix, base); links.Resolve(place) != place || git.Top(place) != c.Top {
			places = append(places, base)
		}
	}
	for _, s := range a.exact {
		for _, base := range s.Bases() {
			if slices.ContainsFunc(found.ignored, func(dir string) bool { return scope.Under(a.key(c.Prefix)+base, a.key(dir)) }) {
				places = append(places, base)
			}
		}
	}
	return places
}

func (c checkout) list(deadline time.Time, withIgnored bool) (gitStatus, error) {
	statusArgs := []string{"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all", "--ignore-submodules=all"}
	if withIgnored {
		statusArgs = append(statusArgs, "--ignored=matching")
	}
	indexArgs, hasSubmodules := []string{"ls-files", "-z", "-v"}, safefile.Exists(filepath.Join(c.Top, ".gitmodules"))
	if hasSubmodules {
		indexArgs = append(indexArgs, "--stage")
	}
	var index string
	var indexErr error
	var wg sync.WaitGroup
	wg.Go(func() { index, indexErr = c.ask(deadline, indexArgs...) })
	status, err := c.ask(deadline, statusArgs...)
	wg.Wait()
	if err = errors.Join(err, indexErr); err != nil {
		return gitStatus{}, err
	}
	found := parseStatus(status)
	found.addUnwatched(c.Top, index, hasSubmodules)
	if found.commit == "" { // before the first commit
		found.commit, err = git.Call{Dir: c.Top}.Until(deadline, "hash-object", "-t", "tree", "--stdin")
		found.commit = strings.TrimSpace(found.commit)
	}
	return found, err
}

// parseStatus reads the output of git status --porcelain=v2 -z --no-renames.
func parseStatus(out string) gitStatus {
	found := gitStatus{files: map[string]File{}}
	for record := range strings.SplitSeq(out, "\x00") {
		switch kind, rest, _ := strings.Cut(record, " "); kind {
		case "#":
			if commit, ok := strings.CutPrefix(rest, "branch.oid "); ok && commit != "(initial)" {
				found.commit = commit
			}
		case "1": // the two states, submodule, three modes, two blobs and the name
			if f := strings.SplitN(rest, " ", 8); len(f) == 8 {
				file := File{Name: f[7], head: blobID(f[5]), index: blobID(f[6])}
				if strings.HasSuffix(f[0], ".") {
					file.Blob = file.index
				}
				found.files[file.Name] = file
			}
		case "u": // a conflict: the same with four modes and three blobs, of which HEAD's is second
			if f := strings.SplitN(rest, " ", 10); len(f) == 10 {
				found.files[f[9]] = File{Name: f[9], head: blobID(f[7])}
			}
		case "?":
			if dir, ok := strings.CutSuffix(rest, "/"); ok {
				found.nested = append(found.nested, dir)
			} else {
				found.files[rest] = File{Name: rest, head: found.files[rest].head} // it may have left the index
			}
		case "!":
			found.ignored = append(found.ignored, strings.TrimSuffix(rest, "/"))
		}
	}
	return found
}

// blobID returns "" for the zeros that stand for no file.
func blobID(id string) string {
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

// addUnwatched adds, from git ls-files -v, what git status passes over: submodules,
// and the files marked assume-unchanged or skip-worktree.
func (found *gitStatus) addUnwatched(top, index string, withStage bool) {
	onDisk := map[string]bool{} // by directory; a sparse checkout leaves most out whole
	for record := range strings.SplitSeq(index, "\x00") {
		tag, name, _ := strings.Cut(record, " ")
		if withStage {
			var stage string
			stage, name, _ = strings.Cut(name, "\t")
			if strings.HasPrefix(stage, "160000") {
				found.nested = append(found.nested, name)
				continue
			}
		}
		if tag != "S" && tag != "s" && tag != "h" {
			continue
		}
		dir := path.Dir(name)
		if _, known := onDisk[dir]; !known {
			onDisk[dir] = safefile.IsDir(filepath.Join(top, dir))
		}
		if onDisk[dir] {
			found.files[name] = File{Name: name, head: unknownBlob}
		}
	}
}

type blobPair struct{ old, now string }

// between returns the area's files that differ between two commits.
func (a *Area) between(old, now string, deadline time.Time) (map[string]blobPair, error) {
	if old == now {
		return map[string]blobPair{}, nil
	}
	c, err := a.checkout()
	if err != nil {
		return nil, err
	}
	out, err := c.ask(deadline, "diff-tree", "-r", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules", "--end-of-options", old, now)
	pairs := map[string]blobPair{}
	for rest := strings.Split(out, "\x00"); len(rest) > 2; rest = rest[2:] {
		meta := strings.Fields(rest[0]) // two modes, two blobs and a status
		if name, ok := strings.CutPrefix(rest[1], c.Prefix); ok && len(meta) == 5 && a.reaches(name) {
			pairs[name] = blobPair{blobID(meta[2]), blobID(meta[3])}
		}
	}
	return pairs, err
}
