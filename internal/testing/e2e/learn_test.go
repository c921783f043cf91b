package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stet/internal/learn"
	"stet/internal/plain"
	"stet/internal/profile"
)

const (
	// The prompt in standing already reads as a rule. The one in aside needs a Brain to reword it.
	standing = "Always wrap errors with context before returning them"
	aside    = "floats for money bit us last year, we count in cents"
	worded   = "Count money in whole cents"
	repeated = "don't add comments that just restate the code"
)

// giveHistory makes r a project whose person has one habit and two preferences.
func giveHistory(r *Repo) {
	r.t.Helper()
	r.Stet("init")
	for n := range 8 {
		said := []string{fmt.Sprintf("no, %s in file%d.go", repeated, n)}
		words := strings.Fields("add parser retry cache login page table export queue index upload chart locale invoice search build speed rename split merge")
		for task := range 3 {
			var picked []string
			for i := range 5 {
				picked = append(picked, words[(n*7+task*3+i*(n+task+1))%len(words)])
			}
			said = append(said, strings.Join(picked, " "))
		}
		if n == 0 {
			said = append(said, standing, aside)
		}
		var lines string
		for i, text := range said {
			lines += encode(object{
				"type": "user", "uuid": fmt.Sprint(n, "-", i), "sessionId": fmt.Sprint(n), "cwd": r.Root,
				"timestamp": fmt.Sprintf("2026-01-0%dT10:0%d:00Z", n+1, i), "message": object{"role": "user", "content": text},
			}) + "\n"
		}
		r.WriteHome(fmt.Sprintf(".claude/projects/shop/%d.jsonl", n), lines)
	}
}

func learnCommand(r *Repo, args ...string) *exec.Cmd {
	return r.Command(Binary("stet"), append([]string{"learn", "--json"}, args...)...)
}

// idOf returns the number of the first "Category" or "Moment" that quotes text
// in a prompt, which stet shows on stderr.
func idOf(t *testing.T, prompt, kind, text string) (id int) {
	t.Helper()
	for part := range strings.SplitSeq(prompt, "\n\n") {
		if _, err := fmt.Sscanf(part, kind+" %d", &id); err == nil && strings.Contains(part, text) {
			return id
		}
	}
	t.Fatalf("no %s quotes %q:\n%s", kind, text, prompt)
	return 0
}

// dryPrompt returns what a run would send, and checks that asking sent nothing.
func dryPrompt(t *testing.T, r *Repo, client string) string {
	t.Helper()
	out := Brain{Client: client}.Run(r, learnCommand(r, "--brain", client, "--dry-run"))
	prompt, _, shown := strings.Cut(out.Stderr, "stet: without --dry-run, the text above would go to: "+client)
	_, prompt, _ = strings.Cut("\n"+prompt, "\n\n")
	if out.Exit != 0 || !shown || len(out.Requests) > 0 {
		t.Fatalf("a dry run made %d requests, and ended with %d:\n%s", len(out.Requests), out.Exit, out.Stderr)
	}
	return strings.TrimSpace(prompt)
}

// learned returns a run's result, with its categories' names and its proposals' texts.
func learned(t *testing.T, out Outcome, exit, requests int) (result learn.Result, texts []string) {
	t.Helper()
	if err := json.Unmarshal([]byte(out.Stdout), &result); err != nil || out.Exit != exit || requests >= 0 && len(out.Requests) != requests {
		t.Fatalf("exit %d after %d requests, want %d after %d (%v)\n%s", out.Exit, len(out.Requests), exit, requests, err, out.Stderr)
	}
	for _, c := range result.Categories {
		texts = append(texts, c.Name)
	}
	for _, p := range result.Proposals {
		texts = append(texts, p.Text)
	}
	return result, texts
}

func wantAmong(t *testing.T, texts []string, part string, want bool) {
	t.Helper()
	if strings.Contains(strings.Join(texts, "\n"), part) != want {
		t.Errorf("want %q among them: %t; got %q", part, want, texts)
	}
}

func TestLearnAsksABrainOnce(t *testing.T) {
	eachBrain(t, func(t *testing.T, r *Repo, client string) {
		const name, line, invented = "Comments that earn a place", "Comment only on why.", "Indent every file with tabs"
		giveHistory(r)
		hook := []object{{"hooks": []object{{"type": "command", "command": "touch " + plain.ShellWord(r.Path("hook.ran"))}}}}
		for _, file := range []string{".claude/settings.json", ".codex/hooks.json"} {
			r.WriteHome(file, encode(object{"hooks": object{"SessionStart": hook, "UserPromptSubmit": hook, "Stop": hook}}))
		}
		prompt := dryPrompt(t, r, client)
		if _, err := os.Stat(profileDir(r)); err == nil {
			t.Error("the dry run wrote " + profileDir(r))
		}
		reply := encode(object{
			"categories": []object{{"id": idOf(t, prompt, "Category", repeated), "name": name, "line": line, "quote": repeated}},
			"rules": []object{
				{"moments": []int{idOf(t, prompt, "Moment", aside)}, "text": worded, "quote": "we count in cents"},
				{"moments": []int{idOf(t, prompt, "Moment", aside)}, "text": invented, "quote": "I always indent with tabs"},
			},
		})

		out := Brain{Client: client, Steps: []Step{Say("```json\n" + reply + "\n```")}}.Run(r, learnCommand(r, "--brain", client))
		result, texts := learned(t, out, 0, 1)
		out.Requests.WantCount(t, prompt, 0, 1)
		if tools := out.Requests[0].Tools; len(tools) > 0 {
			t.Errorf("the model was offered %q", tools)
		}
		r.WantFile("hook.ran", Absent)
		wantAmong(t, texts, name, true)
		wantAmong(t, texts, invented, false)
		wantAmong(t, []string{out.Stderr}, "1 part of "+client+"'s reply did not quote you", true)
		if p := result.Proposals; len(p) == 0 || p[0].Text != worded || !slices.Equal(p[0].Evidence, []string{aside}) {
			t.Errorf("proposed %+v", p)
		}
		wantAmong(t, []string{r.Stet("status", "--json")}, worded, true)
		wantAmong(t, []string{r.Stet("rules", "--json")}, worded, false)
		wantAmong(t, filesHolding(r, line), result.Profile, true)

		if _, again := learned(t, Brain{Client: client}.Run(r, learnCommand(r, "--brain", client)), 0, 0); !slices.Equal(again, texts) {
			t.Errorf("first %q, then %q", texts, again)
		}
	})
}

