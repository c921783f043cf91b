package files

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"stet/internal/git"
)

const (
	maxCommits  = 10_000
	historyWait = 10 * time.Second
	// The most untracked files, and bytes of them, that are read to find a plain mv.
	maxHashed, maxHashedBytes = 5000, 64 << 20
)

// A change is a file that was added (no from), deleted (no to) or renamed.
type change struct {
	from, to         string
	oldBlob, newBlob string
	step             int  // 0 is the newest
	guessed          bool // other files had the same content, so git may have paired the wrong two
}

// A step is a commit, or what is staged, or what is not yet.
type step struct {
	time    time.Time
	changes []change
}

// A History is how a project's files came to be where they are.
type History struct {
	// Gap says what part of it could not be read, if any.
	Gap string

	files            *Listing
	times            []time.Time          // by step
	leaving, arrived map[string][]*change // by path, newest first
	former           *Index               // the keys of leaving
}

func rawDiff(command string, more ...string) []string {
	return append([]string{"-c", "log.showRoot=false", "-c", "log.showSignature=false", "-c", "diff.renameLimit=2000",
		command, "--raw", "-z", "--no-abbrev", "--no-color", "--relative", "--ignore-submodules=dirty"}, more...)
}

// History reads the renames that are committed, staged, or only made on disk.
func (f *Listing) History(ctx context.Context) *History {
	h := &History{files: f, leaving: map[string][]*change{}, arrived: map[string][]*change{}}
	var steps []step
	if f.NoGit != nil {
		h.Gap = f.NoGit.Error()
	} else {
		steps, h.Gap = f.steps(ctx)
	}
	var former []string
	for n, s := range steps {
		h.times = append(h.times, s.time)
		markGuesses(s.changes)
		for i := range s.changes {
			c := &s.changes[i]
			c.step = n
			if c.from != "" {
				h.leaving[c.from] = append(h.leaving[c.from], c)
				former = append(former, c.from)
			}
			if c.to != "" {
				h.arrived[c.to] = append(h.arrived[c.to], c)
			}
		}
	}
	h.former = NewIndex(f.root, former, f.fold)
	return h
}

func (f *Listing) steps(ctx context.Context) (steps []step, gap string) {
	ctx, cancel := context.WithTimeout(ctx, historyWait)
	defer cancel()
	staged, err := git.Run(ctx, f.root, rawDiff("diff", "--cached", "-M", "--diff-filter=ADR")...)
	steps = append([]step{f.unstaged(ctx)}, parseSteps(staged)...)
	if err != nil {
		return steps, err.Error()
	}
	facts, err := git.Run(ctx, f.root, "rev-parse", "--is-shallow-repository", "--verify", "--quiet", "HEAD")
	if err != nil && ctx.Err() == nil { // there is no commit yet
		return steps, ""
	}
	log, err := git.Run(ctx, f.root, rawDiff("log", "-M", "--diff-filter=ADR", "--date-order", "--format=%ct", "-n", strconv.Itoa(maxCommits), "HEAD", "--")...)
	commits := parseSteps(log)
	switch {
	case err != nil:
		gap = err.Error()
		commits = commits[:max(len(commits)-1, 0)] // the last may be cut short
	case strings.HasPrefix(facts, "true"):
		gap = "this clone is shallow; deepen it with: git fetch --unshallow"
	case len(commits) == maxCommits:
		gap = "only the last 10,000 commits that add, move or delete a file were read"
	}
	return append(steps, commits...), gap
}

