package programs

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { commands["send"] = cmdSend }

// send CLIENT JSON... gives stet-hook one payload, merged from the objects, in
// which %DIR% is the working directory. The reply is left as stdout.
func cmdSend(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: send CLIENT JSON...")
	}
	var payload map[string]any
	for _, object := range args[1:] {
		ts.Check(json.Unmarshal([]byte(strings.ReplaceAll(object, "%DIR%", filepath.ToSlash(ts.MkAbs(".")))), &payload))
	}
	input, err := json.Marshal(payload)
	ts.Check(err)
	_, err = ts.Stdout().Write(runHook(ts, input, "--client", args[0]))
	ts.Check(err)
}
