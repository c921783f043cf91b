package agentsmd

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/git"
	"stet/internal/plain"
	"stet/internal/safefile"
)

// A blockFile is a file of instructions that may hold a block.
type blockFile struct {
	name, path  string // from the root, and after symbolic links
	frontMatter string // what it starts with, if stet makes it
	legacy      bool   // only an earlier release wrote in it

	exists   bool
	text     string // as it was read
	encoding plain.Encoding
	doc      *document // nil if it is not to be touched
	skip     string    // why it can take no block
	err      error     // why it could not be read
}

// candidateFiles returns every block file that root could have, unread.
func candidateFiles(root string) (all []*blockFile) {
	for _, r := range readers {
		for _, name := range r.files {
			all = append(all, &blockFile{name: name})
		}
		if r.made != "" {
			all = append(all, &blockFile{name: r.dir + "/" + r.made, frontMatter: r.frontMatter})
		}
	}
	if name := fallback(root); path.Ext(name) == ".md" && !safefile.Exists(filepath.Join(root, agentsFile)) {
		all = append(all, &blockFile{name: name})
	}
	entries, _ := os.ReadDir(filepath.Join(root, cursor.dir))
	for _, e := range entries {
		if strings.HasSuffix(e.Name(), ".mdc") && e.Name() != cursor.made {
			all = append(all, &blockFile{name: cursor.dir + "/" + e.Name(), legacy: true})
		}
	}
	for _, s := range all {
		s.path = safefile.Resolve(filepath.Join(root, s.name))
	}
	return all
}

// A project is the block files under one root, each real file once.
type project struct {
	root       string
	blockFiles []*blockFile
	named      map[string]*blockFile // by each name that it has
	resolved   map[string]string     // the real paths of other files, once asked for
}

func readProject(root string) *project {
	p := &project{root: root, named: map[string]*blockFile{}, resolved: map[string]string{}}
	for _, s := range candidateFiles(root) {
		if same := p.at(s.path); same != nil {
			p.named[s.name] = same
			continue
		}
		s.read(root)
		p.blockFiles = append(p.blockFiles, s)
		p.named[s.name] = s
	}
	return p
}

// at returns the block file with a real path, or nil.
func (p *project) at(path string) *blockFile {
	if i := slices.IndexFunc(p.blockFiles, func(s *blockFile) bool { return s.path == path }); i >= 0 {
		return p.blockFiles[i]
	}
	return nil
}

func (s *blockFile) read(root string) {
	info, err := os.Stat(s.path)
	isMain := s.name == agentsFile
	s.exists = err == nil && (isMain || !info.IsDir())
	switch {
	case s.leadsOut(root):
		s.skip = "a link that leads out of the project's files"
		return
	case s.exists || isMain && !errors.Is(err, fs.ErrNotExist):
		s.err = s.parse()
	default:
		s.doc, s.err = parse(s.frontMatter)
		s.doc.own = true
	}
	if s.exists && s.doc != nil && git.IsUnmadeLink(s.path, s.doc.personal()) {
		s.skip = git.UnmadeLink
	}
}

func (s *blockFile) parse() error {
	data, err := safefile.Read(s.path, maxFileBytes)
	if err != nil {
		return err
	}
	if s.text, s.encoding, err = plain.Decode(data); err != nil {
		return err
	}
	s.doc, err = parse(s.text)
	return err
}

// leadsOut reports whether a link takes s out of root, or into git's or stet's own files.
func (s *blockFile) leadsOut(root string) bool {
	rel, _ := filepath.Rel(safefile.Resolve(root), s.path)
	top, _, _ := strings.Cut(filepath.ToSlash(rel), "/")
	return !safefile.Within(root, s.path) || safefile.Resolve(s.path) != s.path || strings.EqualFold(top, ".stet")
}

// madeByStet reports whether stet made the file, or would have to.
func (s *blockFile) madeByStet() bool { return s.doc != nil && s.doc.own }

// change says what saving the document would do to the file, or "" for nothing.
func (s *blockFile) change() Change {
	switch after := s.doc.String(); {
	case !s.exists && s.doc.block != "":
		return Created
	case !s.exists, after == s.text:
		return ""
	case s.doc.block != "":
		return Updated
	case s.doc.own && slices.Equal(strings.Fields(after), strings.Fields(s.frontMatter)):
		return Deleted
	}
	return Removed
}

// save makes the change. The folders of a file that stet makes come and go with it.
func (s *blockFile) save(root string, change Change) error {
	if change == Deleted {
		err := os.Remove(s.path)
		for dir := path.Dir(s.name); s.frontMatter != "" && dir != "."; dir = path.Dir(dir) {
			if info, err := os.Lstat(filepath.Join(root, dir)); err == nil && info.IsDir() {
				_ = os.Remove(filepath.Join(root, dir)) // it fails unless the folder is empty
			}
		}
		return err
	}
	if change == Created && s.frontMatter != "" {
		if err := os.MkdirAll(filepath.Dir(s.path), 0o777); err != nil {
			return err
		}
	}
	return safefile.Write(s.path, s.encoding.Encode(s.doc.String()), 0o666)
}
