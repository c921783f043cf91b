package client

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"stet/internal/jsonpick"
	"stet/internal/safefile"
)

// Settings are what one of a client's files says.
type Settings struct {
	Name string // for messages

	top  jsonpick.Object
	toml map[string]string // by dotted key
	// plugin is the text of a script that stet wrote, which sends every event to the hook.
	plugin string
}

// ParseJSON reads settings. Those that are not JSON say nothing, as to a client.
func ParseJSON(name string, text []byte) Settings {
	top, _ := jsonpick.Parse(jsonpick.WithoutComments(bytes.TrimPrefix(text, []byte("\ufeff"))))
	return Settings{Name: name, top: top}
}

// parseSettings reads TOML only as far as the hook needs: one key a line.
func parseSettings(name string, text []byte) Settings {
	if filepath.Ext(name) == pluginExtension {
		return parsePlugin(name, string(text))
	}
	if allowsTrailingCommas(name) {
		text = jsonpick.WithoutTrailingCommas(jsonpick.WithoutComments(text))
	}
	if filepath.Ext(name) != ".toml" {
		return ParseJSON(name, text)
	}
	s, table := Settings{Name: name, toml: map[string]string{}}, ""
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		line, _, _ = strings.Cut(strings.Join(strings.Fields(line), ""), "#")
		if strings.HasPrefix(line, "[") {
			table = strings.Trim(line, "[]") + "."
		} else if key, value, ok := strings.Cut(line, "="); ok {
			s.toml[table+key] = value
		}
	}
	return s
}

func allowsTrailingCommas(path string) bool {
	file := filepath.Base(path)
	return slices.ContainsFunc(All, func(c *Client) bool {
		return c.TrailingCommas && (file == c.ServerFile || file == c.OtherServerFile) || c.UserFileCommas && path == c.UserSettings()
	})
}

func readFile(path string) []byte {
	text, _ := safefile.Read(path, 8<<20)
	return text
}

// ReadSettings reads a file. One that is missing says nothing.
func ReadSettings(path string) Settings { return parseSettings(path, readFile(path)) }

// value returns what stands under a dotted key, as written, or "".
func (s Settings) value(key string) string {
	if s.toml != nil {
		return s.toml[key]
	}
	object, steps := s.top, strings.Split(key, ".")
	for _, step := range steps[:len(steps)-1] {
		object = object.Object(step)
	}
	return string(object.Raw(steps[len(steps)-1]))
}

func (s Settings) list(key string) []string { return jsonpick.Strings([]byte(s.value(key))) }

// A Trigger is when a client runs a hook.
type Trigger struct {
	Event, Matcher string
	// Unreliable is set by options that skip the hook or discard its answer.
	Unreliable bool
}

// TriggerOf reads the trigger of a handler in a group. Without groups, they are the same object.
func TriggerOf(event string, group, handler jsonpick.Object) Trigger {
	rewake := handler.Bool("asyncRewake")
	return Trigger{event, group.String("matcher"), handler.String("if") != "" || rewake != isWaker(handler) || !rewake && handler.Bool("async")}
}

// Covers reports whether the hook hears of all that the matcher want selects.
func (t Trigger) Covers(want string) bool { return t.Fault(want, "") == "" }

// Fault says why a hook in the named file does not cover want, or returns "".
func (t Trigger) Fault(want, file string) string {
	if t.Unreliable {
		return "the " + t.Event + " hook in " + file + ` has "if", "async" or "asyncRewake" set, so it can miss a call`
	}
	if t.Matcher == "" || t.Matcher == "*" || t.Matcher == ".*" || t.Matcher == want {
		return ""
	}
	missed := []string{"anything but " + t.Matcher}
	if want != "" && want != "*" {
		have, err := regexp.Compile("^(?:" + t.Matcher + ")$")
		missed = slices.DeleteFunc(strings.Split(want, "|"), func(name string) bool { return err == nil && have.MatchString(name) })
	}
	if len(missed) == 0 {
		return ""
	}
	return "the " + t.Event + " matcher in " + file + " misses " + strings.Join(missed, ", ")
}

