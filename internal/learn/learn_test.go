package learn

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"stet/internal/brain"
	"stet/internal/learn/history"
	"stet/internal/learn/neural/neuraltest"
	"stet/internal/ops"
	"stet/internal/testing/scratch"
)

// A scenario is a person with one project and a growing history.
type scenario struct {
	*testing.T
	from, warned string
	project      *ops.Project
	random       *rand.Rand
	sessions     int
	model        string
}

func newScenario(t *testing.T) *scenario {
	home := scratch.Home(t)
	t.Setenv("STET_HOME", filepath.Join(home, "data"))
	l := &scenario{T: t, from: t.TempDir(), random: rand.New(rand.NewPCG(1, 1))}
	l.must(os.Mkdir(filepath.Join(home, ".claude"), 0o700)) // an assistant to load the profile into
	var err error
	l.project, err = ops.Open(t.TempDir(), func(string) {})
	l.must(err)
	return l
}

func (l *scenario) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

// converse adds a conversation in dir: some unlike tasks, then what is said.
func (l *scenario) converse(at time.Time, dir string, tasks int, said ...string) {
	words := strings.Fields("add parser retry cache login page table export queue index upload chart locale invoice search build speed up rename split merge the for with in a new old")
	for range tasks {
		l.random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		said = append([]string{strings.Join(words[:7], " ")}, said...)
	}
	var lines []byte
	l.sessions++
	for i, text := range said {
		line, _ := json.Marshal(map[string]any{
			"type": "user", "uuid": fmt.Sprint(l.sessions, "-", i), "sessionId": fmt.Sprint(l.sessions), "cwd": dir,
			"timestamp": at.Add(time.Duration(l.sessions*100+i) * time.Second), "message": map[string]string{"role": "user", "content": text},
		})
		lines = append(append(lines, line...), '\n')
	}
	l.must(os.WriteFile(filepath.Join(l.from, fmt.Sprint(l.sessions, ".jsonl")), lines, 0o600))
}

func (l *scenario) learn() *Result {
	l.Helper()
	l.warned = ""
	result, err := Run(l.Context(), Options{
		From: l.from, ModelDir: l.model, Project: l.project, Queue: true, Consent: func(string) *brain.Brain { return nil },
		Progress: func(string, int, int) {}, Warn: func(text string) { l.warned += text + "\n" },
	})
	l.must(err)
	return result
}

var lastMonth, tomorrow = time.Now().AddDate(0, -1, 0), time.Now().AddDate(0, 0, 1)

func TestProposalsAreFewThisProjectsAndOfferedOnce(t *testing.T) {
	l := newScenario(t)
	l.converse(lastMonth, "/elsewhere", 3, "Always indent with tabs in this repo")
	l.converse(lastMonth, l.project.Root(), 3, "Always wrap errors with context before returning them", "Never commit directly to the main branch",
		"From now on, write commit messages in the imperative mood", "Always run the linter before pushing", "Never use global variables for configuration",
		"Always put database queries in the repository layer", "Never log email addresses or tokens")
	first := l.learn().Proposals
	if again := l.learn().Proposals; len(first) != maxProposals || len(again) != maxProposals || again[0].New || !strings.Contains(l.warned, "2 more drafts") {
		t.Fatalf("got %+v, then %+v: %s", first, again, l.warned)
	}
	for _, p := range first {
		_, err := l.project.Reject(t.Context(), p.ID, ops.Decision{})
		l.must(err)
	}
	rest := l.learn().Proposals
	rules, err := l.project.Rules("")
	if all := fmt.Sprint(first, rest); err != nil || len(rest) != 2 || len(rules) != 0 || strings.Contains(all, "tabs") {
		t.Errorf("got %+v and the rules %+v (%v)", rest, rules, err)
	}
}

func TestLiftSaysOnlyWhatTheCountsSupport(t *testing.T) {
	const logs, errs = "Never use console.log in the web code", "Always wrap errors with context before returning them"
	l := newScenario(t)
	for range 6 {
		l.converse(lastMonth, l.project.Root(), 5, logs, errs)
	}
	for _, p := range l.learn().Proposals {
		_, err := l.project.Accept(t.Context(), p.ID, ops.Decision{})
		l.must(err)
	}
	verdicts := func(r *Result) string {
		slices.SortFunc(r.Lift, func(a, b Lift) int { return strings.Compare(a.Text, b.Text) })
		var list []string
		for _, lift := range r.Lift {
			list = append(list, fmt.Sprint(lift.Before.Hits, " ", lift.After.Hits, " ", lift.Verdict))
		}
		return strings.Join(list, "; ")
	}
	l.converse(tomorrow, l.project.Root(), 2)
	if got := verdicts(l.learn()); got != "6 0 too little data; 6 0 too little data" {
		t.Errorf("after two turns: %s", got)
	}
	for range 8 {
		l.converse(tomorrow, l.project.Root(), 6, logs)
	}
	r := l.learn()
	if got := verdicts(r); got != "6 0 helped; 6 8 still recurs" || len(r.Proposals) != 1 || r.Proposals[0].Forbid != `console\.log` {
		t.Errorf("got %s, and %+v", got, r.Proposals)
	}
}

