package shell

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// ReadPatch works out the effects of applying a unified diff, or a patch that
// starts with "*** Begin Patch". If there may be a file that it cannot make out, BadPatch is set.
func ReadPatch(patch string, env Env) (effects Effects) {
	r := newReader(env)
	defer func() { effects.BadPatch = effects.BadPatch || effects.Opaque && known(patch) }() // it is too large to read whole
	defer r.finish(&effects)
	r.program = "apply_patch"
	r.patch(patch, patchOptions{strip: -1, inline: true})
	return
}

type patchOptions struct {
	strip    int    // leading names to drop; -1 drops a/ and b/
	dir      string // goes before each name
	reverse  bool
	fromRoot bool // the names in git's own format start at the top of the checkout
	inline   bool
}

// A filePatch is what a patch does to one file. A missing side has no name.
type filePatch struct {
	from, to string
	edits    []Edit
	git      bool // it has git's header
	moves    bool
	copies   bool
	partial  bool // edits are not the whole change
	envelope bool // a hunk that changes nothing still says where the next one goes
}

// A hunk collects the two sides of an edit.
type hunk struct {
	sides [2][]byte
	last  byte
}

func (h *hunk) add(line string) {
	if line == "" {
		line = " "
	}
	h.last = line[0]
	for i, other := range []byte("+-") {
		if h.last != other {
			h.sides[i] = append(append(h.sides[i], line[1:]...), '\n')
		}
	}
}

// dropNewline ends the last line without one.
func (h *hunk) dropNewline() {
	for i, other := range []byte("+-") {
		if h.last != other {
			h.sides[i] = bytes.TrimSuffix(h.sides[i], []byte("\n"))
		}
	}
}

func (h *hunk) flush(f *filePatch) {
	if before, after := string(h.sides[0]), string(h.sides[1]); before != after || f.envelope && before != "" {
		f.edits = append(f.edits, Edit{Old: before, New: after})
	}
	*h = hunk{}
}

func stripCount(value string, otherwise int) int {
	if n, err := strconv.Atoi(value); err == nil && n >= 0 {
		return n
	}
	return otherwise
}

func (r *reader) patch(text string, o patchOptions) {
	if len(text) > maxPatch {
		text = text[:maxPatch] + hole
	}
	if !r.spend(len(text) / (4 * blockSize)) {
		return
	}
	if !known(text) {
		r.opaque()
	}
	lines := strings.SplitN(strings.TrimSuffix(text, "\n"), "\n", maxWork)
	if len(lines) == maxWork {
		r.opaque()
		lines[maxWork-1] = "+" + hole
	}
	var files []*filePatch
	if slices.ContainsFunc(lines, func(s string) bool { return strings.TrimRight(s, " \r") == "*** Begin Patch" }) ||
		strings.HasPrefix(strings.TrimSpace(text), "*** Begin Patch") {
		files = parseEnvelope(lines)
	} else {
		files = parseUnified(lines, o.strip)
	}
	if len(files) == 0 || slices.ContainsFunc(files, func(f *filePatch) bool { return f.envelope && f.from == "" && f.to == "" }) {
		r.opaque()
		r.out.BadPatch = r.out.BadPatch || o.inline && known(text)
	}
	for _, f := range files {
		r.patchFile(f, o)
	}
	r.spend(len(lines) / 4)
}

func (r *reader) patchFile(f *filePatch, o patchOptions) {
	if o.reverse {
		f.from, f.to = f.to, f.from
		for i, e := range f.edits {
			f.edits[i] = Edit{Old: e.New, New: e.Old}
		}
	}
	if root := r.root(); o.fromRoot && f.git && root != hole {
		o.dir = below(root, o.dir)
	}
	source, dest := below(o.dir, f.from), below(o.dir, f.to)
	text := &Text{Edits: f.edits, Hunks: f.envelope}
	for _, e := range f.edits {
		f.partial = f.partial || !exact(e.Old) || !exact(e.New)
	}
	switch {
	case f.from == "" && f.to == "":
		r.opaque()
		return
	case f.to == "":
		r.write(Remove, source)
		return
	case f.from == "" && len(f.edits) <= 1:
		text = &Text{}
		if len(f.edits) == 1 {
			text.Whole = f.edits[0].New
		}
	case f.moves || f.copies:
		if f.moves && r.abs(source) != r.abs(dest) {
			r.write(Remove, source)
		}
		r.place(source, dest)
		if len(f.edits) == 0 {
			return
		}
	case len(f.edits) == 0:
		text = nil
	}
	if f.partial {
		text = nil
	}
	r.record(Write{Path: r.target(dest), Text: text})
}

