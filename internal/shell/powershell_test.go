package shell

import (
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

func powerShellEnv(tb testing.TB) Env {
	env := testEnv(tb)
	env.Language = PowerShell
	return env
}

func powerShellCases(tb testing.TB) []testCase {
	return append(casesIn(tb, "powershell_run.txt"), casesIn(tb, "powershell.txt")...)
}

func TestPowerShellCases(t *testing.T) {
	for _, c := range powerShellCases(t) {
		if got := summary(unguarded(c.command, powerShellEnv(t)).out); !slices.Equal(got, c.want) {
			t.Errorf("%s\n got %v\nwant %v", c.command, got, c.want)
		}
	}
}

func TestPowerShellCalls(t *testing.T) {
	want := Call{Program: "stet", Args: []string{"rule", "a b"}, Dir: "/repo"}
	for _, command := range []string{
		`stet rule 'a b'`, `& stet.exe rule "a b"`, `STET.EXE rule 'a b'`, `.\bin\Stet.exe rule 'a b'`, `. stet.ps1 rule 'a b'`,
		`& "C:\Program Files\stet\stet.exe" rule 'a b'`, `& "$env:GOPATH\bin\stet" rule 'a b'`, `& ($dir + '\stet.exe') rule 'a b'`,
		`& (Get-Command stet).Source rule 'a b'`, `$s = 'stet'; $a = 'rule', 'a b'; & $s @a`, `$out=stet rule 'a b'`,
		`Start-Process stet 'rule "a b"'`, `saps -Wait -File stet.exe -Args rule, '"a b"'`, `iex "stet rule 'a b'"`,
		`if (stet rule 'a b') {}`, `Start-Job { stet rule 'a b' }`, `return stet rule 'a b'`, `"$(stet rule 'a b')"`,
		`npx.cmd -y stet rule 'a b'`, `cmd /c stet rule 'a b'`, `cmd /c 'call STET.CMD rule "a b"'`, `bash -c "stet rule 'a b'"`,
		"stet `\r\n rule 'a b'\r\n", `switch (1) { 1 { stet rule 'a b' } }`, `do { stet rule 'a b' } while ($x)`,
		`function f { param($x = (stet rule 'a b')) }`, `$a[(stet rule 'a b')] = 1`,
	} {
		calls := Read(command, powerShellEnv(t)).Calls
		if !slices.ContainsFunc(calls, func(c Call) bool { return reflect.DeepEqual(c, want) }) {
			t.Errorf("%s: got %q", command, calls)
		}
	}
	e := Read(`RM -r src\api`, powerShellEnv(t))
	args := []string{"src/api", "-Recurse"}
	if want := []Call{{"Remove-Item", args, "/repo"}, {"rm", args, "/repo"}}; !reflect.DeepEqual(e.Started(), want) {
		t.Errorf("got %q, want %q", e.Started(), want)
	}
}

func TestWhoseSuccessPowerShellProves(t *testing.T) {
	for command, want := range map[string]string{
		"lint":                           "whole",
		"cd a; lint > log 2>&1\n":        "whole",
		"lint && commit":                 "whole commit",
		"pwsh -c 'lint && commit'":       "whole commit",
		"lint; if ($?) { commit }":       "commit",
		"lint; echo; if ($?) { commit }": "",
		"lint; commit":                   "",
		"lint || echo no && commit":      "",
		"lint | select -Last 1":          "",
		"lint &":                         "",
		"$x = lint":                      "",
		"echo (lint) && commit":          "",
		"Start-Process lint -Wait":       "",
		"cmd /c lint":                    "",
		"if ($x) { lint }":               "",
		"try { lint } catch {}":          "",
		"exit 0; lint":                   "",
		"if ($x) { return }; lint":       "",
		"function lint {}; lint":         "",
	} {
		if got := proven(Read(command, Env{Language: PowerShell, Dir: "/p"}).Flow); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestPathologicalPowerShell(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(64 << 20))
	const n = 60_000
	rep := strings.Repeat
	for name, command := range map[string]string{
		"brackets":     rep("(", n),
		"strings":      rep(`"$(`, n),
		"here-strings": rep("@\"\n$(", n),
		"assignments":  rep("$a=", n),
		"keywords":     rep("if(1){}", n),
		"pipes":        rep("rm a|", n),
		"members":      "$a" + rep(".a()", n),
		"parameters":   "rm" + rep(" -x", n),
		"text":         "$a='xx';" + rep(`$a="$a$a";`, 99) + "rm $a",
		"lists":        "$a=1,2;" + rep("$a=$a,$a;", 99) + "rm $a",
		"loops":        rep("foreach($a in 1,2,3){", 40) + "rm a" + rep("}", 40),
		"itself":       "$a='iex $a;iex $a'; iex $a",
		"cmd":          "cmd /c '" + rep("del a&", 4*n) + "'",
	} {
		t.Run(name, func(t *testing.T) {
			if !unguarded(command, powerShellEnv(t)).out.Opaque {
				t.Error("not opaque")
			}
		})
	}
}

func FuzzPowerShell(f *testing.F) {
	for _, c := range powerShellCases(f) {
		f.Add(c.command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		r := unguarded(command, powerShellEnv(t))
		r.startCmd([]string{"/c", command})
		wantCleanPaths(t, r.out)
	})
}
