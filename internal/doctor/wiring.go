package doctor

import (
	"bytes"
	"context"
	"path/filepath"
	"strings"

	"stet/internal/safefile"
	"stet/internal/wire"
)

var clients = []wire.Client{wire.Claude}

// checkWiring finds a client that is wired, but not so that it works.
func checkWiring(ctx context.Context, x *exam) {
	root := filepath.Dir(x.store.Dir()) // a worktree may be using the main checkout's
	for _, client := range clients {
		status := client.Inspect(ctx, wire.Options{Root: root})
		for _, p := range status.Problems {
			if !status.Wired && !namesStetSettings(root, p.Message) {
				continue
			}
			if command, ok := strings.CutPrefix(p.Fix, "run: "); ok {
				x.add(Problem{Kind: "broken-wiring", Fix: command}, "%s: %s", client.Title, p.Message)
			} else {
				x.add(Problem{Kind: "broken-wiring", Fix: "stet " + client.Name}, "%s: %s; before the fix, %s", client.Title, p.Message, p.Fix)
			}
		}
	}
}

// namesStetSettings tells settings that had stet's hooks, and no longer parse, from a project that was never wired.
func namesStetSettings(root, message string) bool {
	for word := range strings.FieldsSeq(message) {
		if name, _, ok := strings.Cut(word, ".json"); ok && filepath.IsLocal(name) && strings.Contains(name, "settings") {
			text, _ := safefile.Read(filepath.Join(root, name+".json"), 8<<20)
			return bytes.Contains(bytes.ToLower(text), []byte("stet"))
		}
	}
	return false
}
