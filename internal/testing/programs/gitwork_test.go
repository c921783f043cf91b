//go:build unix

package programs

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var gitworkSeeds = flag.Int("gitwork", 4, "how many seeds TestGitWork tries")

// TestGitWork puts random git work between stet commands. Nothing private may
// ever be staged, and nothing that stet acknowledged may be lost: an entry is in
// a checkout, in git or restored by doctor, and a question stays open.
func TestGitWork(t *testing.T) {
	const steps = 45
	for seed := range uint64(*gitworkSeeds) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			w := newGitWork(t, seed)
			for range steps {
				w.step()
			}
			w.verify()
		})
	}
}

type gitWork struct {
	*testing.T
	*rand.Rand
	base  string
	trees []string // the main checkout first
	at    string
	count int
	trail []string

	entries   map[string]bool     // the words of acknowledged entries and edits
	edits     map[string][]string // their words, by entry id
	removed   map[string]bool     // on purpose
	questions map[string]bool     // open ones, by id
}

// private is a word in every prompt, so finding it in a staged file shows a leak.
const private = "confidential"

func newGitWork(t *testing.T, seed uint64) *gitWork {
	w := &gitWork{
		T: t, Rand: rand.New(rand.NewPCG(seed, 1)), base: t.TempDir(),
		entries: map[string]bool{}, edits: map[string][]string{}, removed: map[string]bool{}, questions: map[string]bool{},
	}
	w.at = filepath.Join(w.base, "main")
	w.trees = []string{w.at}
	w.write("web/a.txt", "a")
	w.write("src/a.txt", "a")
	w.git("init -q -b main")
	w.git("add -A")
	w.git("commit -qm start")
	w.git("branch bare")
	w.stet("init")
	if seed%2 == 0 {
		w.commit()
	}
	return w
}

func (w *gitWork) fail(format string, args ...any) {
	w.Helper()
	w.Fatalf("%s\nafter:\n%s", fmt.Sprintf(format, args...), strings.Join(w.trail, "\n"))
}

func (w *gitWork) write(name, text string) {
	path := filepath.Join(w.at, name)
	for _, err := range []error{os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)} {
		if err != nil {
			w.Fatal(err)
		}
	}
}

// output runs a program, and leaves no trace in the trail.
func (w *gitWork) output(stdin, program string, args ...string) (string, bool) {
	cmd := exec.CommandContext(w.Context(), program, args...)
	cmd.Dir, cmd.Stdin = w.at, strings.NewReader(stdin)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + w.base, "STET_NO_OPEN=1", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.invalid", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.invalid",
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if cmd.Run() != nil {
		return stdout.String() + stderr.String(), false
	}
	return stdout.String(), true
}

func (w *gitWork) run(stdin, program string, args ...string) (string, bool) {
	out, ok := w.output(stdin, program, args...)
	line := filepath.Base(w.at) + "$ " + program + " " + strings.Join(args, " ")
	if !ok {
		line += fmt.Sprintf(" # failed: %.120q", out)
	}
	w.trail = append(w.trail, line)
	return out, ok
}

// git may refuse, as it does for people.
func (w *gitWork) git(line string) bool {
	_, ok := w.run("", "git", strings.Fields(line)...)
	return ok
}

func (w *gitWork) stet(args ...string) bool {
	_, ok := w.run("", "stet", args...)
	return ok
}

func (w *gitWork) pick(from ...string) string { return from[w.IntN(len(from))] }

// word returns a word that no other text in the test has.
func (w *gitWork) word() string {
	w.count++
	return fmt.Sprintf("w%dx", w.count)
}

var gitworkEntry = regexp.MustCompile(`(?m)^## \d+ — Keep (w\d+x) .*<!-- id:(\w+)`)

// anEntry picks one of this checkout's entries.
func (w *gitWork) anEntry() (kind, word, id string) {
	kind = w.pick("rule", "note")
	data, _ := os.ReadFile(filepath.Join(w.at, ".stet", strings.ToUpper(kind)+"S.md"))
	found := gitworkEntry.FindAllStringSubmatch(string(data), -1)
	if len(found) == 0 {
		return "", "", ""
	}
	m := found[w.IntN(len(found))]
	for _, twin := range found {
		if twin[2] == m[2] && twin[1] != m[1] { // a merge left two versions
			return "", "", ""
		}
	}
	return kind, m[1], m[2]
}

func (w *gitWork) step() {
	w.at = w.pick(w.trees...)
	switch n := w.IntN(20); {
	case n < 8:
		w.useStet()
	case n < 10:
		event := map[string]string{"hook_event_name": "UserPromptSubmit", "session_id": w.pick("s1", "s2"), "cwd": w.at, "prompt": "no, keep it " + private}
		payload, _ := json.Marshal(event)
		w.run(string(payload), "stet-hook")
	case n < 19:
		w.useGit()
	default:
		w.verify()
	}
	w.checkPrivate()
}

func (w *gitWork) useStet() {
	word := w.word()
	text := "Keep " + word + " as " + strings.Repeat(word+"y ", 3) // unlike any other
	switch n := w.IntN(9); {
	case n < 4:
		if w.stet(w.pick("rule", "note"), text, "--globs", "src/**") {
			w.entries[word] = true
		}
	case n < 5:
		if kind, old, id := w.anEntry(); id != "" && w.stet(kind, "edit", id, text) {
			w.supersede(id, old)
			w.entries[word], w.edits[id] = true, append(w.edits[id], word)
		}
	case n < 6:
		if kind, old, id := w.anEntry(); id != "" && w.stet(kind, "remove", id) {
			w.supersede(id, old)
			w.removed[old] = len(w.trees) == 1 // another worktree may have it too
		}
	case n < 8 || len(w.questions) == 0:
		if w.stet("ask", "Which "+word+"?", "one of "+word, "two of "+word, "--id", word, "--globs", "web/"+word) {
			w.questions[word] = true
		}
	default:
		id := w.pick(slices.Sorted(maps.Keys(w.questions))...)
		if w.stet("decide", id, "A", "--because", text) {
			w.entries[word] = true
			delete(w.questions, id)
		}
	}
}

