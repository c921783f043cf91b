package e2e

import (
	"slices"
	"testing"
)

const buttonID = "which-word"

var askButton = Do(MCP("stet_ask", object{"question": "Which word?", "options": []string{"Save", "OK"}, "globs": []string{"web/**"}}))

func TestClaudeHearsALateVerdictAtTheNextEvent(t *testing.T) {
	for name, next := range map[string]func(r *Repo) Step{
		"a read":          func(r *Repo) Step { return Do(Read(r.Path("web/src/app.js"))) },
		"reads at once":   func(r *Repo) Step { return Do(slices.Repeat([]Call{Read(r.Path(taxFile))}, 8)...) },
		"another tool":    func(*Repo) Step { return Do(Call{"CronList", object{}}) },
		"a failed call":   func(*Repo) Step { return bash("ls no-such-file") },
		"a held write":    func(r *Repo) Step { return Do(Write(r.Path(taxFile), "")) },
		"a refused call":  func(*Repo) Step { return bash("make install") },
		"an invalid call": func(*Repo) Step { return Do(Call{"Read", object{}}) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newShop(t)
			s := Claude{Prompts: []string{"Label it.", "Carry on."}, Steps: []Step{
				askButton,
				Do(MCP("stet_await", object{"id": buttonID, "timeout_seconds": 0.1})),
				next(r).After(func() { r.Stet("decide", buttonID, "A", "--because", reason, "--no-rule") }),
			}}.Run(r)
			s.Main.WantDone(t, 1, "pending")
			s.Main.WantFirst(t, reason, 3)
			s.Main.WantCount(t, reason, 4, 1)
		})
	}
}

func TestClaudeExitsHeadlessAndHearsAtTheNextStart(t *testing.T) {
	for name, oneShot := range map[string]bool{"one prompt": true, "a stream of prompts": false} {
		t.Run(name, func(t *testing.T) {
			r := newShop(t)
			first := Claude{OneShot: oneShot, Steps: []Step{askButton}}.Run(r)
			first.Main.WantDone(t, 0, "pending")
			if first.HookRuns["Stop"] != 2 || first.HookErrors != nil {
				t.Errorf("hooks ran %v, with errors %q; want Stop's and the waker", first.HookRuns, first.HookErrors)
			}
			r.Stet("decide", buttonID, "A", "--because", reason, "--no-rule")
			Claude{}.Run(r).Main.WantCount(t, reason, 0, 1)
			Claude{}.Run(r).Main.WantFirst(t, reason, Never)
		})
	}
}

func TestClaudeLosesAVerdictThatItAwaited(t *testing.T) {
	for name, await := range map[string]Step{
		"through MCP": Do(MCP("stet_await", object{"id": buttonID})),
		"in a shell":  bash("stet await " + buttonID),
		"as JSON":     bash("stet await --json " + buttonID),
	} {
		t.Run(name, func(t *testing.T) {
			r := newShop(t)
			look := Do(Read(r.Path("web/src/app.js")))
			s := Claude{Args: []string{"--allowedTools", "Bash(stet await *)"}, Steps: []Step{
				askButton,
				await.After(func() { r.Stet("decide", buttonID, "A", "--because", `Verbs "act" & <nouns> don't`, "--rule", reason) }),
				look.After(func() { r.Stet("undo") }),
				look,
			}}.Run(r)
			s.Main.WantDone(t, 1, reason)
			s.Main.WantCount(t, reason, 2, 1)
			s.Main.WantFirst(t, "was undone", 3)
			s.Main.WantFirst(t, "withdrawn and no longer apply:\n- rule 3: "+reason, 3)
			s.Main.WantCount(t, "was undone", 4, 1)
			s.Main.WantCount(t, "withdrawn", 4, 1)
		})
	}
}

func TestClaudeTellsASubagentMidTurn(t *testing.T) {
	r := newShop(t)
	const task = "Tidy the billing code"
	look := Do(Read(r.Path("web/src/app.js")))
	s := Claude{Steps: []Step{Do(Agent(task))}, Subagents: map[string][]Step{task: {
		Do(Read(r.Path(taxFile))),
		askButton,
		look.After(func() {
			r.Stet("decide", buttonID, "A", "--because", reason, "--no-rule")
			r.Stet("rule", "remove", "1")
		}),
	}}}.Run(r)
	s.Subagents[task].WantFirst(t, reason, 3)
	s.Subagents[task].WantFirst(t, "no longer apply:\n- rule 1: "+roundRule, 3)
	s.Main.WantFirst(t, reason, 1)
	s.Main.WantFirst(t, roundRule, Never)
}
