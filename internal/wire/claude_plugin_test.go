package wire

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stet/internal/hookspec"
)

var updatePlugin = flag.Bool("update", false, "rewrite the plugin's generated files")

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
	for _, c := range hookspec.ClaudeCommands {
		files["commands/"+c.Verb+".md"] = frontMatter(c) + unanswered(c.InPlugin()) +
			"Tell the person this, that the plugin needs `stet-hook` on PATH and hooks turned on, and that `stet " + c.Verb + "` works in a terminal once stet is installed.\n"
	}
	return files
}

func TestPluginMatchesTheWiring(t *testing.T) {
	const dir = "../../plugin"
	files := pluginFiles(t)
	for name, want := range files {
		path := filepath.Join(dir, name)
		if *updatePlugin {
			if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(path); strings.ReplaceAll(string(got), "\r\n", "\n") != want {
			t.Errorf("plugin/%s is out of date; run: go test ./internal/wire -run Plugin -update", name)
		}
	}
	commands, _ := os.ReadDir(filepath.Join(dir, "commands"))
	for _, c := range commands {
		if files["commands/"+c.Name()] == "" {
			t.Errorf("plugin/commands/%s is no command of the hook's", c.Name())
		}
	}
}
