package wiring

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stet/internal/client"
)

var updatePlugin = flag.Bool("update", false, "rewrite the plugin's generated files")

const pluginDir = "../../plugin"

const pluginManifest = `{
  "name": "stet",
  "version": "0.2.0-h%x",
  "description": "Gives agents a repository's rules and notes, and holds writes that wait for your verdict. Needs the stet binaries on PATH; start a project with: stet init",
  "author": { "name": "stet" },
  "license": "MIT"
}
`

// pluginFiles makes the plugin's files from the tables that "stet claude" uses.
func pluginFiles(t *testing.T) map[string]string {
	encode := func(v any) string {
		data, err := json.MarshalIndent(v, "", "  ")
		if err != nil {
			t.Fatal(err)
		}
		return string(data) + "\n"
	}
	hooks := map[string][]hookGroup{}
	for _, w := range everyClaudeHook(call{Command: `sh "${CLAUDE_PLUGIN_ROOT}/hooks/run.sh"`}) {
		if isStart(w.event) {
			w.call = w.call.then(" --say-missing")
		}
		hooks[w.event] = append(hooks[w.event], hookGroup{w.matcher, []call{w.call}})
	}
	files := map[string]string{
		"hooks/hooks.json": encode(map[string]any{"hooks": hooks}),
		// The same command line as in a project's .mcp.json, so that the client starts only one.
		".mcp.json": encode(map[string]any{"mcpServers": map[string]call{serverName: {Type: "stdio", Command: serverBinary.name}}}),
	}
	for _, c := range append(client.AnswerCommands, client.Claude.Commands...) {
		files["commands/"+c.Verb+".md"] = frontMatter(c) + unanswered(c.InPlugin()) +
			"Tell the person this, that the plugin needs `stet-hook` on PATH and hooks turned on, and that `stet " + c.Verb + "` works in a terminal once stet is installed.\n"
	}
	// Claude Code updates a plugin only if its version differs, so that follows the contents.
	script, err := os.ReadFile(filepath.Join(pluginDir, "hooks", "run.sh"))
	if err != nil {
		t.Fatal(err)
	}
	digest := sha256.Sum256([]byte(pluginManifest + encode(files) + string(script)))
	files[".claude-plugin/plugin.json"] = fmt.Sprintf(pluginManifest, digest[:6])
	return files
}

func TestPluginMatchesTheWiring(t *testing.T) {
	files := pluginFiles(t)
	for name, want := range files {
		path := filepath.Join(pluginDir, name)
		if *updatePlugin {
			if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(path); strings.ReplaceAll(string(got), "\r\n", "\n") != want {
			t.Errorf("plugin/%s is out of date; run: go test ./internal/wiring -run Plugin -update", name)
		}
	}
	commands, _ := os.ReadDir(filepath.Join(pluginDir, "commands"))
	for _, c := range commands {
		if files["commands/"+c.Name()] == "" {
			t.Errorf("plugin/commands/%s is no command of the hook's", c.Name())
		}
	}
}
