package shell

import (
	"encoding/json"
	"os"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func testEnv(tb testing.TB) Env {
	if runtime.GOOS == "windows" {
		tb.Skip("the cases are written with Unix paths")
	}
	return Env{Dir: "/repo", Root: "/repo", Home: "/home/me", IsDir: func(p string) bool {
		return has("/repo /repo/src /repo/src/api /repo/docs /repo/web /tmp", path.Clean(p))
	}}
}

func relative(p string) string {
	if p = path.Clean(p); p == "/repo" {
		return "."
	}
	return strings.TrimPrefix(p, "/repo/")
}

func sorted(list []string) []string {
	slices.Sort(list)
	return slices.Compact(list)
}

// summary puts effects in the notation of testdata/cases.txt.
func summary(e Effects) []string {
	var out []string
	add := func(format, p string) {
		out = append(out, strings.Replace(format, "%", strings.ReplaceAll(relative(p), " ", "␣"), 1))
	}
	for _, w := range e.Writes {
		add([]string{Change: "%", MakeDir: "+%", Remove: "-%", Place: "@%", Rewrite: "~%"}[w.Kind], w.Path)
	}
	for _, p := range slices.Concat(e.Reads, e.ReadGlobs) {
		add("<%", p)
	}
	for _, p := range e.WriteGlobs {
		add("*{%}", p)
	}
	if e.Opaque {
		out = append(out, "?")
	}
	if e.Background {
		out = append(out, "&")
	}
	return sorted(out)
}

type testCase struct {
	command string
	want    []string
}

func cases(tb testing.TB) []testCase { return casesIn(tb, "cases.txt") }

func casesIn(tb testing.TB, file string) []testCase {
	data, err := os.ReadFile("testdata/" + file)
	if err != nil {
		tb.Fatal(err)
	}
	var all []testCase
	command := ""
	for line := range strings.Lines(string(data)) {
		i := strings.LastIndex(" "+line, " =>")
		switch {
		case command == "" && (line == "\n" || line[0] == '#'):
		case i < 0 || strings.HasSuffix(line, ")\n"):
			command += line
		default:
			all = append(all, testCase{command + line[:i], sorted(strings.Fields(line[i+2:]))})
			command = ""
		}
	}
	return all
}

func TestCases(t *testing.T) {
	for _, c := range cases(t) {
		if got := summary(Read(c.command, testEnv(t))); !slices.Equal(got, c.want) {
			t.Errorf("%s\n got %v\nwant %v", c.command, got, c.want)
		}
	}
}

// TestLabelled checks a file of labelled commands, if STET_SHELL_WRITES names one.
func TestLabelled(t *testing.T) {
	name := os.Getenv("STET_SHELL_WRITES")
	if name == "" {
		t.Skip("set STET_SHELL_WRITES to a file of labelled commands")
	}
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	var labelled []struct {
		Command       string
		Writes, Reads []string
		Opaque        bool
	}
	if err := json.Unmarshal(data, &labelled); err != nil {
		t.Fatal(err)
	}
	inside := func(paths []string) (out []string) {
		for _, p := range paths {
			if p = relative(p); !path.IsAbs(p) {
				out = append(out, p)
			}
		}
		return sorted(out)
	}
	for _, c := range labelled {
		e := Read(c.Command, testEnv(t))
		var writes []string
		for _, w := range e.Writes {
			writes = append(writes, w.Path)
		}
		if !slices.Equal(inside(writes), sorted(c.Writes)) || !slices.Equal(inside(e.Reads), sorted(c.Reads)) || e.Opaque != c.Opaque {
			t.Errorf("%s\n got %v\nwant %+v", c.Command, summary(e), c)
		}
	}
}

func TestText(t *testing.T) {
	for command, want := range map[string]*Text{
		"cat > f <<'E'\n$x \\$ `y`\nE":           {Whole: "$x \\$ `y`\n"},
		"x=1; cat >> f <<E\n$x \\$ \\n\nE":       {Whole: "1 $ \\n\n", Append: true},
		"cat > f <<-E\n\ta\n\t\tb\n\tE":          {Whole: "a\nb\n"},
		"cat > f <<E\n$x\nE":                     nil,
		"tee -a f <<< 'a b'":                     {Whole: "a b\n", Append: true},
		`echo -ne 'a\tb' | sudo tee f`:           {Whole: "a\tb"},
		`printf '%s=%d%%\n' a 1 b 2 > f`:         {Whole: "a=1%\nb=2%\n"},
		`printf '%5s' a > f`:                     nil,
		"{ echo a; echo b >&2; echo c; } > f":    {Whole: "a\nc\n"},
		"{ echo a; date; } > f":                  nil,
		"echo a 2> f":                            nil,
		"echo * > f":                             nil,
		"echo a | tr a b > f":                    nil,
		"if x; then echo a; fi > f":              nil,
		": > f":                                  {},
		"patch <<E\n--- f\n+++ f\n@@\n a\n-b\nE": {Edits: []Edit{{Old: "a\nb\n", New: "a\n"}}},
	} {
		e := Read(command, testEnv(t))
		if len(e.Writes) != 1 || !reflect.DeepEqual(e.Writes[0].Text, want) {
			t.Errorf("%s\n got %+v\nwant one write of %+v", command, e.Writes, want)
		}
	}
}

func TestCalls(t *testing.T) {
	want := Call{Program: "stet", Args: []string{"rule", "a b"}, Dir: "/repo"}
	for _, command := range []string{
		`stet rule 'a b'`, `s""tet rule a\ b`, `./bin/stet.exe rule "a b"`, `$(which stet) rule 'a b'`,
		`"$(command -v stet)" rule 'a b'`, `"$X/stet" rule 'a b'`, `npx -y stet@latest rule 'a b'`, `pnpm dlx stet rule 'a b'`,
		`yarn stet rule 'a b'`, `npm exec -- stet rule 'a b'`, `go run ./cmd/stet rule 'a b'`, `S=stet; env -u X $S rule 'a b'`,
		`echo "$(sh -c "stet rule 'a b'")"`, `f() { stet "$@"; }; f rule 'a b'`, `find . -exec stet rule 'a b' \;`,
		`script -qc "stet rule 'a b'" /dev/null`, `script -q /dev/null stet rule 'a b'`, "stet rule 'a b'\n)",
		`python3 -c "import subprocess as s; s.run(['stet', 'rule', 'a b'])"`,
		`python3 -c "from os import system; system('stet rule \"a b\"')"`,
		`node -e "require('child_process').spawnSync('stet', ['rule', 'a b'])"`,
		`ruby -e 'system "stet", "rule", "a b"'`, "perl -e '`stet rule \"a b\"`'",
	} {
		calls := Read(command, testEnv(t)).Calls
		if !slices.ContainsFunc(calls, func(c Call) bool { return reflect.DeepEqual(c, want) }) {
			t.Errorf("%s: got %q", command, calls)
		}
	}
	got := Read(`cd "$D"; sudo stet "x$Y" *.go`, testEnv(t)).Calls
	if want := (Call{Program: "stet", Args: []string{"x" + Unknown, "*.go"}}); len(got) != 2 || !reflect.DeepEqual(got[1], want) {
		t.Errorf("got %q, want cd and %q", got, want)
	}
}

func TestWriteDetails(t *testing.T) {
	got := Read("cp a l/../b; git rm c; gofmt -w src > d", testEnv(t)).Writes
	want := []Write{
		{Path: "/repo/l/../b", Kind: Place, From: "/repo/a", Program: "cp"},
		{Path: "/repo/c", Kind: Remove, Program: "git"},
		{Path: "/repo/src", Kind: Rewrite, Suffixes: []string{".go"}, Program: "gofmt"},
		{Path: "/repo/d"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestReadPatch(t *testing.T) {
	hunks := []Edit{{Old: "k\nx\n", New: "k\ny\n"}, {Old: "z\n"}}
	want := []Write{
		{Path: "/repo/new", Text: &Text{Whole: "one\n"}},
		{Path: "/repo/a", Kind: Remove},
		{Path: "/repo/b", Kind: Place, From: "/repo/a"},
		{Path: "/repo/b"},
		{Path: "/repo/old", Kind: Remove},
	}
	for i := range want {
		want[i].Program = "apply_patch"
	}
	for _, patch := range []string{
		"*** Begin Patch\n*** Add File: new\n+one\n*** Update File: a\n*** Move to: b\n@@ f\n k\n-x\n+y\n@@\n-z\n*** End of File\n" +
			"*** Delete File: old\n*** End Patch\n",
		"--- /dev/null\n+++ b/new\n@@ -0,0 +1 @@\n+one\ndiff --git a/a b/b\nrename from a\nrename to b\n--- a/a\n+++ b/b\n" +
			"@@ -1,2 +1,2 @@\n k\n-x\n+y\n@@ -9 +8,0 @@\n-z\n--- a/old\n+++ /dev/null\n@@ -1 +0,0 @@\n-o\n",
	} {
		if strings.HasPrefix(patch, "***") {
			want[3].Text = &Text{Hunks: true, Edits: []Edit{{Old: "f\n", New: "f\n"}, hunks[0], {Old: "z\n", AtEnd: true}}}
		} else {
			want[3].Text = &Text{Edits: hunks}
		}
		if e := ReadPatch(patch, testEnv(t)); !reflect.DeepEqual(e, Effects{Writes: want, Flow: e.Flow}) {
			t.Errorf("%s\ngot %+v", patch, e)
		}
	}
	if e := ReadPatch("no patch", testEnv(t)); !e.BadPatch || !e.Opaque {
		t.Errorf("got %+v, want a bad patch", e)
	}
	for command, bad := range map[string]bool{"git apply <<< junk": true, "git apply f": false, "x | patch": false} {
		if got := Read(command, testEnv(t)).BadPatch; got != bad {
			t.Errorf("%s: BadPatch is %v", command, got)
		}
	}
}

// A name in two rows would leave the second unused.
func TestEveryRowIsReachable(t *testing.T) {
	for _, rows := range [][]program{readers, writers, formatters, runners} {
		for i := range rows {
			for _, name := range strings.Fields(rows[i].names) {
				words := strings.Split(name, ":")
				if name == ":" {
					words = []string{name}
				}
				if p, _ := rowFor(words[0], words[1:]); p != &rows[i] {
					t.Errorf("%s does not lead to its row", name)
				}
			}
		}
	}
}
