package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheOfficialSDKsClientUsesTheServer(t *testing.T) {
	t.Parallel()
	modules := filepath.Dir(filepath.Dir(installedClient(t, "mcp-sdk", "node-which"))) // a dependency's program; the SDK has none
	r := NewRepo(t, map[string]string{"billing/tax.go": "package billing\n"})
	r.Stet("rule", "Round once, at the end")
	cmd := r.Command("node", filepath.Join(moduleRoot(), "internal", "testing", "e2e", "testdata", "sdk-client.cjs"))
	cmd.Env = append(cmd.Env, "NODE_PATH="+modules)
	out, err := cmd.CombinedOutput()
	var got map[string]json.RawMessage
	if err != nil || json.Unmarshal(out, &got) != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for step, want := range map[string]string{
		"tools": "stet_await", "note": "Kept as note 1", "notes": "prices are in cents", "ask": `"status":"pending"`, "await": `"status":"pending"`,
		"propose": "buttons-start", "rules": "Round once", "refused": "words", "resources": "stet://canon", "templates": "stet://path/", "path": "Which label?",
	} {
		if reply := string(got[step]); !strings.Contains(reply, want) || strings.Contains(reply, `"isError":true`) != (step == "refused") {
			t.Errorf("%s: want %q in %s", step, want, reply)
		}
	}
}
