package agentsmd

import (
	"cmp"
	"path/filepath"
	"slices"

	"stet/internal/client"
	"stet/internal/safefile"
)

// fallback returns the name of a file in root that a new AGENTS.md would hide from a client, or "".
func fallback(root string) string {
	c := client.OpenCode
	if firstIn(root, c.Dir, c.ServerFile, c.OtherServerFile) == "" {
		return codexFallback(root)
	}
	return cmp.Or(codexFallback(root), opencodeFallback(root))
}

// opencodeFallback is [codexFallback] for OpenCode.
func opencodeFallback(root string) string { return firstIn(root, "CLAUDE.md", "CONTEXT.md") }

// firstIn returns the first of names that exists in root, or "".
func firstIn(root string, names ...string) string {
	if i := slices.IndexFunc(names, func(name string) bool { return safefile.Exists(filepath.Join(root, name)) }); i >= 0 {
		return names[i]
	}
	return ""
}

// HiddenFromOpenCode is [HiddenFromCodex] for OpenCode.
func HiddenFromOpenCode(root string) string {
	if !agentsFileIsOurs(root) {
		return ""
	}
	return opencodeFallback(root)
}
