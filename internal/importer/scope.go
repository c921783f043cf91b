package importer

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxNamedPaths is the most paths that a unit can name and still be scoped to them.
	maxNamedPaths = 3
	// shortPassageBytes is the size in bytes up to which a passage is about whatever it names.
	shortPassageBytes = 240
)

// names are the paths and commands in some text that exist.
type names struct{ globs, commands []string }

// scope gives a unit the scope of its file, or else what it names.
func (d *splitter) scope(u *Unit, p piece) {
	if len(d.Globs) > 0 {
		u.Globs, u.ScopedBy = d.Globs, ByFile
		return
	}
	if slices.ContainsFunc(p.blocks, d.listsPaths) {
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
	inFirstSentence := len(d.repo.named(d.dir, []block{firstSentence(p.blocks[0])}).globs) > 0
	switch {
	case len(all.globs) > maxNamedPaths:
	case len(all.globs) > 0 && (inFirstSentence || d.passageLength(p.blocks) == len(p.blocks)):
		u.Globs, u.ScopedBy = all.globs, ByPath
		u.Doubtful = !inFirstSentence && len(u.content) > shortPassageBytes
		if u.Doubtful {
			u.Caution = "it names its paths only in passing"
		}
	case len(all.globs) == 0 && len(all.commands) == 1 && d.isTopic(all.commands[0], u, p.blocks):
		u.On, u.ScopedBy = all.commands, ByCommand
		u.Caution = "it may be what tells an agent to run that command"
	}
}

// firstSentence returns the part of a block that is its first sentence.
func firstSentence(b block) block {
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
func (d *splitter) isTopic(command string, u *Unit, blocks []block) bool {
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
			word = strings.TrimRight(word, ".:!?")
			if strings.Contains(word, "/") {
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
	n.commands = slices.Compact(n.commands)
	n.globs = slices.Compact(n.globs)
	all := slices.Clone(n.globs)
	n.globs = slices.DeleteFunc(n.globs, func(inner string) bool {
		return slices.ContainsFunc(all, func(outer string) bool {
			base, isFolder := strings.CutSuffix(outer, "/**")
			return isFolder && outer != inner && strings.HasPrefix(inner, base+"/")
		})
	})
	return n
}

// endsPath reports whether r ends a path in prose. The characters of scripts that are written without
// spaces do too.
func endsPath(r rune) bool {
	return r >= 0x2e80 || strings.ContainsRune(" \t,;()\"'“”‘’«»", r)
}

// isDocument reports whether a glob names a text such as CONTRIBUTING.md. An instruction to read or
// update one is needed before that file is open, so it gives no scope.
func isDocument(glob string) bool {
	return slices.Contains([]string{".md", ".mdc", ".txt", ".rst", ".adoc"}, path.Ext(glob)) && !strings.Contains(path.Base(glob), "*")
}
