package agentsmd

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"stet/canon"
	"stet/internal/rulebook"
)

// A projectReader is a reader with the files that it loads in one project.
type projectReader struct {
	*reader
	target *blockFile      // where its block goes, or nil
	loads  map[string]bool // the real paths of what it loads
}

// projectReaders returns the readers that the project has files for, and always that of AGENTS.md.
func (p *project) projectReaders() (found []projectReader) {
	hooked := map[string]bool{} // what readers with hooks load
	for _, r := range readers {
		own := p.ownFiles(r)
		s := projectReader{reader: r, loads: p.loadedBy(r, own)}
		if len(own) > 0 {
			s.target = p.follow(p.named[own[0]])
		}
		if r.hookless {
			made := p.named[r.dir+"/"+r.made]
			others, _ := os.ReadDir(filepath.Join(p.root, r.dir))
			// Scoped rules in a shared file would stay in the context of a client that has hooks.
			if made.exists || s.target == nil && len(others) > 0 || s.target != nil && hooked[s.target.path] {
				s.target = made
			}
		} else {
			maps.Copy(hooked, s.loads)
		}
		if s.target != nil && s.target.skip == "" {
			s.loads[s.target.path] = true
			found = append(found, s)
		}
	}
	return found
}

// ownFiles returns the names of the reader's files that exist. AGENTS.md need
// not, unless a new one would hide other instructions from a client.
func (p *project) ownFiles(r *reader) []string {
	if r != &agents {
		return slices.DeleteFunc(slices.Clone(r.files), func(name string) bool { return !p.named[name].exists })
	}
	switch fallback := fallback(p.root); {
	case fallback == "" || p.named[agentsFile].exists:
		return []string{agentsFile}
	case p.named[fallback] != nil:
		return []string{fallback}
	}
	return nil
}

// loadedBy returns the real paths of what a reader loads at the start, or is told there to read.
func (p *project) loadedBy(r *reader, own []string) map[string]bool {
	names := slices.Concat(own, r.shared)
	if r.imports {
		names = p.withImports(names)
	}
	paths := map[string]bool{}
	for _, name := range names {
		path := p.realPath(name)
		paths[path] = true
		if s := p.at(path); s != nil {
			paths[p.follow(s).path] = true
		}
	}
	return paths
}

// A content is what one block is to hold.
type content struct {
	pointer bool
	rules   map[int]bool // by place in the plan's entries
}

// A plan gives each reader the pointer and its rules, in the first file that it loads.
type plan struct {
	*project
	rules    Rules
	entries  []canon.Entry
	contents map[*blockFile]*content
}

// newPlan decides what each block holds. The block files' options are already set.
func newPlan(p *project, rules Rules) (*plan, error) {
	projectReaders := p.projectReaders()
	scoped := slices.ContainsFunc(projectReaders, func(s projectReader) bool { return s.hookless || s.target.options().All })
	entries, err := rules.List(scoped)
	if err == nil && len(entries) == 0 && !scoped && len(projectReaders) > 1 {
		entries, err = rules.List(true) // to learn whether there is any rule
	}
	if err != nil {
		return nil, err
	}
	pl := &plan{project: p, rules: rules, entries: entries, contents: map[*blockFile]*content{}}
	for _, s := range projectReaders {
		pl.fillBlock(s, projectReaders)
	}
	return pl, nil
}

// fillBlock adds to a reader's block the rules, and the pointer, that it gets from no other block.
func (pl *plan) fillBlock(s projectReader, projectReaders []projectReader) {
	var loaded []*content
	for blockFile, c := range pl.contents {
		if s.loads[blockFile.path] {
			loaded = append(loaded, c)
		}
	}
	c := pl.contents[s.target]
	if c == nil {
		c = &content{rules: map[int]bool{}}
	}
	for i, e := range pl.entries {
		if s.wants(e) && !slices.ContainsFunc(loaded, func(c *content) bool { return c.rules[i] }) && !pl.readsAlready(s, e) {
			c.rules[i] = true
		}
	}
	if !slices.ContainsFunc(loaded, func(c *content) bool { return c.pointer }) {
		c.pointer = len(c.rules) > 0 || pl.needsPointer(s, projectReaders)
	}
	// A file that stet made is kept, since deleting it would conflict with a branch that changed it.
	if c.pointer || len(c.rules) > 0 || s.target.exists && s.target.madeByStet() {
		pl.contents[s.target] = c
	}
}

// needsPointer reports whether a reader gets a block that lists no rule. Until
// the project has a rule, only one of the person's files does.
func (pl *plan) needsPointer(s projectReader, projectReaders []projectReader) bool {
	if s.reader == &agents {
		apart := func(other projectReader) bool { return other.reader == &claude && !other.loads[s.target.path] }
		return s.target.exists || !slices.ContainsFunc(projectReaders, apart)
	}
	if len(pl.entries) > 0 {
		return true
	}
	for blockFile := range pl.contents {
		if !blockFile.madeByStet() {
			return false
		}
	}
	return !s.hookless
}

// wants reports whether a rule is one for the reader's block.
func (s projectReader) wants(e canon.Entry) bool {
	switch {
	case s.target.options().All:
		return true
	case e.Passage != "": // listing a scoped one would put back what the import took out
		return len(e.Globs) == 0 && len(e.On) == 0
	}
	return s.hookless || len(e.Globs) == 0 && !e.Waits()
}

// readsAlready reports whether a rule was imported, and a file that the reader loads still says it.
func (pl *plan) readsAlready(s projectReader, e canon.Entry) bool {
	if e.Source == "" || !pl.rules.States(e.Source, e) {
		return false
	}
	return s.finds(e.Source) || s.loads[pl.realPath(e.Source)] ||
		slices.ContainsFunc(pl.blockFiles, func(f *blockFile) bool { return f.exists && s.loads[f.path] && pl.rules.States(f.name, e) })
}

// block returns what a block file is to hold, if anything.
func (pl *plan) block(s *blockFile) (b block, ok bool) {
	c := pl.contents[s]
	if c == nil {
		return b, false
	}
	var listed []canon.Entry
	for i, e := range pl.entries {
		if c.rules[i] {
			listed = append(listed, e)
		}
	}
	return render(listed, c.pointer, s.doc.opts.Budget), true
}

func (s *blockFile) options() Options {
	if s.doc == nil {
		return Options{Budget: rulebook.Budget}
	}
	return s.doc.opts
}

// setOptions gives every block file opts. With nil, each block keeps its own, and a new one takes those of the first.
func (p *project) setOptions(opts *Options) {
	hasBlock := func(s *blockFile) bool { return s.doc != nil && s.doc.block != "" }
	first := slices.IndexFunc(p.blockFiles, hasBlock)
	for _, s := range p.blockFiles {
		switch {
		case s.doc == nil:
		case opts != nil:
			s.doc.opts = *opts
		case first >= 0 && !hasBlock(s):
			s.doc.opts = p.blockFiles[first].doc.opts
		}
	}
}
