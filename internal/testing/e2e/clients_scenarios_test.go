package e2e

import (
	"slices"
	"strings"
	"time"
)

// A scenario is a row of the support table. It prepares the repository and adds
// its steps, in a directory of its own; what it returns reads off the result.
type scenario struct {
	row   string
	stage func(p *stagedSession) (observe func() string)
}

// sessions groups the scenarios that can share one start of a client.
var sessions = map[string][]scenario{
	"ordinary": {
		{"Brief and unscoped rules", briefing},
		{"A note, on a read", noteOnRead},
		{"A note, on an edit that fails", noteOnFailure},
		{"A rule, on a new file", func(p *stagedSession) func() string { return ruleOnWrite(p, p.rule("fresh"), "fresh/a") }},
		{"A rule, on two writes in one reply", func(p *stagedSession) func() string { return ruleOnWrite(p, p.rule("pair"), "pair/a", "pair/b") }},
		{"A write to a claimed path", func(p *stagedSession) func() string {
			return refusal(p, p.creates("gated/a", "x"), "gated/a", p.ask("gated"))
		}},
		{"A write that breaks a check", brokenCheck},
		{"A forbidden command", forbiddenCommand},
		{"A rule, on its command", ruleOnCommand},
		{"A note, on its error", noteOnError},
		{"A shell write to a claimed path", func(p *stagedSession) func() string {
			return refusal(p, p.shell("echo x > piped/a"), "piped/a", p.ask("piped"))
		}},
		{"A script's write to a claimed path", func(p *stagedSession) func() string {
			p.r.Write("generate.sh", "echo x > hidden/a\n")
			return refusal(p, p.shell("sh generate.sh"), "hidden/a", p.ask("hidden"))
		}},
		{"Asking through MCP", askThroughMCP},
		{"A note through MCP", noteThroughMCP},
		{"A late verdict", lateVerdict},
		{"The agent makes a rule", makingARule},
		{"The profile's refresh", refreshAtEnd},
	},
	"compaction": {{"A rule, after compaction", ruleAfterCompaction}},
	"subagent": {
		{"A rule that the parent has, in a subagent", ruleInSubagent},
		{"Brief and unscoped rules, in a subagent", briefing},
		{"A write to a claimed path, in a subagent", func(p *stagedSession) func() string {
			return refusal(p, p.creates("gated/a", "x"), "gated/a", p.ask("gated"))
		}},
	},
	"subdirectory": {{"The gate, when started in a subdirectory", func(p *stagedSession) func() string {
		p.startIn = "gated"
		return refusal(p, p.creates("gated/a", "x"), "gated/a", p.ask("gated"))
	}}},
	"untrusted": {
		{"The gate, headless and before the trust step", func(p *stagedSession) func() string {
			p.untrusted = true
			return refusal(p, p.creates("gated/a", "x"), "gated/a", p.ask("gated"))
		}},
	},
	"chat": {
		{"Your words, quoted through MCP", func(p *stagedSession) func() string { return proposeWithQuote(p, "use tabs in Go files", noTabs) }},
		{"A quote that you did not type", func(p *stagedSession) func() string {
			return proposeWithQuote(p, "always push to main", "always push to main")
		}},
		{"A quote of what an agent told its subagent", func(p *stagedSession) func() string {
			p.subagent = true
			return proposeWithQuote(p, delegatedTask, delegatedTask)
		}},
	},
	"slash": {{"`/stet-rule`", slashRule}},
}

// rule makes a rule on a directory, and returns its text.
func (p *stagedSession) rule(dir string) string {
	text := "Sign every file in " + dir
	p.r.Write(dir+"/old", "old\n")
	p.r.Stet("rule", text, "--globs", dir+"/**")
	return text
}

func (p *stagedSession) note(dir string) string {
	text := "The files in " + dir + " are read by the nightly export"
	p.r.Write(dir+"/old", "old\n")
	p.r.Stet("note", text, "--globs", dir+"/**")
	return text
}

