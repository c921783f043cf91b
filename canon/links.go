package canon

import (
	"errors"
	"path/filepath"
	"slices"

	"stet/internal/journal"
	"stet/internal/safefile"
)

// ErrLink reports a project that is not used, because of a symlink in its .stet.
var ErrLink = errors.New("unsafe link")

// checkLinks refuses a store whose links, which may have come with a clone,
// would take stet out of the project. Directories that stet sweeps and moves
// things in may not be links at all. The files in those are read and written
// with [safefile.ReadOwn] and [safefile.WriteOwn].
func (s *Store) checkLinks() error {
	leadsOut := func(path string) bool {
		within := func(root string) bool { return safefile.Within(safefile.Bounds(root), path) }
		return safefile.IsLink(path) && !within(s.root) && !within(filepath.Dir(s.state))
	}
	for _, dir := range slices.Compact([]string{s.dir, s.state}) {
		for _, name := range []string{"", Rule.file(), Note.file(), ".gitignore", ".gitattributes"} {
			if path := filepath.Join(dir, name); leadsOut(path) {
				return errorf(ErrLink, "%s is a link that leads out of the project's files, so the project is not used; remove the link, or put a copy in its place", path)
			}
		}
	}
	own := append(journal.Dirs(s.state), s.ItemDir(Pending, ""), s.ItemDir(Decided, ""), s.ItemDir(Discarded, ""), s.lockFile())
	if i := slices.IndexFunc(own, safefile.IsLink); i >= 0 {
		return errorf(ErrLink, "%s is a link, which stet never makes, so the project is not used; remove the link", own[i])
	}
	return nil
}
