package programs

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"stet/hookcore"
	"stet/internal/cli"
	"stet/mcpserver"
)

// The snapshots in testdata/contract are what other programs may rely on. A line
// may be added or reworded there; no command, flag or name may go.

func wantSnapshot(t *testing.T, name, got string) {
	t.Helper()
	file := filepath.Join("testdata", "contract", name)
	if *update {
		if err := os.WriteFile(file, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if diff := udiff.Unified(file, "now", strings.ReplaceAll(string(want), "\r", ""), got); diff != "" {
		t.Errorf("%s\nif that breaks nobody, run: go test ./internal/testing/programs -run Contract -update", diff)
	}
}

// commandNames asks stet for its commands, as a shell's completion does.
func commandNames(t *testing.T) (names []string) {
	t.Helper()
	var out strings.Builder
	if status := cli.Main([]string{"complete", ""}, nil, &out, &out); status != 0 || out.Len() == 0 {
		t.Fatalf("stet complete: exit status %d: %s", status, &out)
	}
	for line := range strings.Lines(out.String()) {
		name, _, _ := strings.Cut(line, "\t")
		names = append(names, name)
	}
	return names
}

func TestContractHelp(t *testing.T) {
	var all bytes.Buffer
	run := func(main func([]string, io.Reader, io.Writer, io.Writer) int, name string, args ...string) {
		fmt.Fprintf(&all, "==> %s %s\n", name, strings.Join(args, " "))
		if status := main(args, nil, &all, &all); status != 0 {
			t.Errorf("%s %s: exit status %d", name, args, status)
		}
	}
	run(cli.Main, "stet", "help")
	for _, name := range commandNames(t) {
		run(cli.Main, "stet", name, "--help")
	}
	run(hookcore.Main, "stet-hook", "--help")
	run(mcpserver.Main, "stet-mcp", "--help")
	run(cli.Main, "stet", "hook", "events")
	run(cli.Main, "stet", "schema")
	wantSnapshot(t, "help.txt", all.String())
}

func TestContractExports(t *testing.T) {
	var all strings.Builder
	for _, p := range packages(t) {
		if p.Name == "main" || len(p.GoFiles) == 0 || strings.Contains(p.ImportPath, "/internal/") {
			continue
		}
		fset, decls := token.NewFileSet(), []string{}
		for _, name := range p.GoFiles {
			file, err := parser.ParseFile(fset, filepath.Join(p.Dir, name), nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			ast.FileExports(file)
			for _, decl := range file.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok {
					fn.Body = nil
					if fn.Recv != nil && !ast.IsExported(strings.TrimLeft(types.ExprString(fn.Recv.List[0].Type), "*")) {
						continue
					}
				}
				var text strings.Builder
				if err := format.Node(&text, token.NewFileSet(), decl); err != nil {
					t.Fatal(err)
				}
				decls = append(decls, text.String())
			}
		}
		slices.Sort(decls)
		fmt.Fprintf(&all, "==> %s\n%s\n", p.ImportPath, strings.ReplaceAll(strings.Join(decls, "\n"), "\n\n}// contains filtered or unexported fields\n", "\n}"))
	}
	wantSnapshot(t, "exports.txt", all.String())
}
