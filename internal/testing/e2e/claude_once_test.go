package e2e

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const (
	tabsRule   = "Always indent with tabs in every source file"
	colourRule = "Never write a colour as a literal in a component"
	queryRule  = "Always use sqlc for each database query"
)

// newImported returns a wired repository with rules imported from three files,
// two that were typed, and any more files.
func newImported(t *testing.T, more map[string]string) *Repo {
	t.Helper()
	t.Parallel()
	files := map[string]string{
		"AGENTS.md":            "- " + tabsRule + ".\n",
		"web/AGENTS.md":        "- " + colourRule + ".\n",
		".claude/rules/api.md": "---\npaths:\n  - \"api/**\"\n---\n- " + queryRule + ".\n",
		"web/a.js":             "a()\n", "web/b.js": "b()\n", "api/a.go": "package api\n", taxFile: taxSource,
	}
	maps.Copy(files, more)
	r := NewRepo(t, files)
	r.Stet("claude")
	r.Stet("import", "AGENTS.md", "web/AGENTS.md", ".claude/rules/api.md")
	r.Stet("rule", globalRule)
	r.Stet("rule", roundRule, "--globs", "billing/**")
	r.Stet("sync")
	for _, rule := range []string{tabsRule, colourRule, queryRule} {
		if rules := r.Read(".stet/RULES.md"); !strings.Contains(rules, rule) {
			t.Fatalf("%q was not imported:\n%s", rule, rules)
		}
	}
	return r
}

// awaitRecorded waits until the hook knows that so many contexts have each of rules.
func awaitRecorded(r *Repo, contexts int, rules ...string) {
	journals, _ := filepath.Glob(r.Path(".stet/sessions/*.told"))
	for _, rule := range rules {
		for end := time.Now().Add(15 * time.Second); time.Now().Before(end); time.Sleep(50 * time.Millisecond) {
			if strings.Count(r.Read(".stet/sessions/"+filepath.Base(journals[0])), rule) >= contexts {
				break
			}
		}
	}
}

func TestClaudeHasEachRuleOnce(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"AGENTS.md alone":   nil,
		"CLAUDE.md imports": {"CLAUDE.md": "@AGENTS.md\n"},
		"CLAUDE.md hides":   {"CLAUDE.md": "This is a shop.\n"},
		"CLAUDE.local.md":   {"CLAUDE.local.md": "My sandbox is on port 4000.\n"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newImported(t, files)
			reads := Do(Read(r.Path("web/a.js")), Read(r.Path("web/b.js")), Read(r.Path("api/a.go")), Read(r.Path(taxFile)))
			writes := func(name string) Step {
				return Do(Write(r.Path("web/"+name), "x\n"), Write(r.Path("api/"+name), "x\n"), Write(r.Path("billing/"+name), "x\n"))
			}
			// The client's reports come in the background. A real model takes long enough for them; the script waits.
			once := func(contexts int, step Step) Step {
				return step.After(func() { awaitRecorded(r, contexts, colourRule, queryRule) })
			}
			const plan, explore, work = "Plan the change", "Explore the shop", "Make the change"
			planner, explorer := Agent(plan), Agent(explore)
			planner.Input["subagent_type"], explorer.Input["subagent_type"] = "Plan", "Explore"
			s := Claude{
				Prompts:   []string{"Look.", "/compact", "Carry on."},
				Steps:     []Step{Do(planner, explorer), Do(Agent(work)), reads, once(4, writes("first")), {}, reads, writes("second")},
				Subagents: map[string][]Step{plan: {reads}, explore: {reads}, work: {reads, once(3, writes("third"))}},
			}.Run(r)

			unscoped := []string{tabsRule, globalRule}
			all := append([]string{colourRule, queryRule, roundRule}, unscoped...)
			for _, want := range []struct {
				when    string
				in      Conversation
				request int
				rules   []string
			}{
				{"at the start", s.Main, 0, unscoped},
				{"after reads", s.Main, 3, all},
				{"after writes", s.Main, 4, all},
				{"after compaction", s.Main, 5, unscoped},
				{"after compaction and writes", s.Main, 7, append([]string{roundRule}, unscoped...)},
				{"after Explore reads", s.Subagents[explore], 1, all},
				{"as Plan starts", s.Subagents[plan], 0, unscoped},
				{"after Plan reads", s.Subagents[plan], 1, all},
				{"as a worker starts", s.Subagents[work], 0, unscoped},
				{"after a worker writes", s.Subagents[work], 2, all},
			} {
				for _, rule := range want.rules {
					if n := strings.Count(want.in.request(t, want.request).Text, rule); n != 1 {
						t.Errorf("%s, the request holds %q %d times", want.when, rule, n)
					}
				}
			}
			// After a compaction the client may put back a file of scoped rules and not say so, so stet sends them too.
			for _, rule := range []string{colourRule, queryRule} {
				if n := strings.Count(s.Main[7].Text, rule); n < 1 || n > 2 {
					t.Errorf("after compaction, the request holds %q %d times", rule, n)
				}
			}
			s.Main.WantDone(t, 3)
			s.Main.WantDone(t, 6)
			s.Subagents[work].WantDone(t, 1)
		})
	}
}

func TestClaudeIsNotHeldForARuleThatItLookedUp(t *testing.T) {
	for name, lookUp := range map[string]Step{
		"tool":  Do(MCP("stet_rules", object{"path": "billing/new.go"})),
		"shell": bash("stet rules --path billing/new.go"),
	} {
		t.Run(name, func(t *testing.T) {
			r := newShop(t)
			s := Claude{Args: withShell, Steps: []Step{lookUp, Do(Write(r.Path("billing/new.go"), "new\n"))}}.Run(r)

			s.Main.WantDone(t, 0, roundRule)
			s.Main.WantDone(t, 1)
			s.Main.WantCount(t, roundRule, 2, 1)
		})
	}
}

func TestClaudeIsNotHeldForARuleThatItReadInItsSource(t *testing.T) {
	r := newImported(t, nil)
	s := Claude{Steps: []Step{Do(Read(r.Path("web/AGENTS.md"))), Do(Write(r.Path("web/new.js"), "new\n"))}}.Run(r)

	s.Main.WantDone(t, 1)
	s.Main.WantCount(t, colourRule, 2, 1)
}

// On resuming, the client gives the whole of a changed AGENTS.md again.
func TestClaudeResumesWithANewRuleOnce(t *testing.T) {
	r := newImported(t, nil)
	Claude{}.Run(r)
	const added = "Never leave a commented-out line behind"
	r.Stet("rule", added)
	s := Claude{Args: []string{"--continue"}, Steps: []Step{Do(Write(r.Path("new.txt"), "new\n"))}}.Run(r)

	s.Main.WantDone(t, 0)
	s.Main.WantCount(t, added, 1, 1)
}
