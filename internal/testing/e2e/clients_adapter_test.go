package e2e

import (
	"slices"
	"strings"
)

// A client translates the steps of a scenario into the tool calls of one real program.
type client struct {
	name, title string // as in "stet NAME", and in the support table
	read        func(path string) Call
	create      func(path, line string) Call
	shell       func(command string) Call
	// edit replaces a line of a file.
	edit func(path, from, to string) Call
	// summarizes says that a compaction takes one of the script's steps.
	summarizes bool
	run        func(*Repo, script) *Session
}

// A script describes a session in a way that any client can run.
type script struct {
	prompts []string
	steps   []Step
	// delegated, if any, are the steps of a subagent that starts after the others.
	// Their requests are the session's Subagents[delegatedTask].
	delegated []Step
	untrusted bool
	goesOn    bool // after the model has ended a turn, with no prompt
}

const delegatedTask = "Do the delegated part"

var clients = []client{
	{
		name: "claude", title: "Claude Code", read: Read, edit: Edit,
		create: func(path, line string) Call { return Write(path, line+"\n") },
		shell:  func(command string) Call { return Call{"Bash", object{"command": command}} },
		run: func(r *Repo, s script) *Session {
			c := Claude{Prompts: s.prompts, Steps: s.steps, Args: []string{"--allowedTools", "Bash"}}
			if s.delegated != nil {
				c.Steps, c.Subagents = append(c.Steps, Do(Agent(delegatedTask))), map[string][]Step{delegatedTask: s.delegated}
			}
			return c.Run(r) // the rig never trusts a folder
		},
	},
	{
		name: "codex", title: "Codex", shell: Shell, summarizes: true,
		read:   func(path string) Call { return Shell("cat " + path) },
		create: func(path, line string) Call { return Patch("*** Add File: "+path, "+"+line) },
		edit:   func(path, from, to string) Call { return Patch("*** Update File: "+path, "@@", "-"+from, "+"+to) },
		run: func(r *Repo, s script) *Session {
			steps := s.inline(CodexAgent(delegatedTask), Step{})
			return s.separate(Codex{Prompts: s.prompts, Steps: steps, Unreviewed: s.untrusted}.Run(r))
		},
	},
	{
		name: "gemini", title: "Gemini CLI", read: GeminiRead, shell: GeminiShell, edit: GeminiEdit,
		create: func(path, line string) Call { return GeminiWrite(path, line+"\n") },
		run: func(r *Repo, s script) *Session {
			steps := s.inline(Do(GeminiAgent(delegatedTask)), Do(GeminiAgentDone()))
			return s.separate(Gemini{Prompts: s.prompts, Steps: steps, Untrusted: s.untrusted}.Run(r))
		},
	},
	{
		name: "copilot", title: "Copilot CLI", read: CopilotRead, shell: CopilotShell, edit: CopilotEdit,
		create: func(path, line string) Call { return CopilotWrite(path, line+"\n") },
		run: func(r *Repo, s script) *Session {
			steps := s.inline(Do(CopilotAgent(delegatedTask)), Step{})
			return s.separate(Copilot{Prompts: s.prompts, Steps: steps, Untrusted: s.untrusted}.Run(r))
		},
	},
	{
		name: "opencode", title: "OpenCode", read: OpenCodeRead, shell: OpenCodeShell, edit: OpenCodeEdit,
		create: func(path, line string) Call { return OpenCodeWrite(path, line+"\n") },
		run: func(r *Repo, s script) *Session {
			steps := s.inline(Do(OpenCodeAgent(delegatedTask)), Step{})
			return s.separate(OpenCode{Prompts: s.prompts, Steps: steps, Serves: s.goesOn}.Run(r))
		},
	},
}

// inline is for a rig that answers a subagent from the one list of steps.
func (s script) inline(start, end Step) []Step {
	if s.delegated == nil {
		return s.steps
	}
	return slices.Concat(s.steps, []Step{start}, s.delegated, []Step{end})
}

func (s script) separate(played *Session) *Session {
	if s.delegated != nil {
		first := len(s.steps) + 1
		played.Subagents = map[string]Conversation{delegatedTask: played.Main[first : first+len(s.delegated)+1]}
	}
	return played
}

// A stagedSession is one run of a client. Several scenarios add steps to it
// before it runs, and each then reads its own result from it.
type stagedSession struct {
	client
	script
	r        *Repo
	startIn  string
	subagent bool // steps are being added for one
	session  *Session
	next     *Session // one after it, if a scenario needed that
}

// add appends a step and returns a way to read, after the session, the request
// that came later by so many: 0 is what the model knew when it took the step.
func (p *stagedSession) add(step Step) (request func(later int) Request) {
	steps, subagent := &p.steps, p.subagent
	if subagent {
		steps = &p.delegated
	}
	n := len(*steps)
	*steps = append(*steps, step)
	return func(later int) Request {
		if subagent {
			return p.session.Subagents[delegatedTask].request(p.r.t, n+later)
		}
		return p.session.Main.request(p.r.t, n+later)
	}
}

func (p *stagedSession) do(calls ...Call) func(later int) Request { return p.add(Do(calls...)) }

func (p *stagedSession) reads(name string) Call { return p.read(p.r.Path(name)) }

func (p *stagedSession) creates(name, line string) Call { return p.create(p.r.Path(name), line) }

func (p *stagedSession) has(name string) bool { return p.r.Read(name) != Absent }

func (r Request) says(text string) bool { return strings.Contains(r.Text, text) }
