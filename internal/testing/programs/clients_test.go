package programs

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stet/hookcore"
	"stet/internal/client"
	"stet/internal/jsonpick"
	"stet/internal/testing/scratch"
)

// A wiredProject is a scratch repository, really wired for one client.
type wiredProject struct {
	t       *testing.T
	client  *client.Client
	root    string
	written []string // by the wiring
}

func forEachClient(t *testing.T, test func(*testing.T, wiredProject)) {
	for _, c := range client.All {
		t.Run(c.Name, func(t *testing.T) {
			scratch.Home(t)
			t.Setenv("CLAUDE_PROJECT_DIR", "")
			p := wiredProject{t: t, client: c, root: t.TempDir()}
			p.run("git init -q && stet init")
			before := p.files()
			p.run("stet " + c.Name)
			p.written = slices.DeleteFunc(p.files(), func(name string) bool { return slices.Contains(before, name) })
			if !slices.Contains(p.written, c.HookFiles[0]) {
				t.Fatalf("wiring wrote only %v", p.written)
			}
			test(t, p)
		})
	}
}

func (p wiredProject) run(line string) {
	cmd := exec.CommandContext(p.t.Context(), "sh", "-c", line)
	cmd.Dir = p.root
	if out, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("%s: %v: %s", line, err, out)
	}
}

func (p wiredProject) files() (names []string) {
	_ = fs.WalkDir(os.DirFS(p.root), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && !strings.HasPrefix(name, ".git/") {
			names = append(names, name)
		}
		return err
	})
	return names
}

// send gives the hook an event in the client's own dialect, about a shell command if there is one.
func (p wiredProject) send(kind client.Kind, command string) string {
	fields := map[string]any{"session_id": "s", "cwd": p.root, "hook_event_name": p.client.Events[kind], "source": "local_settings"}
	payload, _ := json.Marshal(fields)
	for _, tool := range append(strings.Split(p.client.Tools, "|"), "Bash", "bash") {
		object, _ := jsonpick.Parse(payload)
		if ev, _ := p.client.Decode(object, client.UnknownEvent); ev.Command == command {
			break
		}
		fields["tool_name"], fields["tool_input"] = tool, map[string]string{"command": command}
		payload, _ = json.Marshal(fields)
	}
	var out bytes.Buffer
	hookcore.Main([]string{"--client", p.client.Name}, bytes.NewReader(payload), &out, &out)
	return out.String()
}

func TestEveryClientIsGuardedAgainstUnwiring(t *testing.T) {
	forEachClient(t, func(t *testing.T, p wiredProject) {
		commands := []string{"stet " + p.client.Name + " remove", p.client.Programs[0] + " mcp remove stet"}
		for dir := filepath.Dir(p.client.HookFiles[0]); dir != "."; dir = filepath.Dir(dir) {
			commands = append(commands, "rm -r "+filepath.ToSlash(dir))
		}
		for _, name := range p.written {
			commands = append(commands, "rm "+name, ": > "+name, "echo {} > "+name, "truncate -s 0 "+name, "cp /dev/null "+name, "cat /dev/null > "+name)
		}
		for _, command := range commands {
			if got := p.send(client.PreTool, command); !strings.Contains(got, "take stet out") {
				t.Errorf("%s is not guarded: %q", command, got)
			}
		}
	})
}

func TestUnforeseenEditsOfSettingsAreLookedAtAfterwards(t *testing.T) {
	forEachClient(t, func(t *testing.T, p wiredProject) {
		file := p.client.HookFiles[0]
		edit := func(script string) string {
			command := "sed '" + script + "' " + file + " > new && mv new " + file
			if got := p.send(client.PreTool, command); got != "" {
				t.Fatalf("%s did not pass: %s", command, got)
			}
			p.run(command)
			return p.send(client.PostTool, command)
		}
		if got := edit(`1s/{/{"model": "opus",/`) + p.send(client.Stop, ""); strings.Contains(got, filepath.Dir(file)) {
			t.Errorf("a false alarm: %s", got)
		}
		got := edit("s/" + p.client.Events[client.PreTool] + "/Never/")
		told := 1 // the agent
		if p.client.Encode(client.Event{}, client.Reply{Notice: "?"}) != nil {
			told++ // and the person
		}
		if strings.Count(got, "stet is gone from it") != told {
			t.Errorf("afterwards, the hook said: %q", got)
		}
	})
}

func TestANarrowedMatcherIsReported(t *testing.T) {
	forEachClient(t, func(t *testing.T, p wiredProject) {
		path := filepath.Join(p.root, p.client.HookFiles[0])
		text, _ := os.ReadFile(path)
		if client.IsPlugin(string(text)) { // which has no matcher
			return
		}
		var settings map[string]any
		if err := json.Unmarshal(text, &settings); err != nil {
			t.Fatal(err)
		}
		settings["hooks"].(map[string]any)[p.client.Events[client.PreTool]].([]any)[0].(map[string]any)["matcher"] = "Nope"
		text, _ = json.Marshal(settings)
		if err := os.WriteFile(path, text, 0o666); err != nil {
			t.Fatal(err)
		}
		if p.client.Sends(client.ConfigChange) && !strings.Contains(p.send(client.ConfigChange, ""), `"block"`) {
			t.Error("the change was not blocked")
		}
		got := p.send(client.Stop, "") + p.send(client.PostTool, "ls")
		if !strings.Contains(got, "matcher in") || !strings.Contains(got, " misses ") {
			t.Errorf("the hook said: %q", got)
		}
		p.run("stet " + p.client.Name + " status 2>&1 | grep -q 'matcher in .* misses'")
	})
}
