package learn

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"stet/internal/learn/cluster"
	"stet/internal/safefile"
)

// stateVersion changes with anything that makes earlier results wrong.
const stateVersion = 1

// A state is what has been worked out from one history. All of it can be rebuilt.
type state struct {
	Version    int
	Stamp      string // of the moments that were counted
	Total      int
	BuiltFrom  int // how many moments there were when Model was built
	Model      *cluster.Model
	Categories []*category
	Wishes     []wish               // the repeated ones, from every project
	Projects   map[string]*findings // by root

	path string
}

func (r *run) loadState(dir string) *state {
	s := &state{path: filepath.Join(dir, "state.json")}
	switch found := r.load(s.path, s); {
	case found && s.Version == stateVersion && s.isValid():
		return s
	case found && s.Version != stateVersion:
		r.Warn("this version of stet learns in another way, so the categories are being rebuilt")
	case found:
		r.Warn("what was learned is damaged, so it is being rebuilt")
	}
	return &state{Version: stateVersion, Projects: map[string]*findings{}, path: s.path}
}

func (s *state) isValid() bool {
	for _, c := range s.Categories {
		if c == nil {
			return false
		}
	}
	for _, f := range s.Projects {
		if f == nil || f.SentToBrain == nil {
			return false
		}
	}
	return s.Projects != nil && s.Model != nil && s.Model.Len() == len(s.Categories)
}

// load reads a JSON file and reports whether it could. It warns if the file exists but is damaged.
func (r *run) load(path string, into any) bool {
	data, err := safefile.Read(path, 1<<30)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.Warn(path + " is damaged, so it is being rebuilt")
	}
	return err == nil
}

// save writes a JSON file, unless this is a dry run or the file is unchanged.
func (r *run) save(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil || r.DryRun {
		return err
	}
	if old, _ := safefile.Read(path, 1<<30); bytes.Equal(old, data) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return safefile.Write(path, data, 0o600)
}