func TestLearnSendsNothingWithoutAYes(t *testing.T) {
	eachBrain(t, func(t *testing.T, r *Repo, client string) {
		giveHistory(r)
		r.Stet("learn", "--refresh", "on")
		for _, args := range [][]string{{"--background"}, nil, {"--brain", "none"}} {
			cmd := learnCommand(r, args...)
			cmd.Stdin = strings.NewReader("y\n") // a pipe is not the person
			_, texts := learned(t, Brain{Client: client}.Run(r, cmd), 0, 0)
			wantAmong(t, texts, standing, true)
			wantAmong(t, texts, worded, false)
		}
		learned(t, Brain{Client: client, Steps: []Step{Say(`{"rules":[]}`)}}.Run(r, learnCommand(r, "--brain", client)), 0, 1)
	})
}

func TestLearnGoesOnWithoutABrainThatFails(t *testing.T) {
	for name, c := range map[string]struct {
		brain         Brain
		timeout, want string
	}{
		"garbage":    {Brain{Steps: []Step{Say("Gladly! {categories: ☃")}}, "", "'s reply was not used: it is not the JSON"},
		"invented":   {Brain{Steps: []Step{Say(`{"rules":[{"moments":[1],"text":"Indent with tabs","quote":"I always indent with tabs"}]}`)}}, "", "'s reply was not used: none of it quotes"},
		"timeout":    {Brain{Steps: []Step{{Hangs: true}}}, "2s", " did not answer within 2s"},
		"logged out": {Brain{LoggedOut: true, Steps: slices.Repeat([]Step{{Status: http.StatusUnauthorized}}, 20)}, "", " is not logged in; log in with: "},
	} {
		t.Run(name, func(t *testing.T) {
			eachBrain(t, func(t *testing.T, r *Repo, client string) {
				giveHistory(r)
				cmd, brain := learnCommand(r, "--brain", client), c.brain
				cmd.Env, brain.Client = append(cmd.Env, "STET_BRAIN_TIMEOUT="+c.timeout), client
				out := brain.Run(r, cmd)
				result, texts := learned(t, out, 1, -1)
				wantAmong(t, []string{out.Stderr}, "stet: "+client+c.want, true)
				wantAmong(t, []string{out.Stderr}, "the rest was learned without a Brain", true)
				wantAmong(t, texts, repeated, true)
				wantAmong(t, texts, standing, true)
				wantAmong(t, texts, "tabs", false)
				wantAmong(t, filesHolding(r, repeated), result.Profile, true)
				idOf(t, dryPrompt(t, r, client), "Category", repeated) // the failure is not cached
			})
		})
	}
}

func TestEveryBrainReadsWhatEveryClientWrote(t *testing.T) {
	eachBrain(t, func(t *testing.T, r *Repo, client string) {
		r.Stet("init")
		Claude{Prompts: []string{standing}}.Run(r)
		Codex{Prompts: []string{aside}}.Run(r)
		prompt := dryPrompt(t, r, client)
		reply := encode(object{"rules": []object{
			{"moments": []int{idOf(t, prompt, "Moment", standing)}, "text": "Wrap each returned error with context", "quote": standing},
			{"moments": []int{idOf(t, prompt, "Moment", aside)}, "text": worded, "quote": aside},
		}})
		_, texts := learned(t, Brain{Client: client, Steps: []Step{Say(reply)}}.Run(r, learnCommand(r, "--brain", client)), 0, 1)
		if want := []string{"Wrap each returned error with context", worded}; !slices.Equal(texts, want) {
			t.Errorf("learned %q, want %q", texts, want)
		}
		// The Brain's own conversation is no part of the history.
		if result, _ := learned(t, Brain{Client: client}.Run(r, learnCommand(r, "--brain", client)), 0, 0); len(result.Moments) != 2 {
			t.Errorf("the moments are %+v, want the two that were typed", result.Moments)
		}
	})
}

func TestForgetLeavesNothingThatWasLearned(t *testing.T) {
	t.Parallel()
	r := NewRepo(t, nil)
	giveHistory(r)
	r.WriteHome(".codex/AGENTS.md", globalRule)
	for _, args := range [][]string{{"learn"}, {"learn", "--load"}, {"learn", "--refresh", "on"}} {
		r.Stet(args...)
	}
	copies := func() []string {
		return slices.DeleteFunc(filesHolding(r, repeated), func(path string) bool { return filepath.Base(filepath.Dir(path)) == "shop" })
	}
	for _, place := range []string{"AGENTS.md", profile.File, profile.Store} {
		wantAmong(t, copies(), place, true)
	}
	r.Stet("learn", "--forget")
	r.Stet("learn", "--background") // started by a conversation that ended just before
	if left, _ := os.ReadDir(profileDir(r)); len(left)+len(copies()) > 0 {
		t.Errorf("left %v and %q", left, copies())
	}
	r.home().WantFile(".codex/AGENTS.md", globalRule)
	r.home().WantFile(".claude/CLAUDE.md", Absent)
}
