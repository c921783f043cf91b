package programs

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

type goPackage struct {
	Name, ImportPath, Dir string
	GoFiles, Imports      []string
}

// packages lists the module's packages.
func packages(t *testing.T) (all []goPackage) {
	t.Helper()
	out, err := exec.Command("go", "list", "-json=Name,ImportPath,Dir,GoFiles,Imports", "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
		var p goPackage
		if err := dec.Decode(&p); err != nil {
			t.Fatal(err)
		}
		for _, name := range p.GoFiles {
			_, _ = os.Stat(filepath.Join(p.Dir, name)) // so that go test's cache notices a change
		}
		all = append(all, p)
	}
	return all
}

// The table in docs/maintainers.md is the rule: a package imports only from its
// own folder and from the layers below it.
func TestImportsRunOneWay(t *testing.T) {
	page, err := os.ReadFile(filepath.Join("docs", "maintainers.md"))
	if err != nil {
		t.Fatal(err)
	}
	layers := map[string]int{}
	for _, row := range regexp.MustCompile(`(?m)^\| (\d+) \|.*`).FindAllStringSubmatch(string(page), -1) {
		for _, name := range regexp.MustCompile("`([\\w/]+)`").FindAllStringSubmatch(row[0], -1) {
			layers[name[1]], _ = strconv.Atoi(row[1])
		}
	}
	folder := func(path string) string {
		name := strings.TrimPrefix(strings.TrimPrefix(path, "stet/"), "internal/")
		if _, listed := layers[name]; !listed {
			name, _, _ = strings.Cut(name, "/")
		}
		return name
	}
	exists := map[string]bool{}
	for _, p := range packages(t) {
		from := folder(p.ImportPath)
		exists[from] = true
		if _, listed := layers[from]; len(p.GoFiles) > 0 && !listed {
			t.Errorf("docs/maintainers.md lacks %s", p.ImportPath)
		}
		for _, path := range p.Imports {
			if to := folder(path); strings.HasPrefix(path, "stet/") && to != from && layers[to] >= layers[from] {
				t.Errorf("%s, in layer %d, imports %s, in layer %d", p.ImportPath, layers[from], path, layers[to])
			}
		}
	}
	for name := range layers {
		if !exists[name] {
			t.Errorf("docs/maintainers.md lists %s, which is no package", name)
		}
	}
}

// The sentence model is for "stet learn" alone: clients start these two programs unasked.
func TestOnlyStetLinksTheModel(t *testing.T) {
	packages(t) // for go test's cache
	for _, program := range []string{"stet-hook", "stet-mcp"} {
		out, err := exec.Command("go", "list", "-deps", "./cmd/"+program).Output()
		if err != nil {
			t.Fatal(err)
		}
		if bytes.Contains(out, []byte("stet/internal/learn/neural\n")) {
			t.Errorf("%s links the sentence model", program)
		}
	}
}
