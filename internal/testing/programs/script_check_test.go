package programs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

func init() { commands["sarif"] = cmdSARIF }

// astGrepDir is where "make test" installs ast-grep.
func astGrepDir() string {
	dir, _ := filepath.Abs(filepath.Join(".tools", "ast-grep", "node_modules", ".bin"))
	return dir
}

// hasAstGrep fails in CI, where a skip would pass unseen.
func hasAstGrep() (bool, error) {
	_, err := os.Stat(filepath.Join(astGrepDir(), "ast-grep"))
	if err != nil && os.Getenv("CI") != "" {
		return false, fmt.Errorf("%w; run: make clients", err)
	}
	return err == nil, nil
}

// sarif FILE checks a file against the published schema.
func cmdSARIF(ts *testscript.TestScript, neg bool, args []string) {
	schema, err := jsonschema.NewCompiler().Compile(filepath.Join("testdata", "sarif", "sarif-schema-2.1.0.json"))
	ts.Check(err)
	log, err := jsonschema.UnmarshalJSON(strings.NewReader(ts.ReadFile(args[0])))
	ts.Check(err)
	if err := schema.Validate(log); (err != nil) != neg {
		ts.Fatalf("validating gave: %v", err)
	}
}

const agreementRules = "## 1 — No logs\n\nGlobs: `src/**`\n\nForbid: `log\\(\\w*\\)`\n\n" +
	"## 2 — Name the licence\n\nGlobs: `**/*.js`\n\nRequire: `^// Licence$`\n\n" +
	"## 3 — No markers\n\nForbid: `(?i)fixme$`\n\n" +
	"## 4 — No calls in code\n\nGlobs: `lib/**`\n\nForbid: `g\\(`\n\nIn: `code`\n\nUnless: `\\(b\\)`\n\nUnless-file: `^é`\n\n" +
	"## 5 — Plain comments\n\nGlobs: `**/*.go`\n\nForbid: `x`\n\nIn: `comments`\n\nAllow: `src/a b/3.go # an old file`\n\n" +
	"## 6 — Plain strings\n\nGlobs: `lib/**`\n\nForbid: `o`\n\nIn: `strings`\n\nWarn: `yes`\n"

