package shell

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestWhoseSuccessACommandProves(t *testing.T) {
	for command, want := range map[string]string{
		"lint":                                     "whole",
		"cd a && timeout 9 lint > log 2>&1":        "whole",
		"bash tools/lint && commit":                "whole commit",
		"bash tools/lint; commit":                  "",
		"bash -c 'lint && commit'":                 "whole commit",
		"lint || exit 1; commit":                   "whole commit",
		"if ! lint; then exit 1; fi; commit":       "whole commit",
		"set -euo pipefail; lint | tail && commit": "whole commit",
		"if lint; then commit; fi":                 "commit",
		"lint || exit 0; commit":                   "commit",
		"lint && commit; true":                     "commit",
		"lint; commit":                             "",
		"lint || true && commit":                   "",
		"lint | tail && commit":                    "",
		"lint & commit":                            "",
		"! lint && commit":                         "",
		"echo $(lint) && commit":                   "",
		"xargs lint && commit":                     "",
		"exec true; lint":                          "",
		"exit 0; lint":                             "",
		"set -o pipefail; sh -c 'lint | tail'":     "",
		"(set -o pipefail); lint | tail":           "",
	} {
		if got := proven(Read(command, Env{Dir: "/p"}).Flow); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

// proven says whether the whole proves lint, and whether commit comes only after it.
func proven(flow Flow) string {
	find := func(name string) int {
		return slices.IndexFunc(flow.Steps, func(s Step) bool { return s.Program == name })
	}
	var got []string
	if flow.Succeeded.Has(find("lint")) {
		got = append(got, "whole")
	}
	if i := find("commit"); i >= 0 && flow.Steps[i].After.Has(find("lint")) {
		got = append(got, "commit")
	}
	return strings.Join(got, " ")
}

// Bash runs random commands whose steps log themselves. No success is claimed that it did not see.
func TestNoSuccessIsClaimedThatBashDoesNotHave(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil && os.Getenv("CI") == "" {
		t.Skip("no bash")
	}
	claims := 0
	for seed := range 300 {
		random, n := rand.New(rand.NewPCG(uint64(seed), 0)), 0
		var grow func(depth int) string
		grow = func(depth int) string {
			if depth == 0 {
				n++
				return []string{fmt.Sprint("step ", n, " 0"), fmt.Sprint("step ", n, " 1"), "exit 0", "exit 1", "set -o pipefail"}[[]int{0, 0, 0, 0, 1, 1, 1, 2, 3, 4}[random.IntN(10)]]
			}
			forms := []string{"%s && %s", "%s && %s", "%s || %s", "{ %s; %s; }", "{ %s; } | { %s; }", "( %s ) && %s", "{ ! { %s; }; } && %s", "if %s; then %s; fi", "for i in 1 2; do %s; done && %s"}
			return fmt.Sprintf(forms[random.IntN(len(forms))], grow(depth-1), grow(random.IntN(depth)))
		}
		command := grow(3)
		out, err := exec.Command("bash", "-c", `step() { echo "<$1:$2>" >&2; return $2; }; `+command).CombinedOutput()
		flow := Read(command, Env{Dir: "/p"}).Flow
		mark := func(s Step) string { return "<" + strings.Join(s.Args, ":") + ">" }
		for i, step := range flow.Steps {
			claimed := err == nil && flow.Succeeded.Has(i) || slices.ContainsFunc(flow.Steps, func(s Step) bool {
				// A loop lists a step twice, and the log does not say which of them ran.
				return s.Program == "step" && s.After.Has(i) && strings.Contains(string(out), mark(s)) && !strings.Contains(command, "for")
			})
			if !claimed || step.Program != "step" {
				continue
			}
			if claims++; step.Args[1] != "0" || !strings.Contains(string(out), mark(step)) {
				t.Errorf("seed %d: %s: claims %v, but bash logged %q", seed, command, step.Args, out)
			}
		}
	}
	if claims < 100 {
		t.Errorf("only %d successes were claimed, which tests too little", claims)
	}
}