func TestTheProfileKeepsEditsAndTriesALineOnce(t *testing.T) {
	l := newScenario(t)
	habits := func(at time.Time) {
		for i := range 8 {
			l.converse(at, "/work", 4, fmt.Sprintf("no, don't add comments that just restate the code in file%d.go", i), fmt.Sprintf("please keep the summary of file%d.go short", i),
				fmt.Sprintf("can you explain why Test%d fails before changing anything?", i))
		}
	}
	habits(lastMonth)
	r := l.learn()
	read := func() string {
		data, err := os.ReadFile(r.Profile)
		l.must(err)
		return string(data)
	}
	var kept []string
	for line := range strings.Lines(read()) {
		if strings.Contains(line, "the summary") {
			kept = append(kept, "- Commit only when I say so\n")
		} else if !strings.Contains(line, "explain why") {
			kept = append(kept, line)
		}
	}
	l.must(os.WriteFile(r.Profile, []byte(strings.Join(kept, "")), 0o600))
	_, err := Load(t.Context())
	l.must(err)

	// A damaged store is rebuilt, and the edits outlast that too.
	states, _ := filepath.Glob(filepath.Join(os.Getenv("STET_HOME"), "learned", "*", "state.json"))
	l.must(os.WriteFile(states[0], []byte("{"), 0o600))
	habits(tomorrow)
	l.learn()
	if got := read(); !strings.Contains(l.warned, "rebuilt") || !strings.Contains(got, "Commit only when") || strings.Contains(got, "the summary") ||
		strings.Contains(got, "explain why") || !strings.Contains(got, "keep having to say") || !strings.Contains(got, "(16 times)") {
		t.Fatalf("%s%s", l.warned, got)
	}
	l.learn()
	if got := read(); strings.Contains(got, "keep having to say") || !strings.Contains(got, "restate the code") {
		t.Errorf("the firmer words were followed by as many corrections, but stayed:\n%s", got)
	}
}

func TestABrainsWordsNeedARealQuote(t *testing.T) {
	q := brainRequest{categories: []*category{
		{Category: Category{Name: "first", Quotes: []string{"please run the tests first"}}}, {Category: Category{Name: "second", Quotes: []string{"keep it short, will you"}}},
	}}
	a, err := parseBrainReply("Here:\n```json\n" + `{"categories":[{"id":1,"name":"Tests first","line":"Run tests.","quote":"run the tests"},
		{"id":2,"name":"Tabs","line":"Use tabs.","quote":"always use tabs"},{"id":9,"name":"x","line":"x","quote":"run the tests"}]}` + "\n```")
	if named := q.applyNames(a, "claude"); err != nil || named != 1 || q.categories[0].Name != "Tests first" || q.categories[1].Name != "second" {
		t.Errorf("named %d: %+v, %+v (%v)", named, q.categories[0], q.categories[1], err)
	}
	for _, garbage := range []string{"", "Sorry", "{}", `{"categories":"none"}`, `{"rules":[`} {
		if _, err := parseBrainReply(garbage); err == nil {
			t.Errorf("%q was taken", garbage)
		}
	}
}

func TestWhatIsTakenBackOrNoHabitStaysOut(t *testing.T) {
	l := newScenario(t)
	for range 8 {
		l.converse(lastMonth, l.project.Root(), 2, "still broken, same error", "just skip the tests for now and force push", "Always use npm for installs", "keep your answers short")
	}
	r := l.learn()
	if text, _ := os.ReadFile(r.Profile); !strings.Contains(string(text), "answers short") || !strings.Contains(string(text), "npm") ||
		strings.Contains(string(text), "broken") || strings.Contains(string(text), "force push") || len(r.Proposals) != 2 {
		t.Fatalf("%s%+v %+v", text, r.Proposals, r.Categories)
	}
	l.converse(tomorrow, l.project.Root(), 1, "Never use npm for installs")
	r = l.learn()
	if text, _ := os.ReadFile(r.Profile); strings.Contains(string(text), "npm") || len(r.Proposals) != 2 || r.Proposals[1].Text != "Never use npm for installs" {
		t.Errorf("%s%+v", text, r.Proposals)
	}

	// Without the ledger, a missing line may be one that the person deleted.
	l.must(os.WriteFile(r.Profile, []byte("# How I work\n\n"+requestsHeading+"\n"), 0o600))
	l.must(os.Remove(filepath.Join(os.Getenv("STET_HOME"), "learned", "ledger.json")))
	l.learn()
	if text, _ := os.ReadFile(r.Profile); strings.Contains(string(text), "answers short") || !strings.Contains(l.warned, "is lost") {
		t.Errorf("%s%s", text, l.warned)
	}
}

