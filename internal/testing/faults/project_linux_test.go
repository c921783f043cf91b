package faults

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"stet/canon"
	"stet/internal/testing/e2e"
)

// hangTimeout only guards against a hang.
const hangTimeout = 2 * time.Minute

func TestMain(m *testing.M) { os.Exit(e2e.Main(m)) }

// A project is a repository, with the person's home beside it.
type project struct {
	*testing.T
	top string
}

func (p project) path(name string) string { return filepath.Join(p.top, "repo", name) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newProject has a rule, a note, and the open question "footer", which claims web/.
func newProject(t *testing.T, top string) project {
	p := project{t, top}
	for name, text := range map[string]string{
		"billing/tax.go": "package billing\n\nfunc roundTax() {}\n",
		"web/page.html":  "<p>Hello</p>\n",
		"AGENTS.md":      "# Ours\n",
		"a.svg":          `<svg xmlns="http://www.w3.org/2000/svg"><circle r="1"/></svg>`,
		"b.svg":          `<svg xmlns="http://www.w3.org/2000/svg"><circle r="2"/></svg>`,
	} {
		p.write(name, text)
	}
	p.run("git", "init", "-q", "--template=")
	p.run("stet", "rule", "Log ids, never names")
	p.run("stet", "note", "tax is rounded once", "--globs", "billing/tax.go", "--anchor", "func roundTax(")
	p.run("stet", "ask", "Which footer?", "Thanks", "Goodbye", "--id", "footer", "--globs", "web/**", "--shuffle=false")
	return p
}

func (p project) write(name, text string) {
	must(p.T, os.MkdirAll(filepath.Dir(p.path(name)), 0o777))
	must(p.T, os.WriteFile(p.path(name), []byte(text), 0o666))
}

// copyTo replaces top with a copy of the project.
func (p project) copyTo(top string) project {
	must(p.T, os.RemoveAll(top))
	must(p.T, os.CopyFS(top, os.DirFS(p.top)))
	return project{p.T, top}
}

func (p project) command(program string, args ...string) *exec.Cmd {
	if strings.HasPrefix(program, "stet") {
		program = e2e.Binary(program)
	}
	ctx, cancel := context.WithTimeout(p.Context(), hangTimeout)
	p.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = p.path("")
	cmd.Env = []string{
		"PATH=" + filepath.Dir(e2e.Binary("stet")) + ":" + os.Getenv("PATH"),
		"HOME=" + filepath.Join(p.top, "home"), "STET_HOME=" + filepath.Join(p.top, "home", "stet"),
		"STET_NO_OPEN=1", "GIT_CONFIG_NOSYSTEM=1",
	}
	return cmd
}

func (p project) run(program string, args ...string) {
	p.Helper()
	out, err := p.command(program, args...).CombinedOutput()
	if err != nil {
		p.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
}

// hook prepares the event of an agent about to write a file.
func (p project) hook(name string) *exec.Cmd {
	cmd := p.command("stet-hook")
	cmd.Stdin = strings.NewReader(fmt.Sprintf(
		`{"hook_event_name":"PreToolUse","session_id":"s","cwd":%q,"tool_name":"Write","tool_input":{"file_path":%q,"content":"x"}}`,
		p.path(""), p.path(name)))
	return cmd
}

func (p project) wantGate() {
	p.Helper()
	if out, err := p.hook("web/page.html").Output(); err != nil || !strings.Contains(string(out), `"deny"`) || !strings.Contains(string(out), "footer") {
		p.Errorf("the claim does not gate: %v\n%s", err, out)
	}
}

// A state is what a project holds, in parts that must each change whole. It
// leaves out what differs from run to run: ids, numbers and times.
type state map[string]string

var digits = regexp.MustCompile(`[0-9]+`)

// state fails the test on damage, a verdict without its rule, or a question without its claim.
func (p project) state() state {
	p.Helper()
	store, err := canon.Open(p.path(""))
	must(p.T, err)
	s := state{}
	for _, kind := range []canon.Kind{canon.Rule, canon.Note} {
		list, err := store.Entries(kind)
		if err != nil || len(list.Problems) > 0 {
			p.Fatalf("the %ss are damaged: %v %v", kind, err, list.Problems)
		}
		for _, e := range list.Entries {
			s[fmt.Sprint(kind, "s")] += fmt.Sprintln(e.Text, e.Globs, e.Check)
		}
	}
	claims, _, err := store.Claims()
	must(p.T, err)
	for _, status := range []canon.Status{canon.Pending, canon.Decided, canon.Discarded} {
		items, broken, err := store.Items(status)
		if err != nil || len(broken) > 0 {
			p.Fatalf("the queue is damaged: %v %v", err, broken)
		}
		for _, it := range items {
			out, err := store.Outcome(it.ID)
			must(p.T, err)
			if !strings.Contains(s["rules"], out.Rule) {
				p.Errorf("the verdict on %s has the rule %q, and the canon does not", it.ID, out.Rule)
			}
			if status == canon.Pending && it.Proposal == nil && !strings.Contains(fmt.Sprint(claims), fmt.Sprint(it.ID, " ", it.Question, " ", it.Globs)) {
				p.Errorf("%s is open, and the claims are %v", it.ID, claims)
			}
			assets, _ := filepath.Glob(filepath.Join(store.ItemDir(status, it.ID), "*.svg"))
			s["item "+it.ID] = fmt.Sprintln(status, out.Verdict, out.Because, out.Rule)
			for _, asset := range assets {
				data, _ := os.ReadFile(asset)
				s["item "+it.ID] += string(data)
			}
		}
	}
	p.walk(func(name string) {
		hidden := strings.HasPrefix(name, "repo/.git/") || strings.HasPrefix(name, "repo/.stet/") || strings.Contains(name, "/learned/") ||
			strings.HasPrefix(name, "home/.cache/") || strings.Contains(name, "/personal/made/") // losing that record costs only an offer
		if !hidden && !isLeftover(name) {
			data, _ := os.ReadFile(filepath.Join(p.top, name))
			s[name] = digits.ReplaceAllString(strings.ReplaceAll(string(data), p.top, ""), "0")
		}
	})
	return s
}

func (p project) walk(visit func(name string)) {
	must(p.T, fs.WalkDir(os.DirFS(p.top), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			visit(name)
		}
		return err
	}))
}

// isLeftover reports whether a file is one that an interrupted write leaves behind.
// Files that the system locks do not count: they hold nothing once their process ends.
func isLeftover(name string) bool {
	return strings.HasSuffix(name, ".stet-tmp") || strings.Contains(name, "/stage-") ||
		strings.HasPrefix(name, "repo/") && strings.HasSuffix(name, ".lock") && filepath.Base(name) != "write.lock"
}

// wantOneOf checks that each part of the project is as it is in one of the states.
func (p project) wantOneOf(when string, states ...state) {
	p.Helper()
	now, parts := p.state(), map[string]bool{}
	for _, s := range append(states, now) {
		for part := range s {
			parts[part] = true
		}
	}
	for part := range parts {
		var wanted []string
		found := false
		for _, s := range states {
			wanted, found = append(wanted, s[part]), found || s[part] == now[part]
		}
		if !found {
			p.Errorf("%s: %s is %q, want one of %q", when, part, now[part], wanted)
		}
	}
}