// A hook is one of stet's, as settings have it.
type hook struct {
	Trigger
	handler jsonpick.Object
}

func (s Settings) hooks() (found []hook) {
	events := s.top.Object("hooks")
	for _, event := range events.Keys() {
		for _, group := range events.Objects(event) {
			for _, handler := range append(group.Objects("hooks"), group) {
				if line := strings.ToLower(commandLine(handler)); strings.Contains(line, "stet") && strings.Contains(line, "hook") {
					found = append(found, hook{TriggerOf(event, group, handler), handler})
				}
			}
		}
	}
	return found
}

func commandLine(call jsonpick.Object) string {
	return strings.Join(append([]string{call.String("command")}, jsonpick.Strings(call.Raw("args"))...), " ")
}

func isWaker(handler jsonpick.Object) bool {
	return strings.Contains(commandLine(handler), " "+WakeFlag)
}

// A Switch is a setting that turns stet off and leaves its entries in place.
type Switch struct {
	Key, OldKey string // dotted
	// It is thrown by having the value When in the first file that sets it, or else by
	// being a list, in any file, with one of Lists or with the name or command of stet's hook.
	When       string
	Lists      []string
	ListsHooks bool

	ServerOnly bool   // the hooks still run
	Does, Fix  string // Does follows the file's name
}

// An Off is a switch that a file has thrown.
type Off struct {
	Switch
	File string
}

// SwitchedOff returns the switches that are thrown. Of files, the one that wins a conflict comes first.
func (c *Client) SwitchedOff(files ...Settings) (thrown []Off) {
	for _, sw := range c.Switches {
		words := slices.Clone(sw.Lists)
		for _, s := range files {
			if sw.ListsHooks {
				for _, h := range s.hooks() {
					words = append(words, h.handler.String("name"), h.handler.String("command"))
				}
			}
		}
		for _, s := range files {
			value := s.value(sw.Key)
			if value == "" && sw.OldKey != "" {
				value = s.value(sw.OldKey)
			}
			listed := slices.ContainsFunc(s.list(sw.Key), func(item string) bool { return item != "" && slices.Contains(words, item) })
			if listed || value != "" && value == sw.When {
				thrown = append(thrown, Off{sw, s.Name})
			}
			if value != "" && sw.When != "" {
				break
			}
		}
	}
	return thrown
}

// WhyOff says why the client, started now in launchDir, would not put every call
// to the gate of the project at root, or returns "". main is root in the main checkout.
func (c *Client) WhyOff(root, main, launchDir string) string {
	hooksRoot := root
	if c.MainHooks {
		hooksRoot = main
	}
	var files []Settings
	for _, name := range c.HookFiles {
		files = append(files, ReadSettings(filepath.Join(hooksRoot, name)))
	}
	all := slices.Clone(files)
	for _, name := range append(slices.Clone(c.SwitchFiles), c.ServerFile) {
		all = append(all, ReadSettings(filepath.Join(root, name)))
	}
	all = append(all, ReadSettings(c.UserSettings()))
	for _, off := range c.SwitchedOff(all...) {
		if !off.ServerOnly {
			return off.File + " " + off.Does + "; to keep stet, " + off.Fix
		}
	}
	where, fix := filepath.Dir(c.HookFiles[0]), "stet "+c.Name
	if wired := c.WasWired(root); !wired && !c.WasUserWired() {
		return ""
	} else if !wired {
		where, fix = c.UserDir(), fix+" "+UserFlag
	}
	if launchDir != "" && safefile.Resolve(launchDir) != safefile.Resolve(root) && safefile.Exists(c.WiredMark(root)) {
		files = files[:1] // a launch in a subdirectory loads no other hooks
	}
	why := "stet's hooks are gone from the settings in " + where
	for _, s := range append(files, ReadSettings(c.UserHooks())) {
		if s.plugin != "" {
			return ""
		}
		for _, h := range s.hooks() {
			if h.Event != c.Events[PreTool] {
				continue
			}
			if why = h.Fault(c.Tools, s.Name); why == "" {
				return ""
			}
		}
	}
	return why + "; to put that right, run: " + fix
}