// parseEnvelope reads the format of apply_patch.
func parseEnvelope(lines []string) []*filePatch {
	var files []*filePatch
	var h hunk
	f := &filePatch{}
	for _, line := range lines {
		header, name, _ := strings.Cut(line, ":")
		// An indented header counts, except where it could be a line of context.
		if f.from == "" || f.to == "" {
			header = strings.TrimSpace(header)
		}
		name = strings.TrimSpace(name)
		switch {
		case header == "*** Add File", header == "*** Update File", header == "*** Delete File":
			h.flush(f)
			f = &filePatch{from: name, to: name, envelope: true}
			files = append(files, f)
			switch header[4] {
			case 'A':
				f.from = ""
			case 'D':
				f.to = ""
			}
		case header == "*** Move to":
			f.to, f.moves = name, true
		case strings.HasPrefix(line, "@@"):
			h.flush(f)
			if after := strings.TrimPrefix(line[2:], " "); strings.TrimSpace(after) != "" {
				h.add(" " + after)
				h.flush(f)
			}
		case strings.HasPrefix(header, "***"):
			h.flush(f)
			switch strings.TrimSpace(header) {
			case "*** Begin Patch", "*** End Patch", "*** Environment ID":
			case "*** End of File":
				if len(f.edits) > 0 {
					f.edits[len(f.edits)-1].AtEnd = true
				}
			default: // it may name a file
				f = &filePatch{envelope: true}
				files = append(files, f)
			}
		case line == "" && f.from == "":
		case line == "" || strings.IndexByte(" +-", line[0]) >= 0:
			h.add(line)
		}
	}
	h.flush(f)
	return files
}

// parseUnified reads a unified diff. It takes the counts in a hunk's header
// only as a hint, since those written by hand are often wrong.
func parseUnified(lines []string, strip int) []*filePatch {
	var files []*filePatch
	var h hunk
	f, inHunk, named, left := &filePatch{}, false, true, 0
	start := func() {
		h.flush(f)
		f, inHunk = &filePatch{}, false
		files = append(files, f)
	}
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		value := func(prefix string) string { return unquoteName(strings.TrimPrefix(line, prefix)) }
		switch next := at(lines, i+1); {
		case strings.HasPrefix(line, "diff --git "):
			start()
			f.git = true
			named = false
			names := strings.TrimSpace(line[len("diff --git "):])
			f.to = patchName(names[min(len(names)/2+1, len(names)):], strip) // unless it moves, both halves are alike
			f.from = f.to
		case strings.HasPrefix(line, "--- ") && strings.HasPrefix(next, "+++ ") && (!inHunk || left <= 0 || strings.HasPrefix(at(lines, i+2), "@@")):
			if named {
				start()
			}
			f.from = patchName(line[4:], strip)
			f.to = patchName(next[4:], strip)
			named = true
			i++
		case strings.HasPrefix(line, "*** ") && strings.HasPrefix(next, "--- ") && strings.HasPrefix(at(lines, i+2), "*****"):
			start() // a context diff
			f.from = patchName(line[4:], strip)
			f.to = patchName(next[4:], strip)
			f.partial = true
		case strings.HasPrefix(line, "@@"):
			h.flush(f)
			inHunk, left = true, 1
			if fields := strings.SplitN(line, " ", 3); len(fields) > 1 {
				_, count, _ := strings.Cut(fields[1], ",")
				left = stripCount(count, 1)
			}
		case inHunk && strings.HasPrefix(line, `\`):
			h.dropNewline()
		case inHunk && (line == "" && left > 0 || line != "" && strings.IndexByte(" +-", line[0]) >= 0 && (line != "-- " || left > 0)):
			h.add(line)
			if h.last != '+' {
				left--
			}
		case inHunk:
			h.flush(f)
			inHunk = false
		case strings.HasPrefix(line, "new file mode"):
			f.from = ""
		case strings.HasPrefix(line, "deleted file mode"):
			f.to = ""
		case strings.HasPrefix(line, "rename from "):
			f.from, f.moves = value("rename from "), true
		case strings.HasPrefix(line, "rename to "):
			f.to = value("rename to ")
		case strings.HasPrefix(line, "copy from "):
			f.from, f.copies = value("copy from "), true
		case strings.HasPrefix(line, "copy to "):
			f.to = value("copy to ")
		case line == "GIT binary patch":
			f.partial = true
		}
	}
	h.flush(f)
	return files
}

func unquoteName(s string) string {
	s, _, _ = strings.Cut(s, "\t")
	s = strings.TrimSpace(s)
	if name, err := strconv.Unquote(s); err == nil && s[0] == '"' {
		return name
	}
	return s
}

// patchName returns the file that a header names, or "" for none.
func patchName(header string, strip int) string {
	name := unquoteName(header)
	if name == "/dev/null" {
		return ""
	}
	if strip < 0 && (strings.HasPrefix(name, "a/") || strings.HasPrefix(name, "b/")) {
		strip = 1
	}
	for ; strip > 0 && strings.Contains(name, "/"); strip-- {
		_, name, _ = strings.Cut(name, "/")
	}
	return name
}

// patchProgram follows patch(1).
func (r *reader) patchProgram(o options, stdin string) {
	file, source := at(o.operands, 0), o.value("-i --input")
	if source == "" {
		source = at(o.operands, 1)
	}
	r.read(source)
	text := stdin
	if source != "" {
		text = r.content(source, stdin)
	}
	switch out := o.value("-o --output"); {
	case o.has("--dry-run -C --check") || out == "-":
		r.read(file)
	case out != "":
		r.read(file)
		r.write(Change, out)
	case file != "":
		suffix := ""
		if o.has("-b --backup") {
			suffix = ".orig"
		}
		r.inPlace([]string{file}, suffix)
	default:
		r.patch(text, patchOptions{strip: stripCount(o.value("-p --strip"), -1), reverse: o.has("-R --reverse"), inline: source == ""})
	}
}
