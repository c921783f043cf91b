package client

import "strings"

// A client whose file of hooks has this extension loads it as a script.
const pluginExtension = ".js"

// PluginSignature starts each such script that stet wrote, in any version.
const PluginSignature = "// Written by stet "

// IsPlugin reports whether the text of a script is stet's.
func IsPlugin(text string) bool { return strings.HasPrefix(text, PluginSignature) }

func parsePlugin(name, text string) Settings {
	if !IsPlugin(text) {
		return Settings{Name: name}
	}
	return Settings{Name: name, plugin: strings.ReplaceAll(text, "\r\n", "\n")}
}