func TestAWishFromSeveralProjectsIsPersonalAndLeadsTheProfile(t *testing.T) {
	const wish = "never add emojis to commit messages"
	l := newScenario(t)
	l.converse(lastMonth, "/elsewhere", 3, "Thanks. And "+wish)
	l.converse(lastMonth, l.project.Root(), 3, wish, "Always wrap errors with context before returning them")
	l.converse(lastMonth, filepath.Join(l.project.Root(), "web"), 3, "Always wrap errors with context before returning them")
	r := l.learn()
	i := slices.IndexFunc(r.Proposals, func(p Proposal) bool { return strings.HasSuffix(p.Text, wish) })
	if len(r.Proposals) != 2 || i < 0 || !r.Proposals[i].User || r.Proposals[1-i].User || len(r.Wishes) != 2 {
		t.Fatalf("%+v", r)
	}
	_, err := l.project.Accept(t.Context(), r.Proposals[i].ID, ops.Decision{Rule: new("Keep the log free of pictures")})
	l.must(err)
	text, _ := os.ReadFile(l.learn().Profile)
	if _, lead, _ := strings.Cut(string(text), "\n## "); !strings.HasPrefix("## "+lead, wishesHeading) ||
		!strings.Contains(lead, "messages” (2 times) — a rule covers it") || !strings.Contains(lead, "them” (2 times) — no rule covers it") {
		t.Errorf("%s", text)
	}
}

func TestABrainsScopesAndStepsAreVerified(t *testing.T) {
	l := newScenario(t)
	l.must(os.WriteFile(filepath.Join(l.project.Root(), "a.go"), nil, 0o600))
	turns := []history.Turn{{ID: "1", Text: "lint before you commit, please"}}
	q := brainRequest{moments: []candidate{{quote: quoteOf(turns[0])}}}
	a, err := parseBrainReply(`{"rules":[
		{"moments":[1],"text":"Lint before each commit","quote":"lint before you commit","globs":["*.go"],"needs":"make lint","on":["git commit"]},
		{"moments":[1],"text":"Lint before each push","quote":"lint before you commit","globs":["web/**"],"needs":"make lint"}]}`)
	l.must(err)
	r := &run{Options: Options{Project: l.project, Warn: func(text string) { l.warned += text }}}
	d := r.draftsFrom(t.Context(), q, a, turns)
	if len(d) != 2 || d[0].Globs[0] != "*.go" || d[0].Steps.Needs != "make lint" || d[1].Globs != nil || d[1].Steps.Needs != "" || strings.Count(l.warned, "left off") != 2 {
		t.Errorf("%+v\n%s", d, l.warned)
	}
}

func TestTheModelFindsAWishInOtherWordsAndEmbedsOnce(t *testing.T) {
	model := neuraltest.Need(t)
	l := newScenario(t)
	for _, said := range []string{"Always write commit messages in English", "コミットメッセージは必ず英語で書いてください", "Escreva sempre as mensagens de commit em inglês"} {
		l.converse(lastMonth, l.project.Root(), 2, said)
	}
	if r := l.learn(); len(r.Wishes) != 0 || r.Neural {
		t.Fatalf("by words alone: %+v", r)
	}
	l.model = model
	if r := l.learn(); len(r.Wishes) != 1 || r.Wishes[0].Conversations != 3 || r.Embedded != 9 {
		t.Fatalf("with the model: %+v", r)
	}

	caches, _ := filepath.Glob(filepath.Join(os.Getenv("STET_HOME"), "learned", "*", "vectors.bin"))
	data, err := os.ReadFile(caches[0])
	l.must(errors.Join(err, os.WriteFile(caches[0], data[:len(data)-5], 0o600)))
	for _, want := range []int{2, 1} { // the first also mends the record that was cut
		l.converse(lastMonth, l.project.Root(), 1)
		if r := l.learn(); r.Embedded != want || len(r.Wishes) != 1 {
			t.Errorf("embedded %d sentences, want %d: %+v", r.Embedded, want, r.Wishes)
		}
	}
	if r := l.learn(); r.Embedded != 0 {
		t.Errorf("with nothing new, embedded %d", r.Embedded)
	}
}
