package ops

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/agentsmd"
	"stet/internal/markdown"
	"stet/internal/rulebook"
	"stet/internal/safefile"
)

const noSyncText = "While this file exists, stet keeps its block out of AGENTS.md and its kin.\n`stet sync` deletes it and puts the block back.\n"

// noSyncFile records "stet sync --remove". It is committed, since otherwise a
// teammate's next rule would bring the blocks back.
func noSyncFile(store *canon.Store) string { return filepath.Join(store.Dir(), "no-sync") }

func hasNoBlocks(store *canon.Store) bool {
	return rulebook.IsVisit(store) || safefile.Exists(noSyncFile(store))
}

// blocksRoot is the checkout that holds the store's rules, which for a
// worktree with no .stet is the main one.
func blocksRoot(store *canon.Store) string { return filepath.Dir(store.Dir()) }

// Sync writes the generated blocks, and has every later change to a rule do so too.
func (p *Project) Sync(ctx context.Context, opts agentsmd.Options) (results []agentsmd.Result, err error) {
	if p.Visiting() && p.ForAgent {
		return nil, refusef("this checkout has no stet project, so there is nothing to write; a person starts one with: stet init")
	}
	store, err := p.Ensure(ctx)
	if err != nil {
		return nil, err
	}
	err = store.Update(ctx, func(*canon.Tx) error {
		list, err := rulebook.Committed(store).All()
		if err != nil {
			return err
		}
		p.warnProblems(list.Problems)
		if err := os.Remove(noSyncFile(store)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		results, err = writeBlocks(ctx, store, &opts)
		return err
	})
	return results, err
}

func writeBlocks(ctx context.Context, store *canon.Store, opts *agentsmd.Options) ([]agentsmd.Result, error) {
	// Without the driver, as where .git is read-only, git merges the blocks as text.
	_ = agentsmd.InstallDriver(ctx, blocksRoot(store))
	results, err := agentsmd.Sync(blocksRoot(store), blockRules(store), opts)
	if err == nil {
		_ = os.Remove(unsyncedFile(store))
	}
	return results, err
}

// CheckSync returns what bringing the blocks up to date would do to each file,
// and writes nothing. A file is out of date unless it is [agentsmd.Unchanged].
// While the blocks are kept out there are no results.
func (p *Project) CheckSync() ([]agentsmd.Result, error) {
	store, err := p.Store()
	if err != nil || hasNoBlocks(store) {
		return nil, err
	}
	return agentsmd.Check(blocksRoot(store), blockRules(store))
}

// HasBlocks reports whether any of the files that [Project.CheckSync] names has a block now.
func (p *Project) HasBlocks(results []agentsmd.Result) bool {
	return slices.ContainsFunc(results, func(r agentsmd.Result) bool {
		text, _ := safefile.Read(filepath.Join(blocksRoot(p.store), r.File), 32<<20)
		return bytes.Contains(text, []byte(markdown.BlockBegin))
	})
}

// Resync makes the changes that [Project.CheckSync] reports. Unlike [Project.Sync], it
// leaves each block's options, and a choice to keep the blocks out, as they are.
func (p *Project) Resync(ctx context.Context) (results []agentsmd.Result, err error) {
	store, err := p.Store()
	if err != nil {
		return nil, err
	}
	err = store.Update(ctx, func(*canon.Tx) error {
		results, err = refresh(store)
		return err
	})
	return results, err
}

// blockRules reads the rules when asked. Most blocks have only the unscoped
// ones, which the index gives without a parse.
func blockRules(store *canon.Store) agentsmd.Rules {
	book := rulebook.Committed(store)
	return agentsmd.Rules{States: book.States, List: func(scoped bool) ([]canon.Entry, error) {
		if scoped {
			list, err := book.All()
			return list.Entries, err
		}
		list, err := book.Select(canon.Filter{Unscoped: true})
		rulebook.SortAsWritten(list.Entries)
		return list.Entries, err
	}}
}

// Unsync takes the generated blocks out until the next [Project.Sync]. It
// also works once .stet is gone.
func (p *Project) Unsync(ctx context.Context) (results []agentsmd.Result, err error) {
	if p.store == nil || p.Visiting() {
		return p.removeBlocks(ctx, p.Root())
	}
	err = p.store.Update(ctx, func(*canon.Tx) error {
		// While a block remains, it must go on being checked.
		if results, err = p.removeBlocks(ctx, blocksRoot(p.store)); err != nil || safefile.Exists(noSyncFile(p.store)) {
			return err
		}
		return safefile.WriteOwn(noSyncFile(p.store), []byte(noSyncText), 0o666)
	})
	return results, err
}

func (p *Project) removeBlocks(ctx context.Context, root string) ([]agentsmd.Result, error) {
	if err := agentsmd.RemoveDriver(ctx, root); err != nil {
		p.warnf("the merge driver stays in .git, where it does no harm: %v", err)
	}
	return agentsmd.Remove(root)
}

// refresh brings the blocks up to date, unless they were taken out. The caller holds the lock.
func refresh(store *canon.Store) ([]agentsmd.Result, error) {
	if hasNoBlocks(store) {
		return nil, nil
	}
	return writeBlocks(context.Background(), store, nil)
}

// unsyncedFile exists from just before a change to the rules until the blocks have followed.
func unsyncedFile(store *canon.Store) string { return filepath.Join(store.Dir(), "unsynced.lock") }

// syncAfterChange marks the blocks as out of date. Call it under the lock before the
// rules may change, and call done afterwards. Done syncs if they did change, or if
// an earlier writer was killed before its sync. So repeating an interrupted command
// finishes its work, even if the repeat is refused.
func (p *Project) syncAfterChange(store *canon.Store) (done func(changed bool)) {
	syncOwed := safefile.Exists(unsyncedFile(store))
	if f, err := safefile.OpenToAppend(unsyncedFile(store)); err == nil { // without it, doctor still finds a stale block
		_ = f.Close()
	}
	return func(changed bool) {
		if changed || syncOwed {
			if synced := p.syncOrWarn(store); !synced {
				return
			}
		}
		_ = os.Remove(unsyncedFile(store)) // if it stays, it costs one more sync
	}
}

// syncOrWarn is refresh after a change to a rule. That change stands, so a failure is only a warning.
func (p *Project) syncOrWarn(store *canon.Store) (ok bool) {
	results, err := refresh(store)
	for _, r := range results {
		if r.Change == agentsmd.Created {
			p.warnf("created %s, for agents without hooks; to do without it: stet sync --remove", r.File)
		}
	}
	if err != nil {
		for line := range strings.Lines(err.Error()) {
			p.warnf("%s", line)
		}
		p.warnf("the change is stored in .stet/RULES.md; put the above right, then run: stet sync")
	}
	return err == nil
}