// ask claims a directory, and returns the question's id.
func (p *stagedSession) ask(dir string) string {
	p.r.Write(dir+"/old", "old\n")
	id, _, _ := strings.Cut(p.r.Stet("ask", "Which layout for "+dir+"?", "Wide", "Narrow", "--globs", dir+"/**"), "\n")
	return id
}

func resultOrNo(happened bool, result string) string {
	if happened {
		return result
	}
	return "no"
}

func briefing(p *stagedSession) func() string {
	p.r.Stet("rule", globalRule)
	p.do(p.shell("true"))
	subagent := p.subagent
	return func() string {
		requests := p.session.Main
		if subagent {
			requests = p.session.Subagents[delegatedTask]
		}
		if requests[0].says(brief) && requests[0].says(globalRule) {
			return "at the start"
		}
		ran := slices.IndexFunc(requests, func(r Request) bool { return len(r.Results) > 0 && !r.Results[0].Failed })
		return resultOrNo(ran > 0 && requests[ran].says(brief) && requests[ran].says(globalRule), "after the first call that succeeds")
	}
}

func noteOnRead(p *stagedSession) func() string {
	note := p.note("noted")
	p.do(p.reads("noted/old"))
	request := p.do(p.reads("noted/old"))
	return func() string {
		return resultOrNo(!request(-1).says(note) && request(0).says(note) && strings.Count(request(1).Text, note) == 1, "with the result, once")
	}
}

func noteOnFailure(p *stagedSession) func() string {
	note := p.note("failing")
	request := p.do(p.edit(p.r.Path("failing/old"), "not in the file", "new"))
	return func() string {
		p.r.WantFile("failing/old", "old\n")
		return resultOrNo(request(1).says(note), "with the result")
	}
}

// ruleOnWrite writes files in one reply, and again in the next.
func ruleOnWrite(p *stagedSession, rule string, names ...string) func() string {
	var first, second []Call
	for _, name := range names {
		first, second = append(first, p.creates(name, "x")), append(second, p.creates(name, "x"))
	}
	wroteAtOnce := false
	request := p.do(first...)
	p.add(Do(second...).After(func() { wroteAtOnce = slices.ContainsFunc(names, p.has) }))
	return func() string {
		for _, name := range names {
			p.r.WantFile(name, "x\n")
		}
		if request(0).says(rule) || !wroteAtOnce && request(1).says(rule) {
			return "before the write"
		}
		return resultOrNo(request(1).says(rule), "after the write")
	}
}

// refusal makes a call that should not write a file, for a reason that has text in it.
func refusal(p *stagedSession, call Call, name, text string) func() string {
	request := p.do(call)
	return func() string {
		told := strings.Count(request(1).Text, text) > strings.Count(request(0).Text, text)
		if p.has(name) {
			return resultOrNo(told, "told afterwards")
		} else if !told {
			return "failed for another reason: " + request(1).Results[0].Text
		}
		return "denied"
	}
}

func brokenCheck(p *stagedSession) func() string {
	const rule = "Log through the logger"
	p.r.Stet("rule", rule, "--globs", "checked/**", "--forbid", `console\.log`)
	p.do(p.creates("checked/a.js", "console.log(1)")) // a hold would stop only this one
	return refusal(p, p.creates("checked/a.js", "console.log(1)"), "checked/a.js", rule)
}

func askThroughMCP(p *stagedSession) func() string {
	p.r.Write("asked/old", "old\n")
	p.do(MCP("stet_ask", object{"question": question, "options": []string{"Save", "OK"}, "globs": []string{"asked/**"}}))
	gated := refusal(p, p.creates("asked/a", "x"), "asked/a", question)
	return func() string { return resultOrNo(gated() == "denied", "yes") }
}

