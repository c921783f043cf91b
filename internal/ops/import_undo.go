package ops

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/agentsmd"
	"stet/internal/git"
	"stet/internal/importer"
	"stet/internal/pack"
	"stet/internal/plain"
	"stet/internal/safefile"
	"stet/internal/session"
)

const (
	undoableImports = 5
	maxRecordBytes  = 512 << 20
)

// An importRecord is what it takes to undo an import.
type importRecord struct {
	Started bool   // the import started the project
	Branch  string // that was checked out, if any
	Rules   fileEdit
	Sources []fileEdit
	Added   []string      // ids
	Updated []canon.Entry // as they were
}

// importRecords returns the file, private to a checkout, that lists its latest imports.
func importRecords(store *canon.Store) string {
	return session.KeptFile(store.StateDir(), "imports-"+session.Digest(store.Root())+".json")
}

func readIfThere(path string) ([]byte, error) {
	data, err := safefile.Read(path, maxRecordBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func readImportRecords(store *canon.Store) (all []importRecord) {
	data, _ := safefile.ReadOwn(importRecords(store), maxRecordBytes)
	if json.Unmarshal(data, &all) != nil {
		return nil
	}
	return all
}

func writeImportRecords(store *canon.Store, all []importRecord) error {
	if len(all) == 0 {
		return os.Remove(importRecords(store))
	}
	data, err := json.Marshal(all)
	if err == nil {
		_, err = session.MakeDir(store.StateDir())
	}
	if err != nil {
		return err
	}
	return safefile.WriteOwn(importRecords(store), data, 0o600)
}

func (r importRecord) push(store *canon.Store) error {
	all := append(readImportRecords(store), r)
	return writeImportRecords(store, all[max(0, len(all)-undoableImports):])
}

// An UndoneImport says what an undo took back.
type UndoneImport struct {
	Removed  int      `json:"removed"`  // rules that the import added
	Reverted int      `json:"reverted"` // and those that it changed
	Restored []string `json:"restored"` // sources
}

// UndoImport takes back the latest import. What was changed since is kept; if
// that cannot be, it fails and changes nothing.
func (p *Project) UndoImport(ctx context.Context) (undone UndoneImport, err error) {
	nothing := refusef("there is no import to undo in this checkout; to remove rules, use: stet rule remove N")
	if p.store == nil {
		return undone, nothing
	}
	store := p.store
	removeProject := false
	err = store.Update(ctx, func(tx *canon.Tx) error {
		all := readImportRecords(store)
		if len(all) == 0 {
			return nothing
		}
		r := all[len(all)-1]
		if undone, err = r.countRules(store); err != nil {
			return err
		}
		if undone.Removed+undone.Reverted == 0 && r.Branch != "" && r.Branch != currentBranch(ctx, store.Root()) {
			return refusef("the latest import was made on the branch %s, and is not on this one, so nothing was undone; first run: git switch %[1]s", plain.ShellWord(r.Branch))
		}
		restored := make([][]byte, len(r.Sources))
		for i, edit := range r.Sources {
			if restored[i], err = edit.reversed(ctx, store.Root()); err != nil {
				return err
			}
		}
		revertRules, untouched, err := r.rulesReversed(store, tx)
		if err != nil {
			return err
		}
		for i, edit := range r.Sources { // first, so that no text is ever in neither place
			path := filepath.Join(store.Root(), edit.Name)
			if now, err := readIfThere(path); err == nil && bytes.Equal(now, restored[i]) {
				continue
			}
			if err := safefile.Write(path, restored[i], 0o666); err != nil {
				return err
			}
			undone.Restored = append(undone.Restored, edit.Name)
		}
		if err := revertRules(); err != nil {
			return err
		}
		removeProject = r.Started && untouched
		return writeImportRecords(store, all[:len(all)-1])
	})
	if err != nil {
		return undone, err
	}
	// Blocks that exist may list the removed rules, so update those, but create none.
	results, _ := p.CheckSync() // doctor reports a damaged block
	if p.HasBlocks(results) {
		_, err = p.Resync(ctx)
	} else if removeProject {
		err = store.Unstart()
	}
	return undone, err
}

// currentBranch returns "" outside git, and on no branch.
func currentBranch(ctx context.Context, root string) string {
	name, err := git.Run(ctx, root, "symbolic-ref", "--quiet", "--short", "HEAD")
	if err != nil {
		return ""
	}
	return strings.TrimSpace(name)
}

// countRules counts the rules that still hold something of the import.
func (r importRecord) countRules(store *canon.Store) (UndoneImport, error) {
	undone := UndoneImport{Restored: []string{}}
	list, err := store.Entries(canon.Rule)
	if err != nil {
		return undone, err
	}
	now := map[string]canon.Entry{}
	for _, e := range list.Entries {
		now[e.ID] = e
	}
	for _, id := range r.Added {
		if _, ok := now[id]; ok {
			undone.Removed++
		}
	}
	for _, was := range r.Updated {
		if e, ok := now[was.ID]; ok && (e.Revision() != was.Revision() || e.Source != was.Source) {
			undone.Reverted++
		}
	}
	return undone, nil
}

// reversed returns what a file would hold without the edit.
func (e fileEdit) reversed(ctx context.Context, root string) ([]byte, error) {
	path := filepath.Join(root, e.Name)
	if git.LeadsOut(root, path) {
		return nil, refusef("%s now leads out of the project, so nothing was undone", e.Name)
	}
	now, err := readIfThere(path)
	if err != nil || now == nil || bytes.Equal(now, e.After) || bytes.Equal(now, e.Before) {
		return e.Before, err
	}
	dir, err := os.MkdirTemp("", "stet-undo-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	sides := []agentsmd.Side{{Path: filepath.Join(dir, "moved")}, {Path: filepath.Join(dir, "now")}, {Path: filepath.Join(dir, "before")}}
	for i, data := range [][]byte{e.After, now, e.Before} {
		if err := os.WriteFile(sides[i].Path, data, 0o600); err != nil {
			return nil, err
		}
	}
	if clean, err := agentsmd.Merge(ctx, sides[0], sides[1], sides[2], 7); err == nil && clean {
		return os.ReadFile(sides[1].Path)
	}
	// To git, text that was added below the pointer conflicts with taking the pointer out.
	if data, ok := importer.Unmove(e.Before, e.After, now); ok {
		return data, nil
	}
	return nil, refusef("%s has since been changed next to what was moved, so nothing was undone; take that change back first, or copy the text from: stet rules", e.Name)
}

// rulesReversed returns what takes the import out of RULES.md, and whether that file is as the import left it.
func (r importRecord) rulesReversed(store *canon.Store, tx *canon.Tx) (revert func() error, untouched bool, err error) {
	ids := slices.Clone(r.Added)
	for _, e := range r.Updated {
		ids = append(ids, e.ID)
	}
	now, err := readIfThere(store.File(canon.Rule))
	if err != nil {
		return nil, false, err
	}
	if bytes.Equal(now, r.Rules.After) {
		return func() error { return tx.Revert(canon.Rule, r.Rules.Before, ids) }, true, nil
	}
	imported, err := pack.Parse(store, "import", string(r.Rules.After))
	if err != nil {
		return nil, false, err
	}
	for _, was := range imported.Entries {
		if !slices.Contains(ids, was.ID) {
			continue
		}
		if e, err := store.Find(canon.Rule, was.ID); err == nil && e.Revision() != was.Revision() {
			return nil, false, refusef("rule %s has been edited since the import, so nothing was undone; to give that edit up, first run: stet rule remove %[1]s", e.Ref())
		}
	}
	return func() error {
		err := tx.EditAll(canon.Rule, func(e *canon.Entry) bool {
			i := slices.IndexFunc(r.Updated, func(was canon.Entry) bool { return was.ID == e.ID })
			if i >= 0 {
				*e = r.Updated[i]
			}
			return i >= 0
		})
		if err != nil {
			return err
		}
		return tx.Withdraw(canon.Rule, r.Added...)
	}, false, nil
}