// Each edit is sent to the hook, then made and given to stet check, in both of its ways to compare.
func TestTheHookAndCheckAgreeOnAnyEdit(t *testing.T) {
	const edits = 250
	root, rules := t.TempDir(), agreementRules
	if installed, err := hasAstGrep(); err != nil {
		t.Fatal(err)
	} else if installed {
		rules += "\n## 9 — No traces\n\nGlobs: `src/**`\n\nPattern: `trace($$$)`\n"
	}
	run := func(input []byte, argv ...string) []byte {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Dir, cmd.Stdin, cmd.Env = root, bytes.NewReader(input), []string{"PATH=" + astGrepDir() + string(os.PathListSeparator) + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "STET_NO_OPEN=1"}
		out, err := cmd.Output()
		if err != nil && argv[0] != "stet" {
			t.Fatalf("%v: %v", argv, err)
		}
		return out
	}
	write := func(name, text string) {
		name = filepath.Join(root, name)
		_ = os.MkdirAll(filepath.Dir(name), 0o777)
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	run(nil, "git", "init")
	write(".stet/RULES.md", rules)
	changes := make([]randomEdit, edits)
	for seed := range changes {
		changes[seed] = newRandomEdit(seed)
		if changes[seed].before != "" {
			write(changes[seed].name, changes[seed].before)
		}
	}
	run(nil, "git", "add", ".")
	run(nil, "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "before")

	denied := map[string][]string{} // the rules and lines, by file
	place := regexp.MustCompile(`(?m)^- rule (\d+)|, line (\d+): | must have text that matches`)
	for _, e := range changes {
		e.input["file_path"] = filepath.Join(root, e.name)
		event, _ := json.Marshal(map[string]any{"session_id": strconv.Itoa(e.seed), "cwd": root, "hook_event_name": "PreToolUse",
			"permission_mode": "default", "tool_name": e.tool, "tool_input": e.input})
		var reply struct {
			HookSpecificOutput struct{ PermissionDecisionReason, AdditionalContext string }
		}
		_ = json.Unmarshal(run(event, "stet-hook"), &reply) // no reply is no denial
		rule := ""
		for _, m := range place.FindAllStringSubmatch(reply.HookSpecificOutput.PermissionDecisionReason+reply.HookSpecificOutput.AdditionalContext, -1) {
			if m[1] != "" {
				rule = m[1]
			} else {
				denied[e.name] = append(denied[e.name], rule+":"+m[2])
			}
		}
		write(e.name, e.after)
	}
	if len(denied) < edits/5 || len(denied) > edits*4/5 {
		t.Errorf("%d of %d edits were denied, which tests too little", len(denied), edits)
	}

	if rules != agreementRules && !strings.Contains(fmt.Sprint(denied), "[9:") {
		t.Error("the ast-grep pattern alone denied no edit")
	}

	for _, mode := range []string{"--base=HEAD", "--staged"} {
		var report struct {
			Violations []struct {
				Path, Missing string
				N, Line       int
			}
		}
		if err := json.Unmarshal(run(nil, "stet", "check", "--json", mode), &report); err != nil {
			t.Fatal(err)
		}
		found, count := map[string][]string{}, map[string]int{}
		for _, v := range report.Violations {
			rule := fmt.Sprint(v.N, ":")
			count[rule+v.Path]++
			if v.Missing != "" {
				found[v.Path] = append(found[v.Path], rule)
			} else if count[rule+v.Path] <= 3 { // all that a denial lists
				found[v.Path] = append(found[v.Path], fmt.Sprint(rule, v.Line))
			}
		}
		for n := 1; n <= strings.Count(agreementRules, "## "); n++ {
			if !slices.ContainsFunc(slices.Concat(slices.Collect(maps.Values(found))...), func(at string) bool { return strings.HasPrefix(at, fmt.Sprint(n, ":")) }) {
				t.Errorf("no edit broke rule %d", n)
			}
		}
		for _, e := range changes {
			if hook, check := slices.Sorted(slices.Values(denied[e.name])), slices.Sorted(slices.Values(found[e.name])); !slices.Equal(hook, check) {
				t.Errorf("seed %d, %s from %q to %q: the hook has %v, and %s has %v", e.seed, e.tool, e.before, e.after, hook, mode, check)
			}
		}
		run(nil, "git", "add", ".")
	}
}

type randomEdit struct {
	seed                      int
	name, before, after, tool string
	input                     map[string]any
}

func newRandomEdit(seed int) randomEdit {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	end := pick("\n", "\n", "\r\n")
	text := func(most int) (s string) {
		for range 1 + random.IntN(most) {
			s += pick("log(a)", "  log(b)", "lo", "g()", "FixMe", "é", "x", "/*", "*/", "`", "// Licence"+end, "log(c) // stet-allow 1: a crash report"+end) + pick(end, end, "")
			if seed%4 == 0 { // few, since each starts ast-grep
				s += pick("", ";trace(x);", "  trace(x,"+end+" y)"+end, "// trace(x)"+end, "trace(é) // stet-allow 9: a crash report"+end)
			}
		}
		return s
	}
	e := randomEdit{seed: seed, name: fmt.Sprintf(pick("src/%d.js", "src/a b/%d.go", "lib/%d.js"), seed), tool: "Write", after: text(6)}
	if random.IntN(6) > 0 {
		e.before = text(8)
	}
	e.input = map[string]any{"content": e.after}
	old := pick("log(a)", "lo", "g(", "x", "Licence", "Me", "stet-allow", "é", "/*", "*/", "`")
	if n := strings.Count(e.before, old); n > 0 {
		with := pick("", "log(z)", "log", "fixme", text(2))
		e.tool, e.after = "Edit", strings.ReplaceAll(e.before, old, with)
		e.input = map[string]any{"old_string": old, "new_string": with, "replace_all": n > 1}
		if with == "" { // whether a deletion takes its line end along is up to the client
			e.tool, e.input = "Write", map[string]any{"content": e.after}
		}
	}
	return e
}
