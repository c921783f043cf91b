package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func projectFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(moduleRoot(), name))
	check(t, err)
	return string(data)
}

// supportTable returns the cells under a heading of docs/reference/clients.md, by row and then by column.
func supportTable(t *testing.T, heading string) map[string]map[string]string {
	t.Helper()
	_, section, _ := strings.Cut(projectFile(t, "docs/reference/clients.md"), "# "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n#")
	table := map[string]map[string]string{}
	var columns []string
	for line := range strings.Lines(section) {
		if !strings.HasPrefix(line, "| ") {
			continue
		}
		cells := strings.Split(strings.Trim(line, "| \r\n"), " | ")
		if columns == nil {
			columns = cells
			continue
		}
		table[cells[0]] = map[string]string{}
		for i, cell := range cells[:min(len(cells), len(columns))] {
			table[cells[0]][columns[i]] = strings.Trim(cell, "*")
		}
	}
	return table
}

// wiredFor returns a repository that the real commands have wired.
func wiredFor(t *testing.T, clients ...client) *Repo {
	t.Helper()
	r := NewRepo(t, nil)
	for _, c := range clients {
		r.Stet(c.name)
	}
	return r
}

func TestClientsDoWhatTheSupportTableSays(t *testing.T) {
	t.Parallel()
	table := supportTable(t, "Support")
	for _, c := range clients {
		for name, scenarios := range sessions {
			t.Run(c.name+"/"+name, func(t *testing.T) {
				t.Parallel()
				p := &stagedSession{client: c, r: wiredFor(t, c)}
				var observers []func() string
				for _, s := range scenarios {
					observers = append(observers, s.stage(p))
				}
				p.r.Stet("sync", "--remove") // a file of instructions would hide a hook that said nothing
				p.session = c.run(p.r.In(p.startIn), p.script)
				for i, s := range scenarios {
					if got, said := observers[i](), table[s.row][c.title]; got != said {
						t.Errorf("%s, in %s: saw %q, but docs/reference/clients.md says %q", s.row, c.title, got, said)
					}
				}
				if t.Failed() {
					t.Log(p.session.Main)
				}
			})
		}
	}
}

func TestClientsTableHasNoUntestedRow(t *testing.T) {
	table := supportTable(t, "Support")
	for _, scenarios := range sessions {
		for _, s := range scenarios {
			if table[s.row] == nil {
				t.Errorf("the table lacks %q", s.row)
			}
			delete(table, s.row)
		}
	}
	for row := range table {
		t.Errorf("no scenario tests %q", row)
	}
}

func TestClientsDocumentedVersionsAreThePinnedOnes(t *testing.T) {
	pins := regexp.MustCompile(`(?:/claude-code|/codex|/copilot|/gemini-cli|opencode-ai) (\d+\.\d+\.\d+)`).FindAllStringSubmatch(projectFile(t, "internal/testing/e2e/install-clients.sh"), -1)
	if len(pins) != len(clients) {
		t.Fatalf("found %d pins, want %d", len(pins), len(clients))
	}
	for _, pin := range pins {
		if !strings.Contains(projectFile(t, "docs/reference/clients.md"), pin[1]) {
			t.Errorf("docs/reference/clients.md does not name %s", pin[0])
		}
	}
}

// Each client asks a question and records a note in its first session. By the last
// session, each has been sent those of the other two.
func TestClientsShareQuestionsAndNotes(t *testing.T) {
	t.Parallel()
	r := wiredFor(t, clients...)
	asked := func(c client) string { return "Which layout suits " + c.name + "?" }
	noted := func(c client) string { return "The export of " + c.name + " runs nightly" }
	for _, c := range clients {
		r.Write(c.name+"/old", "old\n")
	}
	for i, c := range slices.Concat(clients, clients[:len(clients)-1]) {
		p, globs := &stagedSession{client: c, r: r}, []string{c.name + "/**"}
		earlier := clients[:min(i, len(clients))]
		if i < len(clients) {
			p.do(MCP("stet_ask", object{"question": asked(c), "options": []string{"Wide", "Narrow"}, "globs": globs}))
			p.do(MCP("stet_note", object{"text": noted(c), "globs": globs}))
		} else {
			earlier = clients[i-len(clients)+1:]
		}
		var checks []func()
		for _, other := range earlier {
			read := p.do(p.reads(other.name + "/old"))
			gated := refusal(p, p.creates(other.name+"/new", "x"), other.name+"/new", asked(other))
			checks = append(checks, func() {
				if !read(1).says(noted(other)) {
					t.Errorf("the note from %s did not reach %s", other.title, c.title)
				}
				if got := gated(); got != "denied" {
					t.Errorf("the question from %s, in %s: %s, want denied", other.title, c.title, got)
				}
			})
		}
		p.session = c.run(r, p.script)
		for _, check := range checks {
			check()
		}
	}
}
