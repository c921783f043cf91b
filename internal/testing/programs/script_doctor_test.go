package programs

import (
	"encoding/json"
	"slices"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	commands["finds"] = cmdFinds
	commands["paste"] = cmdPaste
}

func doctorProblems(ts *testscript.TestScript) []struct{ Kind, Fix string } {
	var report struct{ Problems []struct{ Kind, Fix string } }
	err := ts.Exec("stet", "doctor", "--json")
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &report))
	if (err == nil) != (len(report.Problems) == 0) {
		ts.Fatalf("%d problems, and the exit status is %v", len(report.Problems), err)
	}
	return report.Problems
}

// finds [KIND...] runs stet doctor --json, which must report just these problems.
func cmdFinds(ts *testscript.TestScript, neg bool, want []string) {
	var got []string
	for _, p := range doctorProblems(ts) {
		got = append(got, p.Kind)
	}
	if neg || !slices.Equal(got, want) {
		ts.Fatalf("got %q, want %q", got, want)
	}
}

// paste runs each fix that stet doctor gives, in a shell.
func cmdPaste(ts *testscript.TestScript, neg bool, args []string) {
	problems := doctorProblems(ts)
	if neg || len(args) > 0 || len(problems) == 0 {
		ts.Fatalf("usage: paste, where there is a problem")
	}
	for _, p := range problems {
		ts.Check(ts.Exec("sh", "-c", p.Fix))
	}
}