// parseSteps reads git's raw diffs, each of which may follow a commit's time.
func parseSteps(out string) []step {
	var steps []step
	for rest := git.Fields(out); len(rest) > 0; {
		head := strings.Fields(rest[0]) // :mode mode blob blob status
		rest = rest[1:]
		if len(head) == 1 {
			seconds, _ := strconv.ParseInt(head[0], 10, 64)
			steps = append(steps, step{time: time.Unix(seconds, 0)})
		}
		if len(head) != 5 || len(rest) == 0 {
			continue
		}
		c := change{oldBlob: head[2], newBlob: head[3]}
		switch status := head[4][0]; {
		case status == 'R' && len(rest) > 1:
			c.from = rest[0]
			c.to = rest[1]
			rest = rest[1:]
		case status == 'A':
			c.to = rest[0]
		default:
			c.from = rest[0]
		}
		rest = rest[1:]
		if len(steps) == 0 {
			steps = []step{{time: time.Now()}}
		}
		last := &steps[len(steps)-1]
		last.changes = append(last.changes, c)
	}
	return steps
}

// unstaged pairs the tracked files that are missing with untracked ones of the same content.
func (f *Listing) unstaged(ctx context.Context) step {
	s := step{time: time.Now()}
	blobs := f.hashUntracked(ctx)
	byBlob := map[string][]string{}
	for _, name := range f.untracked {
		byBlob[blobs[name]] = append(byBlob[blobs[name]], name)
	}
	taken := map[string]bool{}
	for _, c := range f.missing {
		for _, name := range byBlob[c.oldBlob] {
			if !taken[name] && (c.to == "" || sharedEnd(c.from, name) > sharedEnd(c.from, c.to)) {
				c.to, c.newBlob = name, c.oldBlob
			}
		}
		taken[c.to] = true
		s.changes = append(s.changes, c)
	}
	for _, name := range f.untracked {
		if !taken[name] {
			s.changes = append(s.changes, change{to: name, newBlob: blobs[name]})
		}
	}
	return s
}

func (f *Listing) hashUntracked(ctx context.Context) map[string]string {
	if len(f.missing) == 0 {
		return nil
	}
	var names []string
	var input strings.Builder
	room := int64(maxHashedBytes)
	for _, name := range f.untracked[:min(len(f.untracked), maxHashed)] {
		file := filepath.Join(f.root, name)
		if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() && info.Size() <= room && !strings.ContainsAny(file, "\r\n") {
			names = append(names, name)
			room -= info.Size()
			input.WriteString(file + "\n")
		}
	}
	out, _ := git.Call{Dir: f.root, Input: input.String()}.Run(ctx, "hash-object", "--stdin-paths") // a file with no hash counts as new
	blobs := map[string]string{}
	for i, blob := range strings.Fields(out) {
		blobs[names[i]] = blob
	}
	return blobs
}

// sharedEnd counts the bytes of the whole names that two paths end in.
func sharedEnd(a, b string) int {
	a, b = "/"+a, "/"+b
	shared := 0
	for i := 1; i <= min(len(a), len(b)) && a[len(a)-i] == b[len(b)-i]; i++ {
		if a[len(a)-i] == '/' {
			shared = i
		}
	}
	return shared
}

// emptyBlobs are git's names for no content, under SHA-1 and SHA-256.
var emptyBlobs = []string{"e69de29bb2d1d6434b8b29ae775ad8c2e48c5391", "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813"}

// markGuesses marks the renames of one step that content and name do not single out.
func markGuesses(changes []change) {
	type key struct{ blob, name string }
	left, came := map[key]int{}, map[key]int{}
	for _, c := range changes {
		if c.from != "" {
			left[key{c.oldBlob, ""}]++
			left[key{c.oldBlob, path.Base(c.from)}]++
		}
		if c.to != "" {
			came[key{c.newBlob, ""}]++
			came[key{c.newBlob, path.Base(c.to)}]++
		}
	}
	for i, c := range changes {
		name := path.Base(c.from)
		if name != path.Base(c.to) {
			name = ""
		}
		changes[i].guessed = left[key{c.oldBlob, name}] > 1 || came[key{c.newBlob, name}] > 1 || name == "" && slices.Contains(emptyBlobs, c.oldBlob)
	}
}
