package programs

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	commands["holds"] = cmdHolds
	commands["shape"] = cmdShape
}

// holds FILE checks that the JSON on stdout has all that FILE has. It may have more keys.
func cmdHolds(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 1 {
		ts.Fatalf("usage: holds FILE")
	}
	got := map[string]any{}
	walkJSON(ts, "stdout", true, func(path string, v any) { got[path] = v })
	walkJSON(ts, args[0], true, func(path string, want any) {
		if got[path] != want {
			ts.Fatalf("%s is %v, want %v", path, got[path], want)
		}
	})
}

// shape replaces the JSON on stdout with its keys and their types, one a line.
func cmdShape(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 0 {
		ts.Fatalf("usage: shape")
	}
	lines := map[string]bool{}
	walkJSON(ts, "stdout", false, func(path string, v any) {
		kind := "null"
		switch v.(type) {
		case string:
			kind = "string"
		case float64:
			kind = "number"
		case bool:
			kind = "boolean"
		case listOf:
			kind = "list"
		}
		lines[path+" "+kind] = true
	})
	for _, line := range slices.Sorted(maps.Keys(lines)) {
		fmt.Fprintln(ts.Stdout(), line)
	}
}

// A listOf stands for a list, by its length.
type listOf int

// walkJSON visits the lists and the plain values in a file.
func walkJSON(ts *testscript.TestScript, file string, indexed bool, visit func(path string, v any)) {
	var walk func(path string, v any)
	walk = func(path string, v any) {
		switch v := v.(type) {
		case map[string]any:
			for key, value := range v {
				walk(path+"."+key, value)
			}
		case []any:
			visit(path, listOf(len(v)))
			for i, value := range v {
				if indexed {
					walk(fmt.Sprintf("%s[%d]", path, i), value)
				} else {
					walk(path+"[]", value)
				}
			}
		default:
			visit(path, v)
		}
	}
	var root any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(file)), &root))
	walk("", root)
}
