package faults

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"stet/internal/session"
)

// A write is one kind of change, with the setup that it needs beyond [newProject].
type write struct {
	name  string
	args  []string
	setUp func(project)
}

var decide = []string{"decide", "footer", "A", "--because", "Footers hold one line"}

func runsFirst(args ...string) func(project) { return func(p project) { p.run("stet", args...) } }

var writes = []write{
	{"note", []string{"note", "prices are in cents", "--globs", "billing/**"}, nil},
	{"rule", []string{"rule", "Write British spelling in prose"}, nil},
	{"edit", []string{"rule", "edit", "1", "Log ids, never addresses"}, nil},
	{"remove", []string{"rule", "remove", "1"}, nil},
	{"ask", []string{"ask", "Which logo?", "--image", "a.svg", "--image", "b.svg", "--globs", "billing/**", "--shuffle=false"}, nil},
	{"decide", decide, nil},
	{"undo", []string{"undo"}, runsFirst(decide...)},
	{"discard", []string{"undo", "footer"}, nil},
	{"accept", []string{"accept", "never-print-secrets"}, runsFirst("propose", "Never print secrets")},
	{"import", []string{"import"}, func(p project) {
		p.write(".cursorrules", "- Always use tabs for indentation\n- Never commit generated files\n")
	}},
	{"move", []string{"import", "--move"}, func(p project) {
		p.write("lib/CLAUDE.md", "- Always use tabs for indentation\n")
	}},
	{"sync", []string{"sync"}, runsFirst("sync", "--remove")},
	{"unsync", []string{"sync", "--remove"}, nil},
	{"wire", []string{"claude"}, func(p project) { p.write(".claude/settings.local.json", "{\"model\": \"ours\"}\n") }},
	{"unwire", []string{"gemini", "remove"}, func(p project) {
		p.write(".gemini/settings.json", "{ }\n")
		p.run("stet", "gemini")
	}},
	{"doctor", []string{"doctor", "--fix"}, func(p project) {
		must(p.T, os.Rename(p.path("billing/tax.go"), p.path("billing/vat.go")))
		p.write("AGENTS.md", "# Ours\n")
	}},
	{"learn", []string{"learn", "--from", "../history", "--brain", "none"}, func(p project) {
		p.write("../history/a.jsonl", history)
	}},
}

const history = `{"type":"user","uuid":"u1","sessionId":"s","cwd":"/w","timestamp":"2026-01-02T10:00:00Z","message":{"role":"user","content":"add tax to the invoice"}}
{"type":"assistant","uuid":"a1","sessionId":"s","cwd":"/w","message":{"role":"assistant","content":[{"type":"tool_use","id":"t1","name":"Edit","input":{"file_path":"/w/billing/tax.go"}}]}}
{"type":"user","uuid":"u2","sessionId":"s","cwd":"/w","timestamp":"2026-01-02T10:05:00Z","message":{"role":"user","content":"no, never use floats for money amounts"}}
`

// A trial is a write, and the states on either side of it when nothing goes wrong.
type trial struct {
	write
	start    project
	old, new state
}

func eachWrite(t *testing.T, test func(*testing.T, trial)) {
	base := newProject(t, t.TempDir())
	for _, w := range writes {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			tr := trial{write: w, start: project{t, base.top}.copyTo(t.TempDir())}
			if w.setUp != nil {
				w.setUp(tr.start)
			}
			done := tr.start.copyTo(t.TempDir())
			done.run("stet", w.args...)
			tr.old, tr.new = tr.start.state(), done.state()
			for part, now := range tr.new {
				if now != tr.old[part] {
					test(t, tr)
					return
				}
			}
			t.Fatal("the command changes nothing")
		})
	}
}

// recovers checks that a fault left nothing half done, and that a repeat finishes and clears up.
func (tr trial) recovers(p project, when string) {
	p.Helper()
	p.wantOneOf(when, tr.old, tr.new)

	// What a killed ask had gathered is kept for a day, in case the ask is only slow.
	staged, _ := filepath.Glob(p.path(".stet/sessions/stage-*"))
	for _, dir := range staged {
		must(p.T, os.Chtimes(dir, time.Time{}, time.Now().Add(-25*time.Hour)))
	}
	out, _ := p.command("stet", tr.args...).CombinedOutput() // it may refuse what is done already
	when += ", then a repeat that said " + strings.TrimSpace(string(out))
	p.wantOneOf(when, tr.new)
	p.walk(func(name string) {
		if isLeftover(name) {
			p.Errorf("%s: %s is left behind", when, name)
		}
	})
	if news, _ := session.NewsOf(p.path(".stet"), "footer"); strings.HasPrefix(tr.new["item footer"], "decided") && news.Status != "decided" {
		p.Errorf("%s: no agent will hear of the verdict", when)
	}
}
