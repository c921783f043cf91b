package client

import (
	"path/filepath"
	"slices"

	"stet/internal/safefile"
)

// A Switch is a setting that turns stet off and leaves its entries in place.
type Switch struct {
	Key, OldKey string // dotted

	When       string   // stet is off if the first file that sets the key gives it this value
	Lists      []string // stet is off if, in any file, the key is a list with one of these
	ListsHooks bool     // the same, for a list with the name or command of stet's hook

	ServerOnly bool   // the hooks still run
	Does, Fix  string // for messages; Does follows the file's name
}

// An Off is a switch with which a file turns stet off.
type Off struct {
	Switch
	File string
}

// SwitchedOff returns the switches that turn stet off. Give files in order of precedence.
func (c *Client) SwitchedOff(files ...Settings) (found []Off) {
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
				found = append(found, Off{sw, s.Name})
			}
			if value != "" && sw.When != "" {
				break
			}
		}
	}
	return found
}

// WhyOff says why the client, started now in launchDir, would not put every call
// to the gate of the project at root, or returns "". main is root in the main checkout.
func (c *Client) WhyOff(root, main, launchDir string) string {
	hooksRoot := root
	if c.UsesMainCheckout {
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
	if !c.WasWired(root) {
		if !c.WasUserWired() {
			return ""
		}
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
			why = h.Fault(c.Tools, s.Name)
			if why == "" {
				return ""
			}
		}
	}
	return why + "; to put that right, run: " + fix
}
