package programs

import (
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"stet/hookcore"
	"stet/internal/cli"
	"stet/mcpserver"
)

var update = flag.Bool("update", false, "rewrite the files that a failing cmp expects")

// programs are what a scenario can exec. Each runs as a process of its own.
var programs = map[string]func(){
	"stet":      program(cli.Main),
	"stet-hook": program(hookcore.Main),
	"stet-mcp":  program(mcpserver.Main),
}

// commands are what a scenario can call besides testscript's own.
var commands = map[string]func(ts *testscript.TestScript, neg bool, args []string){}

func program(main func(args []string, stdin io.Reader, stdout, stderr io.Writer) int) func() {
	return func() { os.Exit(main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
}

func TestMain(m *testing.M) { testscript.Main(fromRoot{m}, programs) }

// fromRoot runs the tests in the repository's root, where their data is. This
// binary also stands in for the programs, which must stay where they start.
type fromRoot struct{ tests *testing.M }

func (r fromRoot) Run() int {
	if err := os.Chdir("../../.."); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return r.tests.Run()
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "scripts"),
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		UpdateScripts:       *update,
		Cmds:                commands,
		Condition: func(name string) (bool, error) {
			if name == "ast-grep" {
				return hasAstGrep()
			} else if name != "namespaces" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return exec.Command("unshare", "-rm", "mount", "--bind", ".", ".").Run() == nil, nil
		},
		Setup: func(env *testscript.Env) error {
			home := t.TempDir() // outside the work directory, which is often a checkout
			env.Vars = append(env.Vars,
				"HOME="+home,
				"STET_NO_OPEN=1",
				"AST_GREP_DIR="+astGrepDir(),
				"STET_CLAUDE_MANAGED_DIR="+filepath.Join(env.WorkDir, "managed"),
				"GIT_CONFIG_NOSYSTEM=1",
				"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.invalid",
				"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.invalid",
			)
			return nil
		},
	})
}
