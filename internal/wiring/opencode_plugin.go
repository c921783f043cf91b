package wiring

import (
	_ "embed"
	"encoding/json"
	"regexp"
	"strings"

	"stet/internal/client"
	"stet/internal/session"
)

//go:embed opencode_plugin.js
var pluginSource string

var pluginCommand = regexp.MustCompile(`(?m)^const command = (\[.*\]);$`)

// pluginText returns the plugin that runs argv.
func pluginText(argv []string) string {
	list, _ := json.Marshal(argv) // strings always encode
	return signPlugin(pluginCommand.ReplaceAllLiteralString(withLF(pluginSource), "const command = "+string(list)+";"))
}

// signPlugin adds a line with a digest of the rest, which tells another version's plugin from an edited one.
func signPlugin(body string) string {
	return client.PluginSignature + "(" + session.Digest(body) + `). Do not edit; "stet opencode" renews it.` + "\n" + body
}

// withLF undoes what git may do to line ends.
func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// A pluginFile is what stands where stet's plugin goes.
type pluginFile struct {
	*file
	signed bool     // stet wrote it
	edited bool     // and someone has changed it since
	argv   []string // that it runs, unless it is edited
}

func readPlugin(f *file) pluginFile {
	text := withLF(f.old.text)
	found := pluginFile{file: f, signed: client.IsPlugin(text)}
	if !found.signed {
		return found
	}
	signature, body, _ := strings.Cut(text, "\n")
	if m := pluginCommand.FindStringSubmatch(body); m != nil && strings.Contains(signature, "("+session.Digest(body)+")") {
		_ = json.Unmarshal([]byte(m[1]), &found.argv) // what does not parse counts as edited
	}
	found.edited = len(found.argv) == 0
	return found
}

func (f pluginFile) isCurrent() bool { return withLF(f.old.text) == pluginText(f.argv) }

// checkOurs refuses a file that holds someone else's work.
func (f pluginFile) checkOurs() error {
	switch {
	case f.edited:
		return problemf("move your changes to a plugin of your own, delete the file, then run the command again", "%s has been edited since stet wrote it", f.name)
	case f.old.exists && !f.signed:
		return problemf("rename that file, then run the command again", "%s is not stet's plugin", f.name)
	}
	return nil
}
