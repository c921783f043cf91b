package agentsmd

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"stet/internal/markdown"
	"stet/internal/safefile"
	"stet/internal/said"
)

const (
	// A longer line says more than where to look.
	maxLinkLine = 200
	// Claude Code's imports are followed through this many files.
	maxImports = 64
)

var (
	comments   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)<!--.*?-->`) })
	notImports = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?s:<!--.*?-->)|`[^`\n]+`|(?m:^(    |\t).*)") })
	pathWords  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w./-]*\w`) })
)

// follow returns the block file that a reader of s ends up in. Files that only point at each other lead nowhere.
func (p *project) follow(s *blockFile) *blockFile {
	end := s
	for range p.blockFiles {
		next := p.pointsAt(end)
		if next == nil {
			return end
		}
		end = next
	}
	return s
}

// pointsAt returns the block file that s does nothing but include or link to, or
// nil. Each of its lines, headings apart, names another block file.
func (p *project) pointsAt(s *blockFile) (first *blockFile) {
	if s.doc == nil || !s.exists {
		return nil
	}
	text := s.doc.personal()
	if strings.Contains(text, "<!--") {
		text = comments().ReplaceAllString(text, "")
	}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		other := p.namedIn(line, s)
		if other == nil {
			return nil
		}
		if first == nil {
			first = other
		}
	}
	return first
}

// namedIn returns the first other block file that a short line of s names, from its folder or from the root.
func (p *project) namedIn(line string, s *blockFile) *blockFile {
	if len(line) > maxLinkLine {
		return nil
	}
	for _, word := range pathWords().FindAllString(line, -1) {
		for _, name := range []string{path.Join(path.Dir(s.name), word), path.Join(".", word)} {
			other := p.named[name]
			if other != nil && other != s && !other.legacy && other.skip == "" && (other.exists || name == agentsFile) {
				return other
			}
		}
	}
	return nil
}

// withImports adds to names the files that Claude Code loads through them.
func (p *project) withImports(names []string) []string {
	for i := 0; i < min(len(names), maxImports); i++ {
		for _, imported := range imports(p.personalText(names[i])) {
			name := path.Join(path.Dir(names[i]), imported)
			if filepath.IsLocal(name) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func (p *project) personalText(name string) string {
	if s := p.named[name]; s != nil && s.doc != nil {
		return s.doc.personal()
	}
	return said.Read(p.root, name)
}

// imports returns what a text names with "@". Claude Code takes none in code or in a comment for an import.
func imports(text string) (names []string) {
	if !slices.ContainsFunc(strings.Fields(text), func(word string) bool { return word[0] == '@' }) {
		return nil
	}
	fences := markdown.Fences{Lines: strings.Split(notImports().ReplaceAllString(text, " "), "\n")}
	for i, line := range fences.Lines {
		if fences.Hide(i) {
			continue
		}
		for word := range strings.FieldsSeq(line) {
			if name, ok := strings.CutPrefix(word, "@"); ok && name != "" && !path.IsAbs(name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// realPath returns where a name from the root leads, after symbolic links.
func (p *project) realPath(name string) string {
	if s := p.named[name]; s != nil {
		return s.path
	}
	if p.resolved[name] == "" {
		p.resolved[name] = safefile.Resolve(filepath.Join(p.root, name))
	}
	return p.resolved[name]
}