// supersede stops expecting an entry's words, including those of edits that git has taken.
func (w *gitWork) supersede(id, word string) {
	for _, old := range append(w.edits[id], word) {
		delete(w.entries, old)
	}
}

func (w *gitWork) commit() {
	w.git("add -A")
	w.git("commit -qm work")
}

func (w *gitWork) useGit() {
	branches, _ := w.output("", "git", "for-each-ref", "--format=%(refname:short)", "refs/heads")
	branch := w.pick(strings.Fields(branches)...)
	switch w.IntN(14) {
	case 0, 1:
		w.write("web/a.txt", w.word())
		w.commit()
	case 2:
		w.git(w.pick("checkout -q ", "checkout -q -f ") + branch)
	case 3:
		w.git(w.pick("checkout -q -b "+w.word(), "add -A", "status"))
	case 4, 5:
		w.git(w.pick("reset -q --hard", "reset -q --hard", "reset -q --hard HEAD~1", "reset -q HEAD~1", "checkout -- .", "restore .", "restore --source=HEAD~1 ."))
	case 6:
		w.git(w.pick("stash -q", "stash -q -u"))
	case 7:
		w.git(w.pick("stash pop -q", "stash drop -q"))
	case 8:
		w.git(w.pick("clean -fdq", "clean -fdq", "clean -fdxq"))
	case 9:
		if !w.git("merge -q --no-edit " + branch) {
			w.git("merge --abort")
		}
	case 10:
		w.git(w.pick("sparse-checkout set web", "sparse-checkout disable"))
	case 11, 12:
		name := w.word()
		if w.git("worktree add -q ../" + name + " -b " + name + " " + branch) {
			w.trees = append(w.trees, filepath.Join(w.base, name))
		}
	case 13:
		tree := w.at
		w.at = w.trees[0]
		if tree != w.at && w.git("worktree remove --force ../"+filepath.Base(tree)) {
			w.trees = slices.DeleteFunc(w.trees, func(other string) bool { return other == tree })
		}
	}
}

// checkPrivate looks at what "git add -A" would stage in each checkout.
func (w *gitWork) checkPrivate() {
	public := regexp.MustCompile(`^(AGENTS\.md|\.gitattributes|(web|src)/a\.txt|\.stet/(RULES\.md|NOTES\.md|\.gitignore|\.gitattributes))$`)
	secrets := []string{private}
	for id := range w.questions { // only a verdict makes the variants public
		secrets = append(secrets, " of "+id)
	}
	for _, w.at = range w.trees {
		out, ok := w.output("", "git", "ls-files", "--cached", "--others", "--exclude-standard")
		if !ok {
			w.fail("%s", out)
		}
		for name := range strings.FieldsSeq(out) {
			data, _ := os.ReadFile(filepath.Join(w.at, name))
			if !public.MatchString(name) || slices.ContainsFunc(secrets, func(s string) bool { return bytes.Contains(data, []byte(s)) }) {
				w.fail("git add -A would stage %s in %s", name, w.at)
			}
		}
	}
}

// kept returns all the entries' text that the checkouts, the indexes, the stashes and the branches have.
func (w *gitWork) kept() string {
	var all strings.Builder
	for _, w.at = range w.trees {
		for _, name := range []string{".stet/RULES.md", ".stet/NOTES.md"} {
			data, _ := os.ReadFile(filepath.Join(w.at, name))
			staged, _ := w.output("", "git", "show", ":"+name)
			all.WriteString(string(data) + staged)
		}
	}
	stashes, _ := w.output("", "git", "stash", "list", "--format=%H")
	history, _ := w.output("", "git", slices.Concat([]string{"log", "-p", "-m", "--full-history", "--all"}, strings.Fields(stashes), []string{"--", ".stet"})...)
	return all.String() + history
}

func (w *gitWork) verify() {
	before := w.kept()
	w.at = w.trees[0]
	report, _ := w.run("", "stet", "doctor", "--json")
	for _, m := range regexp.MustCompile(`took away [a-z ]+\w+ \(\\"Keep (w\d+x) `).FindAllStringSubmatch(report, -1) {
		if onDisk := regexp.MustCompile(`(?m)^## \d+ — Keep ` + m[1]); onDisk.MatchString(before) {
			w.fail("doctor calls %s lost, which is in a checkout or an index:\n%s", m[1], report)
		}
	}
	for _, w.at = range w.trees { // a sparse checkout has no room for an entry
		if strings.Contains(report, "lost-entry") {
			w.git("sparse-checkout disable")
		}
	}
	w.at = w.trees[0]
	fixed, _ := w.run("", "stet", "doctor", "--fix")
	after := w.kept()
	for word := range w.entries {
		if !strings.Contains(after, "Keep "+word) {
			w.fail("%s is lost; doctor --fix said:\n%s", word, fixed)
		}
	}
	for word, everywhere := range w.removed {
		if everywhere && strings.Contains(after, "Keep "+word) && !strings.Contains(before, "Keep "+word) {
			w.fail("%s was removed on purpose, and doctor brought it back", word)
		}
	}
	for id := range w.questions {
		open := slices.ContainsFunc(w.trees, func(tree string) bool {
			w.at = tree
			status, _ := w.output("", "stet", "status", "--json")
			return strings.Contains(status, "Which "+id+"?")
		})
		if !open {
			w.fail("question %s is no longer open", id)
		}
	}
}
