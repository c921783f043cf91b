package canon

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"stet/internal/plain"
	"stet/internal/safefile"
	"stet/internal/session"
)

// A Status is where an item stands. It is also the name of the directory that holds it.
type Status string

// An item is open while it is pending.
const (
	Pending   Status = "pending"
	Decided   Status = "decided"
	Discarded Status = "discarded"
)

var statuses = []Status{Pending, Decided, Discarded}

// A Broken is an item whose directory exists but cannot be read.
type Broken struct {
	ID    string `json:"id"`
	Error string `json:"error"`
}

// ItemDir returns the directory of an item with the given status.
func (s *Store) ItemDir(status Status, id string) string {
	return filepath.Join(s.StateDir(), string(status), id)
}

// QueueDirs creates and returns the directories in which something changes
// whenever an item is added, decided, settled, reopened or discarded.
func (s *Store) QueueDirs() ([]string, error) {
	dirs := []string{s.ItemDir(Pending, ""), s.ItemDir(Decided, "")}
	s.repairIfDisturbed(statuses...)
	return dirs, errors.Join(s.makeQueueDir(Pending), s.makeQueueDir(Decided))
}

// Status returns where an item is, even a damaged one, or [ErrNotFound].
func (s *Store) Status(id string) (Status, error) {
	// Readers take no lock, so an item may move while we look: look twice.
	for i, status := range []Status{Pending, Decided, Discarded, Pending, Decided, Discarded} {
		if i == len(statuses) {
			s.repairIfDisturbed(statuses...)
		}
		if filepath.IsLocal(id) && id[0] != '.' && !strings.ContainsAny(id, `/\`) && isItemDir(s.ItemDir(status, id)) {
			return status, nil
		}
	}
	return "", errorf(ErrNotFound, "no question %q", plain.Clip(id, 70))
}

func isItemDir(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// Item returns an item and its status. A damaged one fails with [ErrUnreadable].
func (s *Store) Item(id string) (*Item, Status, error) {
	for attempt := 0; ; attempt++ {
		status, err := s.Status(id)
		if err != nil {
			return nil, "", err
		}
		it, err := s.read(status, id)
		if err == nil {
			return it, status, nil
		}
		if attempt == 3 { // until then, it may only have moved
			return nil, status, errorf(ErrUnreadable, "question %s is damaged: %w", plain.Line(id), err)
		}
	}
}

func (s *Store) read(status Status, id string) (*Item, error) {
	it, err := readItem(s.ItemDir(status, id))
	if err == nil && status != Decided {
		// A verdict counts only in decided/. RuleID stays, so that the next
		// verdict can clear up after one that was interrupted.
		it.Verdict, it.Because, it.Rule, it.Revealed, it.DecidedAt = "", "", "", "", ""
	}
	return it, err
}

// Items returns the items with a status: open ones by the time they were
// asked, decided ones by the time of the verdict, oldest first. Open proposals
// come after the questions, since they hold nobody up.
func (s *Store) Items(status Status) ([]*Item, []Broken, error) {
	ids, err := s.ids(status)
	var items []*Item
	var broken []Broken
	for _, id := range ids {
		if it, err := s.read(status, id); err == nil {
			items = append(items, it)
		} else if isItemDir(s.ItemDir(status, id)) {
			broken = append(broken, Broken{plain.Line(id), plain.Line(err.Error())})
		}
	}
	rank := func(it *Item) int {
		if it.Proposal != nil {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(items, func(a, b *Item) int {
		return cmp.Or(strings.Compare(a.DecidedAt, b.DecidedAt), rank(a)-rank(b), strings.Compare(a.Created, b.Created))
	})
	return items, broken, err
}

func (s *Store) ids(status Status) ([]string, error) {
	ids, err := idsIn(s.ItemDir(status, ""))
	if len(ids) == 0 && s.repairIfDisturbed(status) {
		return idsIn(s.ItemDir(status, ""))
	}
	return ids, err
}

func idsIn(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, errorf(ErrUnreadable, "cannot read the queue: %w", err)
	}
	var ids []string
	for _, e := range entries {
		if e.IsDir() && e.Name()[0] != '.' {
			ids = append(ids, e.Name())
		}
	}
	return ids, nil
}

// Stage returns a new directory in which to gather an item's assets, without
// the lock, for [Tx.Enqueue]. The caller removes it if the item is not queued.
func (s *Store) Stage() (string, error) {
	sessions, err := session.MakeDir(s.StateDir())
	if err != nil {
		return "", s.explainReadOnly(err)
	}
	session.Sweep(s.StateDir()) // a project with no hook has nobody else to clear up after a killed ask
	dir := filepath.Join(sessions, "stage-"+randomID()+randomID())
	return dir, s.explainReadOnly(os.Mkdir(dir, 0o777))
}

// Enqueue opens a question, moving in the assets staged in dir. It checks the
// id, the globs and the tags, refuses a credential that a rule would quote, and
// sets Created and Checkout. The variants' blocks are the caller's to check.
// An id that is pending or decided fails with [ErrWrongStatus].
func (tx *Tx) Enqueue(it *Item, dir string) (err error) {
	s := tx.s
	if err := refuseCredentials(it.Noun(), it.quotable(), nil); err != nil {
		return err
	}
	if err := it.check(); err != nil {
		return err
	}
	if it.Globs, err = s.cleanGlobs(it.Globs); err != nil {
		return err
	}
	if it.Tags, err = cleanTags(it.Tags); err != nil {
		return err
	}
	if status, err := s.Status(it.ID); err == nil && status != Discarded {
		return errorf(ErrWrongStatus, "the id %s is taken by a %s question", it.ID, status)
	}
	it.Created = timestamp()
	it.Checkout = ""
	it.clearVerdict()
	if s.dir != s.state {
		it.Checkout = s.root
	}
	if hasCanon(s.state) { // elsewhere the files would be in the way of a checkout or a merge
		err = ensureGitFiles(s.state)
	}
	if err := errors.Join(err, protectEvidence(dir, it), writeItem(dir, it), writeClaim(dir, it)); err != nil {
		return err
	}
	return s.move(dir, Pending, it.ID)
}

// timestamp has a fixed width, so that times sort as text.
func timestamp() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000Z") }

// move renames an item's directory. An older item in the way is put among the discarded.
func (s *Store) move(from string, to Status, id string) error {
	target := s.ItemDir(to, id)
	if err := s.makeQueueDir(to); err != nil {
		return err
	}
	if _, err := os.Lstat(target); err == nil {
		if err := s.setAside(to, id); err != nil {
			return err
		}
	}
	return safefile.Rename(from, target)
}

// setAside puts an item among the discarded, under a name that no other has.
func (s *Store) setAside(status Status, id string) error {
	return s.move(s.ItemDir(status, id), Discarded, plain.Clip(id, 40)+"-"+strconv.FormatInt(time.Now().UnixNano(), 36))
}

// Discard closes an open question without a verdict. It also clears away a
// damaged item, open or decided; the rule of a decided one stays.
func (tx *Tx) Discard(id string) error {
	if _, status, err := tx.s.Item(id); status == Decided && err != nil {
		return tx.s.move(tx.s.ItemDir(Decided, id), Discarded, id)
	}
	if err := tx.s.expect(id, Pending); err != nil {
		return err
	}
	if it, err := tx.s.read(Pending, id); err == nil {
		if _, err := tx.dropRule(it, Pending); err != nil {
			return err
		}
	}
	return tx.moveAndAnnounce(id, Pending, Discarded)
}

// moveAndAnnounce moves an item, and records the move for the hook to tell agents.
func (tx *Tx) moveAndAnnounce(id string, from, to Status) error {
	if err := session.Announce(tx.s.StateDir(), id, string(to)); err != nil {
		return err
	}
	return tx.s.move(tx.s.ItemDir(from, id), to, id)
}

func (s *Store) expect(id string, want Status) error {
	status, err := s.Status(id)
	if err == nil && status != want {
		it, _ := s.read(status, id)
		return errorf(ErrWrongStatus, "%s %s is %s, not %s", it.Noun(), plain.Line(id), status, want)
	}
	return err
}