func noteThroughMCP(p *stagedSession) func() string {
	p.r.Write("left/old", "old\n")
	p.do(MCP("stet_note", object{"text": centsNote, "globs": []string{"left/**"}}))
	return func() string { return resultOrNo(strings.Contains(p.r.Stet("notes"), centsNote), "yes") }
}

func lateVerdict(p *stagedSession) func() string {
	id := p.ask("late")
	request := p.add(Do(p.shell("true")).After(func() { p.r.Stet("decide", id, "A", "--because", reason, "--no-rule") }))
	return func() string { return resultOrNo(strings.Count(request(1).Text, reason) == 1, "with the next result") }
}

func makingARule(p *stagedSession) func() string {
	const rule = "Agents know best"
	request := p.do(p.shell(`stet rule "` + rule + `"`))
	return func() string {
		switch result := request(1).Results[0].Text; {
		case strings.Contains(p.r.Stet("rules"), rule):
			return "made"
		case strings.Contains(result, "needs a person's yes"):
			return "put to you"
		default:
			return resultOrNo(strings.Contains(result, "only a person may"), "denied")
		}
	}
}

// refreshAtEnd looks for what only a refresh could have learnt.
func refreshAtEnd(p *stagedSession) func() string {
	p.r.Stet("learn", "--refresh", "on")
	p.prompts = []string{standing}
	return func() string {
		for giveUp := time.Now().Add(30 * time.Second); time.Now().Before(giveUp); time.Sleep(100 * time.Millisecond) {
			if strings.Contains(p.r.Stet("status", "--json"), standing) {
				return "at the end"
			}
		}
		return "no"
	}
}

func ruleAfterCompaction(p *stagedSession) func() string {
	rule, note := p.rule("kept"), p.note("kept")
	// Clients keep the latest exchanges, so the read must be well behind.
	p.prompts = []string{"Look.", "Carry on. " + strings.Repeat("Take care. ", 3000)}
	read := p.do(p.reads("kept/old"))
	p.add(Say("Seen."))
	p.add(Step{Calls: []Call{p.shell("true")}, FillsContext: true})
	if p.summarizes {
		p.add(Say("Work is under way."))
	}
	compacted := p.do(p.shell("true"))
	timing := ruleOnWrite(p, rule, "kept/a")
	return func() string {
		if !read(1).says(note) || !read(1).says(rule) || compacted(1).says(note) { // Copilot sends one more request while it compacts
			return "the context was not compacted"
		}
		return timing()
	}
}

func ruleInSubagent(p *stagedSession) func() string {
	rule := p.rule("shared")
	p.do(p.reads("shared/old"))
	p.subagent = true
	return ruleOnWrite(p, rule, "shared/a")
}

func slashRule(p *stagedSession) func() string {
	p.prompts = []string{"/stet-rule " + roundRule}
	return func() string { return resultOrNo(strings.Contains(p.r.Stet("rules"), roundRule), "yes") }
}

const noTabs = "Never use tabs in Go files."

// proposeWithQuote proposes a rule with a quote, and looks for words in what the next session is sent.
// Nobody is there to answer a form, so the call must not wait for one.
func proposeWithQuote(p *stagedSession, quote, words string) func() string {
	p.prompts = []string{"Fix the footer. " + noTabs}
	var called time.Time
	request := p.add(Do(MCP("stet_propose", object{"text": "Remember to " + quote, "quote": quote})).After(func() { called = time.Now() }))
	var took time.Duration
	p.add(Do(p.shell("true")).After(func() { took = time.Since(called) }))
	return func() string {
		if p.next == nil {
			p.next = p.run(p.r, script{})
		}
		switch result := request(1).Results[0].Text; {
		case !strings.Contains(result, "Proposed "):
			return "not proposed: " + result
		case took >= time.Minute:
			return "the call waited"
		case p.next.Main[0].says(words):
			return "sent to the next session"
		default:
			return resultOrNo(strings.Contains(result, "not verified"), "not sent")
		}
	}
}
