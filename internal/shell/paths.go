package shell

import (
	"path"
	"path/filepath"
	"runtime"
	"strings"
)

// A seenPath is the key by which a path is listed only once.
type seenPath struct {
	list, path, from string
	kind             Kind
}

func (r *reader) isNew(e seenPath) bool {
	if r.seen[e] {
		return false
	}
	r.seen[e] = true
	return true
}

func isAbs(name string) bool { return strings.HasPrefix(name, "/") || filepath.IsAbs(name) }

// abs returns the absolute form of name, with slashes, or "" if it is not known.
func (r *reader) abs(name string) string {
	if strings.Contains(name, "\x00") { // an escape can spell it, but no file has it
		return ""
	}
	if strings.HasPrefix(name, tempPath) && !strings.Contains(name, "..") {
		return strings.ReplaceAll(name, hole, "")
	}
	if name == "" || !known(name) || len(name) > maxPath || len(r.dir) > maxPath || !r.spend(1+(len(r.dir)+len(name))/blockSize) {
		return ""
	}
	name = filepath.ToSlash(name)
	if runtime.GOOS == "windows" && len(name) > 2 && name[0] == '/' && name[2] == '/' && isLetter(name[1]) {
		name = strings.ToUpper(name[1:2]) + ":" + name[2:] // as Git Bash spells a drive
	}
	if !isAbs(name) {
		if r.dir == "" {
			return ""
		}
		name = r.dir + "/" + name
	}
	volume := filepath.VolumeName(name)
	out := []byte(volume)
	for part := range strings.SplitSeq(name[len(volume):], "/") {
		if part == "" || part == "." || part == ".." && len(out) == len(volume) {
			continue
		}
		if target, ok := r.links[string(out)]; ok {
			out = []byte(target)
		}
		out = append(append(out, '/'), part...)
	}
	if len(out) == len(volume) {
		return volume + "/"
	}
	return string(out)
}

// listed reports whether an absolute path belongs in the result.
func listed(abs string) bool {
	if strings.HasPrefix(abs, "/dev/") {
		abs = path.Clean(abs)
	}
	return abs != "" && !strings.HasPrefix(abs, "/dev/") && exact(unmarkWild(abs))
}

func (r *reader) isDir(name string) bool {
	abs := r.abs(name)
	return r.made[abs] || listed(abs) && exact(abs) && r.env.IsDir != nil && r.spend(4) && r.env.IsDir(filepath.FromSlash(abs))
}

// read lists files as input.
func (r *reader) read(names ...string) {
	for _, name := range names {
		abs := r.abs(name)
		if name == "-" || strings.Contains(name, "://") || !listed(abs) || !r.isNew(seenPath{list: "read", path: abs}) {
			continue
		}
		if exact(abs) {
			r.out.Reads = append(r.out.Reads, filepath.FromSlash(abs))
		} else {
			r.out.ReadGlobs = append(r.out.ReadGlobs, filepath.FromSlash(unmarkWild(abs)))
		}
	}
}

// target returns the absolute form of a name that is written, or "" if it is
// not one known path.
func (r *reader) target(name string) string {
	abs := r.abs(name)
	switch {
	case name == "":
	case strings.HasPrefix(abs, "/dev/") && !listed(abs):
		return abs
	case !listed(abs):
		r.opaque()
	case exact(abs):
		return abs
	default:
		r.opaque()
		if r.isNew(seenPath{list: "write", path: abs}) {
			r.out.WriteGlobs = append(r.out.WriteGlobs, filepath.FromSlash(unmarkWild(abs)))
		}
	}
	return ""
}

func (r *reader) write(kind Kind, names ...string) {
	for _, name := range names {
		r.record(Write{Path: r.target(name), Kind: kind})
	}
}

// writeText lists a write of text, which may have holes, to what target returned.
func (r *reader) writeText(abs, text string, appends bool) {
	w := Write{Path: abs, Authored: strings.Trim(text, hole+"\n") != ""}
	if !r.spend(len(text) / blockSize) {
		text = hole
	}
	if exact(text) {
		w.Text = &Text{Whole: text, Append: appends}
	}
	before := r.files[abs]
	r.record(w)
	if !appends {
		r.files[abs] = text
	} else if r.spend(len(before) / blockSize) {
		r.files[abs] = orHole(before) + text
	}
}

// record lists w, whose paths are absolute or empty.
func (r *reader) record(w Write) {
	delete(r.files, w.Path)
	switch target, isLink := r.links[w.Path]; {
	case w.Kind == MakeDir:
		r.made[w.Path] = w.Path != ""
	case w.Kind == Remove:
		delete(r.made, w.Path)
		delete(r.links, w.Path)
	case isLink:
		w.Path = target
	}
	if !listed(w.From) || !exact(w.From) {
		w.From = ""
	}
	if !listed(w.Path) {
		return
	}
	isNew := w.Text != nil || r.isNew(seenPath{"by " + r.program, w.Path, w.From, w.Kind})
	w.Path = filepath.FromSlash(w.Path)
	w.From = filepath.FromSlash(w.From)
	w.Program = r.program
	w.Authored = w.Authored || r.editing && w.Kind == Change
	r.logChange(&w)
	if isNew {
		r.out.Writes = append(r.out.Writes, w)
	}
}

// content returns what is in a file, if the command itself put it there.
func (r *reader) content(name, stdin string) string {
	if has("- /dev/stdin /dev/fd/0", name) {
		return stdin
	}
	if name == "/dev/null" {
		return ""
	}
	if text, ok := r.files[r.abs(name)]; ok && r.abs(name) != "" {
		return text
	}
	return hole
}

// below returns name as seen from outside dir.
func below(dir, name string) string {
	if dir == "" || isAbs(name) {
		return name
	}
	if len(dir) > maxPath {
		dir = hole
	}
	return dir + "/" + name
}

// baseName is path.Base, but for a name that may end in a hole.
func baseName(name string) string {
	if strings.HasSuffix(name, tempPath) {
		return hole
	}
	return path.Base(filepath.ToSlash(name))
}
