package copies

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"stet/internal/safefile"
)

// A watch has a stamp for each file whose change could mean a loss. Its paths
// are relative to the directory of the copies.
type watch map[string]string

const (
	watchName     = "watch"
	unreportedKey = "*" // the key that marks a loss that the person has not been told of
)

// Changed reports whether the clone around canonDir may have a loss that the
// person has not been told of. It takes no lock and starts no program.
func Changed(canonDir string) bool {
	dir := fallbackDir(canonDir)
	if c := cloneAround(canonDir); c.Common != "" {
		if hasLog(dir) {
			return true
		}
		dir = c.copiesDir()
	}
	w := readWatch(dir)
	return w[unreportedKey] != "" || w.outdated(dir)
}

func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return "none"
	}
	return strconv.FormatInt(info.Size(), 10) + "@" + strconv.FormatInt(info.ModTime().UnixNano(), 10)
}

func (w watch) add(dir, path string) {
	if rel, err := filepath.Rel(dir, path); err == nil {
		w[rel] = stamp(path)
	} else { // on another volume
		w[path] = stamp(path)
	}
}

func (w watch) outdated(dir string) bool {
	for path, was := range w {
		if path == unreportedKey {
			continue
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		if stamp(path) != was {
			return true
		}
	}
	return false
}

func readWatch(dir string) watch {
	w := watch{}
	data, _ := safefile.ReadOwn(filepath.Join(dir, watchName), 1<<20)
	for line := range strings.Lines(string(data)) {
		was, path, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		w[path] = was
	}
	return w
}

// saveWatch does not sync. If the file is lost, the next write makes a review.
func (k *Keeper) saveWatch(w watch) {
	path := filepath.Join(k.dir, watchName)
	if len(w) == 0 {
		_ = os.Remove(path)
		return
	}
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(w)) {
		b.WriteString(w[name] + " " + name + "\n")
	}
	writeUnsynced(path, b.String())
}

func writeUnsynced(path, text string) {
	_ = os.Remove(path)
	if f, err := safefile.OpenToAppend(path); err == nil {
		_, _ = f.WriteString(text)
		_ = f.Close()
	}
}

// watchAll returns the stamps of all files that have copies. Call it before reading those files.
func (k *Keeper) watchAll() watch {
	w, done := watch{}, map[key]bool{}
	for _, c := range k.copies {
		file := key{Place: c.Place, file: c.File}
		if done[file] || c.State == dropped {
			continue
		}
		done[file] = true
		if dir := k.canonDir(c.Place); dir != "" {
			w.add(k.dir, filepath.Join(dir, c.File))
		}
	}
	return w
}

// save writes the log, and a watch with the stamps of the last review.
func (k *Keeper) save() error {
	if k.readOnly != nil {
		return k.readOnly
	}
	if err := k.saveLog(); err != nil {
		return err
	}
	w := k.stamps
	if w == nil {
		w = readWatch(k.dir)
	}
	delete(w, unreportedKey)
	if slices.ContainsFunc(k.copies, func(c *Copy) bool { return c.State == lost && !c.Reported }) {
		w[unreportedKey] = "1"
	}
	if !hasLog(k.dir) {
		w = nil
	}
	k.saveWatch(w)
	return nil
}
