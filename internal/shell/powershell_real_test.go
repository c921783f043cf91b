package shell

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// A powerShellRun is one case in a folder of its own.
type powerShellRun struct {
	Command, Dir string
	Windows      bool // the aliases that only Windows has are defined

	effects Effects
	before  map[string]string
}

// The real pwsh runs every case twice, with and without the aliases of Windows, all in one process.
func TestAgainstPowerShell(t *testing.T) {
	if _, err := exec.LookPath("pwsh"); err != nil && os.Getenv("CI") == "" || runtime.GOOS == "windows" {
		t.Skip("needs pwsh, and the programs of Unix")
	}
	cases := casesIn(t, "powershell_run.txt")
	var runs []powerShellRun
	for _, windows := range []bool{false, true} {
		for _, c := range cases {
			runs = append(runs, prepareRun(t, c.command, windows))
		}
	}
	meanings := tableMeanings()
	names := slices.Sorted(maps.Keys(meanings))
	failures, realMeanings := askPowerShell(t, runs, names)

	for i, run := range runs {
		run.compare(t, failures[i] == "")
		if i < len(cases) && failures[i] != "" && failures[i+len(cases)] != "" {
			t.Errorf("%s\nfails with and without the aliases: %s", run.Command, failures[i])
		}
	}
	for i, name := range names {
		// An abbreviation that pwsh refuses runs nothing, so the table may take it for anything.
		if want := meanings[name]; realMeanings[i] != want.text && (realMeanings[i] != "" || !want.abbreviated) {
			t.Errorf("%s is %q to pwsh, and %q in the table", name, realMeanings[i], want.text)
		}
	}
}

func prepareRun(t *testing.T, command string, windows bool) powerShellRun {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for _, name := range []string{"src/api", "docs", "web"} {
		must(t, os.MkdirAll(filepath.Join(dir, name), 0o755))
	}
	for _, name := range []string{"a.txt", "b.txt", "src/m.go", "src/api/n.go", "docs/d.md"} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(name+"\n"), 0o644))
	}
	isDir := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.IsDir()
	}
	return powerShellRun{command, dir, windows, Read(command, Env{Language: PowerShell, Dir: dir, IsDir: isDir}), contentsOf(t, dir)}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// contentsOf returns the text of each file below dir, and the type of all else.
func contentsOf(t *testing.T, dir string) map[string]string {
	contents := map[string]string{}
	must(t, filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		data := []byte(d.Type().String())
		if d.Type().IsRegular() {
			data, err = os.ReadFile(path)
		}
		contents[path] = string(data)
		return err
	}))
	return contents
}

// compare checks that every change was foreseen and, if the command succeeded, that every listed write was made as listed.
func (run powerShellRun) compare(t *testing.T, succeeded bool) {
	after := contentsOf(t, run.Dir)
	changed := func(path string) bool {
		old, was := run.before[path]
		text, is := after[path]
		return was != is || old != text
	}
	for _, path := range slices.Concat(slices.Collect(maps.Keys(run.before)), slices.Collect(maps.Keys(after))) {
		covers := func(w Write) bool {
			listed := filepath.Clean(w.Path)
			return path == listed || w.Kind != Change && strings.HasPrefix(path, listed+"/") || w.Kind == MakeDir && strings.HasPrefix(listed, path+"/")
		}
		if changed(path) && !run.effects.Opaque && !slices.ContainsFunc(run.effects.Writes, covers) {
			t.Errorf("%s (Windows: %v)\nchanged %s unforeseen", run.Command, run.Windows, path)
		}
	}
	for _, w := range run.effects.Writes {
		path := filepath.Clean(w.Path)
		text, exists := after[path]
		want := text
		if w.Text != nil && w.Text.Append {
			want = run.before[path] + w.Text.Whole
		} else if w.Text != nil {
			want = w.Text.Whole
		}
		if succeeded && (!changed(path) || exists == (w.Kind == Remove) || text != want) {
			t.Errorf("%s (Windows: %v)\nleft %q in %s, against %+v and %q", run.Command, run.Windows, text, path, w, want)
		}
	}
}

type meaning struct {
	text        string
	abbreviated bool
}

// tableMeanings returns what the table makes of each "ALIAS", and of each "CMDLET PARAMETER" however it is shortened.
func tableMeanings() map[string]meaning {
	meanings := map[string]meaning{}
	for _, c := range cmdlets {
		for _, alias := range strings.Fields(c.name + " " + c.aliases) {
			meanings[alias] = meaning{text: c.name}
		}
		if c.name == "mkdir" { // a function of Windows, for which the test has a stand-in
			continue
		}
		for _, full := range strings.Fields(strings.ReplaceAll(c.positional+" "+c.valued+" "+c.switches, "|", " ")) {
			for n := range len(full) {
				if name, isSwitch := c.parameter(full[:n+1]); name != "" {
					meanings[c.name+" "+full[:n+1]] = meaning{fmt.Sprint(strings.ToLower(name), " ", isSwitch), n+1 < len(full)}
				}
			}
		}
	}
	return meanings
}

func askPowerShell(t *testing.T, runs []powerShellRun, names []string) (failures, meanings []string) {
	home := t.TempDir()
	request, reply := filepath.Join(home, "request.json"), filepath.Join(home, "reply.json")
	data, err := json.Marshal(map[string]any{"Runs": runs, "Names": names})
	must(t, err)
	must(t, os.WriteFile(request, data, 0o644))
	cmd := exec.Command("pwsh", "-NoProfile", "-NonInteractive", "-File", "testdata/powershell_run.ps1", request, reply)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("pwsh: %v\n%s", err, out)
	}
	data, err = os.ReadFile(reply)
	must(t, err)
	var answer struct{ Failures, Meanings []string }
	must(t, json.Unmarshal(data, &answer))
	if len(answer.Failures) != len(runs) || len(answer.Meanings) != len(names) {
		t.Fatalf("pwsh answered for %d of %d runs and %d of %d names\n%s", len(answer.Failures), len(runs), len(answer.Meanings), len(names), out)
	}
	return answer.Failures, answer.Meanings
}
