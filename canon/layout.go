package canon

import (
	"path/filepath"

	"stet/internal/git"
	"stet/internal/safefile"
)

// A project's canon is in the .stet of each checkout. Its private state is in
// one place for the clone: the main checkout's .stet or, if the clone is bare,
// the git directory.

// Names in the git directory. They are made for each project, below
// stet/projects and the project's path in its checkout.
const (
	backupName    = ".queue"
	bareStateName = ".state"
)

func projectsDir(c git.Checkout) string { return filepath.Join(c.Common, "stet", "projects") }

func hasCanon(dir string) bool {
	return safefile.Exists(filepath.Join(dir, Rule.file())) || safefile.Exists(filepath.Join(dir, Note.file()))
}

// candidates returns the projects at and above path, nearest first.
func candidates(path string) (stores []*Store) {
	var dirs []string // passed since the last checkout's top
	for dir := filepath.Clean(path); ; dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
		if c, ok := git.At(dir); ok {
			stores = append(stores, storesIn(c, dirs)...)
			dirs = nil
			if c.Linked() {
				return stores
			}
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	for _, dir := range dirs {
		if s := Unstarted(dir); safefile.IsDir(s.dir) {
			stores = append(stores, s)
		}
	}
	return stores
}

// storesIn returns the projects among dirs, which lead up to the top of c.
func storesIn(c git.Checkout, dirs []string) (stores []*Store) {
	mainTop := c.Main()
	// A directory whose .git file only points at a bare clone is no checkout to restore into.
	mayHaveBackup := c.Known()
	for i := len(dirs) - 1; i >= 0; i-- {
		s := Unstarted(dirs[i])
		rel := s.root[len(c.Top):]
		inGit := filepath.Join(projectsDir(c), rel)
		s.git = c
		s.backup = filepath.Join(inGit, backupName)
		s.state = filepath.Join(mainTop, rel, dirName)
		if mainTop == "" {
			s.state = filepath.Join(inGit, bareStateName)
		}
		found := safefile.IsDir(s.dir) || s.state != s.dir && safefile.IsDir(s.state)
		if !found && mayHaveBackup {
			// One miss rules out every directory below.
			mayHaveBackup = safefile.IsDir(inGit)
			found = mayHaveBackup && s.hasOpenBackup()
		}
		if !found {
			continue
		}
		if s.state != s.dir && !hasCanon(s.dir) && hasCanon(s.state) {
			s.dir = s.state
		}
		stores = append([]*Store{s}, stores...)
	}
	return stores
}
