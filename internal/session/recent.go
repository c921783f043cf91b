package session

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// RecentStates reads the main agent's state of the sessions that changed last. They are not for writing.
func RecentStates(state string) (states []*State) {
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
		s := Open(state, "", "")
		s.read(filepath.Join(dir(state), name))
		states = append(states, s)
	}
	return states
}
