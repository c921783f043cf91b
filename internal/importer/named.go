package importer

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxPlaces is the most that a unit can name and still be about them, and not about the whole repository.
	maxPlaces = 3
	// oneThought is the size in bytes up to which a passage is about whatever it names.
	oneThought = 240
)

// names are the paths and commands in some text that exist.
type names struct{ globs, commands []string }

// scope gives a unit the scope of its file, or else what it names.
func (d *divider) scope(u *Unit, p piece) {
	if len(d.Globs) > 0 {
		u.Globs, u.ScopedBy = d.Globs, ByFile
		return
	}
	if slices.ContainsFunc(p.blocks, d.isMap) {
		return
	}
	headings := p.above
	if p.heading != nil {
		headings = append(slices.Clone(headings), *p.heading)
	}
	if n := d.repo.named(d.dir, headings); len(n.globs) > 0 {
		u.Globs, u.ScopedBy = n.globs, ByPath
		return
	}
	if len(p.blocks) == 0 {
		return
	}

	// The first sentence says what a unit is about. A name further down may be an aside.
	all := d.repo.named(d.dir, slices.Concat(headings, p.blocks))
	inOpening := len(d.repo.named(d.dir, []block{opening(p.blocks[0])}).globs) > 0
	switch {
	case len(all.globs) > maxPlaces:
	case len(all.globs) > 0 && (inOpening || d.passageLength(p.blocks) == len(p.blocks)):
		u.Globs, u.ScopedBy = all.globs, ByPath
		if u.Doubtful = !inOpening && len(u.content) > oneThought; u.Doubtful {
			u.Caution = "it names its paths only in passing"
		}
	case len(all.globs) == 0 && len(all.commands) == 1 && d.isTopic(all.commands[0], u, p.blocks):
		u.On, u.ScopedBy = all.commands, ByCommand
		u.Caution = "it may be what tells an agent to run that command"
	}
}

// opening returns the part of a block that is its first sentence.
func opening(b block) block {
	if len(b.items) > 0 {
		b = b.items[0]
	}
	chars := []rune(b.prose + " ")
	for i, r := range chars[:len(chars)-1] {
		if unicode.Is(unicode.Sentence_Terminal, r) && (r >= utf8.RuneSelf || chars[i+1] == ' ') {
			b.prose = string(chars[:i])
			break
		}
	}
	b.spans = b.spans[:min(len(b.spans), strings.Count(b.prose, string(spanMark)))]
	return b
}

// isTopic reports whether a unit is the only one to speak of a command, and has no commands to copy.
func (d *divider) isTopic(command string, u *Unit, blocks []block) bool {
	if slices.ContainsFunc(blocks, func(b block) bool { return b.hasCode }) {
		return false
	}
	has := func(line string) bool { return strings.Contains(line, command) }
	return !slices.ContainsFunc(d.lines[:u.Line-1], has) && !slices.ContainsFunc(d.lines[u.Last:], has)
}

// named returns what blocks name, with paths read from dir. A path in plain words needs a slash.
func (r *repository) named(dir string, blocks []block) (n names) {
	for _, b := range blocks {
		candidates := slices.Clone(b.spans)
		for word := range strings.FieldsFuncSeq(b.prose, endsPath) {
			if word = strings.TrimRight(word, ".:!?"); strings.Contains(word, "/") {
				candidates = append(candidates, word)
			}
		}
		for _, text := range candidates {
			if command := r.command(dir, text); command != "" {
				n.commands = append(n.commands, command)
			} else if glob := r.glob(dir, text); glob != "" && !isDocument(glob) {
				n.globs = append(n.globs, glob)
			}
		}
	}
	slices.Sort(n.commands)
	slices.Sort(n.globs)
	n.commands, n.globs = slices.Compact(n.commands), slices.Compact(n.globs)
	all := slices.Clone(n.globs)
	n.globs = slices.DeleteFunc(n.globs, func(inner string) bool {
		return slices.ContainsFunc(all, func(outer string) bool {
			base, isFolder := strings.CutSuffix(outer, "/**")
			return isFolder && outer != inner && strings.HasPrefix(inner, base+"/")
		})
	})
	return n
}

// endsPath also cuts at the scripts that are written without spaces.
func endsPath(r rune) bool {
	return r >= 0x2e80 || strings.ContainsRune(" \t,;()\"'“”‘’«»", r)
}

// isDocument reports a text that an instruction sends the agent to read or to keep up. It is needed before that file is open.
func isDocument(glob string) bool {
	return slices.Contains([]string{".md", ".mdc", ".txt", ".rst", ".adoc"}, path.Ext(glob)) && !strings.Contains(path.Base(glob), "*")
}
