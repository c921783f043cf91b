package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"stet/internal/browser/browsertest"
)

// An example is a command from the docs or the help, and the output shown below it.
type example struct{ command, output string }

// TestExamples runs each block of stet commands in the README, the guides, the
// reference and the help, in a repository of its own. testdata/examples.txtar sets the scene.
func TestExamples(t *testing.T) {
	t.Parallel()
	scene, err := txtar.ParseFile(filepath.Join("testdata", "examples.txtar"))
	check(t, err)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><meta name="viewport" content="width=device-width"><h1>%d</h1>`, len(r.URL.Path)+int(r.URL.Path[1]))
	}))
	t.Cleanup(site.Close)

	blocks := exampleBlocks(t)
	if len(blocks) < 40 {
		t.Fatalf("found only %d blocks of examples", len(blocks))
	}
	for name, block := range blocks {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := NewRepo(t, nil)
			for _, f := range scene.Files {
				if name, ok := strings.CutPrefix(f.Name, "repo/"); ok {
					r.Write(name, string(f.Data))
				}
			}
			r.WriteHome(".gitconfig", "[user]\nname = you\nemail = you@example.com\n")
			r.output("bash", []string{"-ec", string(scene.Comment)})
			if first := block[0].command; strings.HasPrefix(first, "stet learn") || strings.HasPrefix(first, "stet mirror") {
				giveHistory(r)
			}
			for _, e := range block {
				exit := 0
				for _, f := range scene.Files {
					if when, start, _ := strings.Cut(f.Name, " "); !strings.HasPrefix(e.command+"$", start) {
						continue
					} else if when == "before" {
						r.output("bash", []string{"-ec", string(f.Data)})
					} else if when == "fails" {
						exit = 1
					}
				}
				e.run(t, r, exit, site.URL)
			}
		})
	}
}

var (
	// codeBlock matches a fenced block of Markdown, with its language and its text.
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	serves    = regexp.MustCompile(`^stet( serve.*| demo)?$`)
	// varies matches what differs between runs: ids, commits, times and the shuffle.
	varies = regexp.MustCompile(`(edit|id) \w{6}\b|, last .*|\([0-9a-f]{8}\)|\d{4}-\d\d-\d\d|(revealed|chosen): .*`)
)

func (e example) run(t *testing.T, r *Repo, exit int, site string) {
	t.Helper()
	if strings.Contains(e.command, "localhost:3000") {
		browsertest.Need(t)
	}
	if _, err := exec.LookPath("jq"); err != nil && strings.Contains(e.command, "| jq ") && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	command := strings.NewReplacer(
		"http://localhost:3000", site, "/opt/stet/stet-hook", "'"+Binary("stet-hook")+"'", "mise exec --", "env --", " DIR", " ~/.claude/projects",
	).Replace(e.command)
	if serves.MatchString(command) {
		wantJudge(t, r, command)
		return
	}
	if strings.Contains(command, "--pattern") {
		command = "PATH='" + filepath.Dir(installedClient(t, "ast-grep", "ast-grep")) + "':$PATH; " + command
	}
	cmd := r.Command("bash", "-o", "pipefail", "-c", command)
	var out Outcome
	if strings.Contains(command, "--brain claude") {
		out = Brain{Client: "claude", Steps: []Step{Say(`{"categories": [], "rules": []}`)}}.Run(r, cmd)
	} else {
		out = serve(t, cmd, nil, nil, nil)
	}
	if out.Exit != exit || e.output != "" && varies.ReplaceAllString(out.Stdout, "…") != varies.ReplaceAllString(e.output, "…") {
		t.Fatalf("$ %s\nexit %d, want %d; it printed:\n%s%s\nthe example shows:\n%s", e.command, out.Exit, exit, out.Stdout, out.Stderr, e.output)
	}
}

// wantJudge checks that a command prints the address of a page, and then stops it.
func wantJudge(t *testing.T, r *Repo, command string) {
	t.Helper()
	cmd := r.Command("bash", "-c", "exec "+command)
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	defer func() {
		_ = cmd.Process.Signal(syscall.SIGINT)
		_, _ = io.Copy(io.Discard, stdout)
		_ = cmd.Wait()
	}()
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "http://127.0.0.1:") {
			return
		}
	}
	t.Fatalf("$ %s\nprinted no address", command)
}

// exampleBlocks returns the examples by where they stand.
func exampleBlocks(t *testing.T) map[string][]example {
	t.Helper()
	blocks := map[string][]example{}
	pages, err := filepath.Glob(filepath.Join(moduleRoot(), "docs", "*", "*.md"))
	check(t, err)
	for _, page := range append(pages, filepath.Join(moduleRoot(), "README.md")) {
		text, err := os.ReadFile(page)
		check(t, err)
		for i, m := range codeBlock.FindAllStringSubmatch(string(text), -1) {
			if block := parseExamples(m[2], m[1] == "sh"); slices.ContainsFunc(block, example.runsStet) {
				blocks[fmt.Sprint(filepath.Base(page), "-", i+1)] = block
			}
		}
	}
	r := NewRepo(t, nil)
	for line := range strings.Lines(r.Stet("complete", "")) {
		name, _, _ := strings.Cut(line, "\t")
		_, rest, _ := strings.Cut(r.Stet("help", name), "\n    $ ")
		shown := regexp.MustCompile(`\n\n\S`).Split(rest, 2)[0] // prose may follow
		blocks["help-"+name] = parseExamples("$ "+strings.ReplaceAll(shown, "\n    ", "\n"), false)
	}
	return blocks
}

func (e example) runsStet() bool { return strings.HasPrefix(e.command+" ", "stet ") }

// parseExamples reads commands after "$ " with their output or, if bare, a command on each line.
func parseExamples(text string, bare bool) (block []example) {
	comment := regexp.MustCompile(`  +#.*`)
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", "")) {
		if command, ok := strings.CutPrefix(line, "$ "); ok || bare {
			block = append(block, example{command: strings.TrimSpace(comment.ReplaceAllString(command, ""))})
		} else if len(block) > 0 {
			block[len(block)-1].output += line
		}
	}
	return block
}
