package wiring

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var guards = []string{exitZero, exitZeroUnlessWaking, exitZeroWithWarning}

func TestExitSuffixesAreRecognised(t *testing.T) {
	earlier := []string{" || true", " || [ $? != 2 ] || exit 2", ` || echo '{"systemMessage":"stet-hook is missing"}'`}
	for _, line := range []call{{Command: "stet-hook"}, portableHook, commandCall("wrapper", "")} {
		for _, guard := range append(earlier, guards...) {
			if c := line.then(guard); !c.isHook() || !c.hasExitSuffix() || line.hasExitSuffix() {
				t.Errorf("%s is not recognised", c.Command)
			}
		}
	}
	for _, guard := range guards {
		if shSuffixPattern.MatchString(guard) {
			t.Errorf("%s is taken for one that PowerShell cannot read", guard)
		}
	}
}

// A shellRun starts lines in a shell with a folder of its own on PATH.
type shellRun struct {
	*testing.T
	argv []string
	dir  string
}

func inShell(t *testing.T, argv ...string) shellRun {
	path, err := exec.LookPath(argv[0])
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	return shellRun{t, append([]string{path}, argv[1:]...), t.TempDir()}
}

func (s shellRun) run(line, stdin string) (stdout string, exit int) {
	cmd := exec.CommandContext(s.Context(), s.argv[0], append(s.argv[1:], line)...)
	cmd.Env = []string{
		"PATH=" + s.dir + ":" + os.Getenv("PATH"), "HOME=" + s.dir, "DOTNET_ROOT=" + os.Getenv("DOTNET_ROOT"),
		"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off",
	}
	cmd.Stdin = strings.NewReader(stdin)
	out, err := cmd.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		s.Fatal(err)
	}
	return strings.TrimSpace(string(out)), cmd.ProcessState.ExitCode()
}

// standIn is not named stet-hook, which may be installed.
const standIn = "stand-in-hook"

// install puts on PATH a hook that repeats its event, and exits with status.
func (s shellRun) install(status string) {
	if err := os.WriteFile(filepath.Join(s.dir, standIn), []byte("#!/bin/sh\nread -r event\necho \"$event\" \"$@\"\nexit "+status+"\n"), 0o777); err != nil {
		s.Fatal(err)
	}
}

var powerShell = []string{"pwsh", "-NoProfile", "-NonInteractive", "-Command"}

func TestExitSuffixesInEachShell(t *testing.T) {
	for _, argv := range [][]string{{"sh", "-c"}, {"bash", "-c"}, {"zsh", "-c"}, powerShell} {
		t.Run(argv[0], func(t *testing.T) {
			s := inShell(t, argv...)
			hook := call{Command: standIn + " --client codex"}
			for _, guard := range guards {
				var said struct{ SystemMessage string }
				out, exit := s.run(hook.then(guard).Command, "")
				if says := guard == exitZeroWithWarning && argv[0] != "pwsh"; exit != 0 || !says && out != "" ||
					says && (json.Unmarshal([]byte(out), &said) != nil || said.SystemMessage != notStarted) {
					t.Errorf("%s, with no stet: exit %d, and %q", guard, exit, out)
				}
			}
			s.install("0")
			for _, guard := range guards {
				if out, exit := s.run(hook.then(guard).Command, "{}\n"); exit != 0 || out != "{} --client codex" {
					t.Errorf("%s: exit %d, and %q", guard, exit, out)
				}
			}
			s.install("2")
			if _, exit := s.run(hook.waker().then(exitZeroUnlessWaking).Command, ""); exit != 2 {
				t.Errorf("the waker's exit 2 became %d", exit)
			}
			if _, exit := s.run(hook.then(exitZero).Command, ""); exit != 0 {
				t.Errorf("a crash blocks the call, with exit %d", exit)
			}
		})
	}
}

// Windows PowerShell 5.1 does not run here. What it lacks is the operators that chain commands.
func TestExitSuffixesChainNothingInPowerShell(t *testing.T) {
	const countChains = `$input | ForEach-Object { $tokens = $faults = $null
		$null = [Management.Automation.Language.Parser]::ParseInput($_, [ref]$tokens, [ref]$faults)
		@($tokens | Where-Object Kind -in AndAnd, OrOr).Count + $faults.Count }`
	lines := "stet-hook || true\n"
	for _, guard := range guards {
		lines += "stet-hook" + guard + "\n"
	}
	if out, _ := inShell(t, powerShell...).run(countChains, lines); out != "1"+strings.Repeat("\n0", len(guards)) {
		t.Errorf("chains and faults in each of\n%s%s", lines, out)
	}
}
