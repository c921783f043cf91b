package wiring

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"stet/internal/client"
	"stet/internal/safefile"
)

// A receipt records what was there before wiring and would otherwise look like
// ours afterwards: an empty file, an empty "permissions" object, a teammate's
// committed entry. Most projects need none. Removal works without it, and then
// also takes out the containers that it leaves empty.
type receipt struct {
	path  string
	files map[string]map[string]string // file, then path in it, to the text found
	saved string

	mark  string // see [client.Client.WiredMark]
	wired bool   // whether the mark is to exist
}

func readReceipt(root string, c *client.Client) receipt {
	return readReceiptAt(filepath.Join(client.WiredDir(root), c.Name+".json"), c.WiredMark(root))
}

func (r receipt) marked() bool { return safefile.Exists(r.mark) }

func readReceiptAt(path, mark string) receipt {
	r := receipt{path: path, mark: mark}
	data, _ := safefile.Read(r.path, maxFileSize)
	r.saved = string(data)
	if json.Unmarshal(data, &r.files) != nil || r.files == nil || r.linked() {
		r.files = map[string]map[string]string{}
	}
	for _, found := range r.files {
		maps.DeleteFunc(found, func(_, text string) bool { return !holdsNothing.MatchString(text) })
	}
	return r
}

// holdsNothing matches all that a receipt may put back, so that a damaged or
// planted one cannot add settings.
var holdsNothing = regexp.MustCompile(`^\x{feff}?[ \t\r\n]*(\{[ \t\r\n]*\}|\[[ \t\r\n]*\])?[ \t\r\n]*$`)

// linked reports a receipt that is reached through a symlink. We never make
// one, so it came with a clone, and could point anywhere.
func (r receipt) linked() bool {
	dir := filepath.Dir(r.path)
	for _, path := range []string{dir, r.path, r.mark, filepath.Join(dir, ".gitignore")} {
		if _, err := os.Readlink(path); err == nil {
			return true
		}
	}
	return false
}

func (r receipt) of(name string) map[string]string {
	if r.files[name] == nil {
		r.files[name] = map[string]string{}
	}
	return r.files[name]
}

func (r receipt) save() error {
	maps.DeleteFunc(r.files, func(_ string, found map[string]string) bool { return len(found) == 0 })
	dir := filepath.Dir(r.path)
	ignore := filepath.Join(dir, ".gitignore")
	if r.linked() {
		return nil
	}
	var data []byte
	if len(r.files) > 0 {
		data, _ = json.MarshalIndent(r.files, "", "  ") // strings always encode
	}
	keep := func(path string, text []byte, wanted bool) error {
		old, err := safefile.Read(path, maxFileSize)
		switch {
		case !wanted && errors.Is(err, fs.ErrNotExist), wanted && err == nil && bytes.Equal(old, text):
			return nil
		case !wanted:
			return os.Remove(path)
		}
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
		if err := safefile.Write(ignore, []byte("*\n"), 0o666); err != nil {
			return err
		}
		return safefile.Write(path, text, 0o666)
	}
	if err := errors.Join(keep(r.path, data, data != nil), keep(r.mark, nil, r.wired)); err != nil {
		return err
	}
	if others, _ := os.ReadDir(dir); len(others) == 1 {
		_ = os.Remove(ignore)
		_ = os.Remove(dir)
	}
	return nil
}

// keepsInherited reports whether removal must leave wiring that the receipt records as inherited.
// If so it adds a note for the person, and otherwise it drops the record.
func (p *Plan) keepsInherited(f *file, key, name string, o Options) bool {
	if _, inherited := f.recorded[key]; !inherited || o.Shared {
		delete(f.recorded, key)
		return false
	}
	if note := f.name + " had stet in it before, and still has; take that out too with: stet " + name + " remove --project"; !slices.Contains(p.Notes, note) {
		p.Notes = append(p.Notes, note)
	}
	return true
}

// The receipt's keys for what a client's settings held already.
const (
	inheritedWiring  = "wiring"        // stet's entries, in a committed file
	inheritedServer  = "server"        // stet's MCP server
	inheritedVersion = "their version" // a "version" key and nothing else
	addedVersion     = "our version"   // other keys, but no "version"
)
