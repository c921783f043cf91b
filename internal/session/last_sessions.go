package session

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// LastSessions reads the main agent's journal of the sessions that changed last. They are not for writing.
func LastSessions(state string) (journals []*Journal) {
	const most = 64
	entries, _ := os.ReadDir(dir(state))
	changed := map[string]time.Time{}
	for _, e := range entries {
		if filepath.Ext(e.Name()) != ".told" {
			continue
		}
		if info, err := e.Info(); err == nil {
			changed[e.Name()] = info.ModTime()
		}
	}
	names := slices.SortedFunc(maps.Keys(changed), func(a, b string) int { return changed[b].Compare(changed[a]) })
	for _, name := range names[:min(len(names), most)] {
		j := Open(state, "", "")
		j.read(filepath.Join(dir(state), name))
		journals = append(journals, j)
	}
	return journals
}
