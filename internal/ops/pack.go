package ops

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"stet/canon"
	"stet/internal/pack"
	"stet/internal/rulebook"
)

// A PackChange is what adding or updating a pack did, or would do.
type PackChange struct {
	pack.Pack   // as it was before
	Now         pack.Record
	Differences []pack.Difference
	Behind      bool // the source's file is not the one that was copied
}

// Packs lists the project's packs.
func (p *Project) Packs() ([]pack.Pack, error) {
	store, err := p.Store()
	if err != nil {
		return nil, err
	}
	return pack.List(store)
}

// FindPack returns the pack with a name.
func (p *Project) FindPack(name string) (pack.Pack, error) {
	packs, err := p.Packs()
	if i := slices.IndexFunc(packs, func(one pack.Pack) bool { return one.Name == name }); i >= 0 {
		return packs[i], nil
	}
	return pack.Pack{}, cmp.Or(err, fmt.Errorf("there is no pack %q; see: stet pack list", name))
}

// AddPack copies the rules of a git repository or a folder. An empty name is taken from the source.
func (p *Project) AddPack(ctx context.Context, source, name, ref string) (change PackChange, err error) {
	shown, err := pack.Clean(source)
	if err != nil {
		return change, refusef("%v", err)
	} else if shown != source {
		p.warnf("the credential in the address is not kept, so updates need git's credential helper")
	}
	here := p.storeOrEmpty()
	if pack.IsPath(source) && !filepath.IsAbs(source) { // it is typed from here, and kept from the root
		shown = filepath.Join(p.dir, source)
		rel, err := filepath.Rel(blocksRoot(here), shown)
		if err != nil {
			return change, err
		}
		source = filepath.ToSlash(rel)
		if filepath.IsLocal(rel) {
			source = "./" + source
		}
	}
	name = cmp.Or(name, pack.NameFor(shown))
	if !rulebook.IsPackName(name) {
		return change, refusef("a pack cannot be called %q; give --name with up to 40 small letters, digits and dashes, a letter first, and not me, user or project", name)
	}
	free := func() error {
		if _, taken := pack.Read(here, name); taken {
			return fmt.Errorf("there is already a pack %s; give another --name, or run: stet pack update %[1]s", name)
		}
		return pack.CheckDir(here)
	}
	if err := free(); err != nil {
		return change, err
	}
	change, text, err := p.fetchPack(ctx, here, pack.Pack{Name: name}, source, ref)
	if err != nil {
		return change, err
	} else if len(change.Differences) == 0 {
		return change, fmt.Errorf("%s has no rules", change.Now.Source)
	}
	store, err := p.Ensure(ctx)
	if err != nil {
		return change, err
	}
	return change, p.update(ctx, store, canon.Rule, func(*canon.Tx) error {
		if err := free(); err != nil {
			return err
		}
		return pack.Save(store, name, text, change.Now)
	})
}

// fetchPack fetches a pack's rules, holds them to the canon's limits, and compares them with the copy.
func (p *Project) fetchPack(ctx context.Context, store *canon.Store, old pack.Pack, source, ref string) (change PackChange, text string, err error) {
	change.Pack = old
	if text, change.Now, err = pack.Fetch(ctx, blocksRoot(store), source, ref); err != nil {
		return change, "", err
	}
	change.Behind = change.Now.Digest != old.Digest
	if text == old.Text {
		return change, text, nil
	}
	if err := RefuseCredentials("pack "+old.Name, text); err != nil {
		return change, "", err
	}
	after, err := pack.Parse(store, old.Name, text)
	if err != nil {
		return change, "", err
	}
	for _, rule := range after.Entries {
		if _, err := store.Check(canon.Rule, rule); err != nil {
			return change, "", fmt.Errorf("the pack was not taken, because of rule %s: %w", rule.Ref(), err)
		} else if why := BrokenCheck(rule); why != "" {
			p.warnf("rule %s is not enforced: %s", rule.Ref(), why)
		}
	}
	p.warnProblems(after.Problems)
	before, _ := pack.Parse(store, old.Name, old.Text) // a copy that cannot be read gave no rules
	change.Differences = pack.Compare(before.Entries, after.Entries)
	return change, text, nil
}

// A PackUpdate says how to update a pack.
type PackUpdate struct {
	Ref   *string // if set, the ref to follow from now on
	Check bool    // only compare
	Force bool    // overwrite a hand edit
}

// UpdatePack brings a pack's copy up to date. A new commit with the same rules changes no file.
func (p *Project) UpdatePack(ctx context.Context, old pack.Pack, how PackUpdate) (change PackChange, err error) {
	if old.State == pack.Ignored || old.State == pack.Broken {
		return change, fmt.Errorf("pack %s %s", old.Name, old.Problem)
	}
	change, text, err := p.fetchPack(ctx, p.store, old, old.Source, *cmp.Or(how.Ref, &old.Ref))
	switch {
	case err != nil:
		return change, fmt.Errorf("pack %s is unchanged: %w", old.Name, err)
	case old.State == pack.Edited && text != old.Text && !how.Force:
		return change, fmt.Errorf("pack %s %s; to discard the edit: %s", old.Name, old.Problem, old.Fix)
	case how.Check, !change.Behind && old.State == pack.Intact && change.Now.Ref == old.Ref:
		return change, nil
	}
	return change, p.update(ctx, p.store, canon.Rule, func(*canon.Tx) error {
		if now, _ := pack.Read(p.store, old.Name); now != old {
			return fmt.Errorf("pack %s changed during the fetch; run the command again", old.Name)
		}
		return pack.Save(p.store, old.Name, text, change.Now)
	})
}

// RemovePack removes a pack, and the files that turn its rules off. A copy
// that its source may not give again goes only with force.
func (p *Project) RemovePack(ctx context.Context, name string, force bool) error {
	store, err := p.Store()
	if err != nil {
		return err
	}
	return p.update(ctx, store, canon.Rule, func(*canon.Tx) error {
		old, err := p.FindPack(name)
		if err != nil {
			return err
		} else if old.State != pack.Intact && old.Text != "" && !force {
			return fmt.Errorf("pack %s may hold edits made by hand; to discard them: stet pack remove %[1]s --force", name)
		}
		for _, off := range rulebook.Committed(store).Off() {
			if off.Origin == name {
				err = cmp.Or(err, os.Remove(rulebook.OffFile(store, off.Entry)))
			}
		}
		err = cmp.Or(err, os.RemoveAll(pack.Dir(store, name)))
		_ = os.Remove(rulebook.PacksDir(store)) // if it is empty
		return err
	})
}
