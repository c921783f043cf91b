// Package ops holds the use cases that the command line, the MCP server and
// the judge share, so that each behaves the same by every route.
//
// Start with [Open]. A use case that reads never writes, even outside a
// project. One that writes checks its input first, and only then starts a
// project if there is none.
//
// Each file is one use case or a part of one. entries.go and note.go write rules
// and notes; ask.go, propose.go, decide.go and await.go follow an item through
// the queue; import.go leads to the import_ files.
package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/agentsmd"
	"stet/internal/git"
	"stet/internal/plain"
	"stet/internal/rulebook"
	"stet/internal/safefile"
)

// A Project is the stet project around a directory, or the one that a write
// there would start. It serves one command or call, on one goroutine.
type Project struct {
	// NotifyQuestion, if set, tells the person of each new question, and says how that went.
	NotifyQuestion func(ctx context.Context, store *canon.Store, it *canon.Item) string
	// NotifyProposal does the same for each new proposal.
	NotifyProposal func(ctx context.Context, store *canon.Store, it *canon.Item) string

	// ForAgent says that the caller is an agent, whose writes start no project while [Project.Visiting].
	ForAgent bool
	// Client is the title of that agent's client, if it is known.
	Client string

	dir   string
	store *canon.Store // nil until there is one
	warn  func(string)

	parent        *Project // the one that Personal was called on
	personal      bool     // the store is the person's own; see Personal
	warnedOutside bool     // WarnIfOutside has nothing more to say
	undo          *Undo    // if set, it gathers what changes; see KeepUndo
}

// Open finds the project around dir, which need not be in one. Whatever the
// caller should pass on without failing, such as a glob that matches no file,
// goes to warn, one safe line at a time.
func Open(dir string, warn func(string)) (*Project, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	store, err := rulebook.StoreAt(dir)
	if err != nil && !errors.Is(err, canon.ErrNoProject) {
		return nil, err
	}
	return &Project{dir: dir, store: store, warn: warn}, nil
}

// Exists reports whether there is a project yet.
func (p *Project) Exists() bool { return p.store != nil }

// Root returns the directory that scopes are relative to. With no project
// yet, that is the top of the git checkout, or else the directory itself.
func (p *Project) Root() string {
	if p.store != nil {
		return p.store.Root()
	}
	return cmp.Or(git.Top(p.dir), p.dir)
}

// Store returns the project's store, or fails with [canon.ErrNoProject].
func (p *Project) Store() (*canon.Store, error) {
	if p.store == nil {
		return rulebook.StoreAt(p.dir)
	}
	return p.store, nil
}

// storeOrEmpty returns the project's store or, with no project yet, one that has no entries.
func (p *Project) storeOrEmpty() *canon.Store {
	if p.store != nil {
		return p.store
	}
	return canon.Unstarted(p.Root())
}

// Ensure returns the store to write to. If there is no project it starts one
// at [Project.Root], and says so; it writes nothing outside .stet.
func (p *Project) Ensure(ctx context.Context) (*canon.Store, error) {
	if p.Visiting() && p.ForAgent {
		return p.EnsureQueue(ctx)
	}
	if p.store != nil && !p.Visiting() {
		p.WarnIfOutside()
		return p.store, nil
	}
	p.warnVisitLeft()
	store, written, err := canon.Init(ctx, p.Root())
	if err != nil {
		return nil, err
	}
	p.store = store
	if len(written) > 0 {
		p.warnf("started a project in %s", store.Dir())
	}
	return store, nil
}

// EnsureQueue is [Project.Ensure] for questions and proposals, which start no project in a checkout that stet only visits.
func (p *Project) EnsureQueue(ctx context.Context) (*canon.Store, error) {
	if p.Visiting() {
		return p.store, os.MkdirAll(p.store.Dir(), 0o700)
	}
	return p.Ensure(ctx)
}

// Visiting reports a checkout with no project, where only personal rules hold; see [rulebook.Visit].
func (p *Project) Visiting() bool { return p.store != nil && rulebook.IsVisit(p.store) }

// warnVisitLeft says where the entries from before a checkout had a project are, since the new project will not have them.
func (p *Project) warnVisitLeft() {
	if !p.Visiting() {
		return
	}
	kept := []string{p.store.File(canon.Rule), p.store.File(canon.Note), p.store.ItemDir(canon.Pending, "")}
	if slices.ContainsFunc(kept, safefile.Exists) {
		p.warnf("the notes, rules and questions kept while this checkout had no project stay in %s; copy the entries that you want into .stet", p.store.Dir())
	}
}

// WarnIfOutside says, once, that the project lies above the git checkout in
// which the command runs. That suits a workspace, but may be a stray .stet.
func (p *Project) WarnIfOutside() {
	root, top := p.Root(), git.Top(p.dir)
	if top != root && strings.HasPrefix(top, root) && !p.warnedOutside {
		p.warnedOutside = true
		p.warnf("using the project at %s, which is outside this repository; for one of its own, run in %s: stet init", root, top)
	}
}

// Init makes the directory itself a project, even inside another, or completes
// the one there. It returns the files written in .stet, then those synced.
func (p *Project) Init(ctx context.Context) (written []string, synced []agentsmd.Result, err error) {
	p.warnVisitLeft()
	if p.store != nil && !p.Visiting() && p.store.Root() != p.dir {
		p.warnf("this project is inside the one at %s", p.store.Root())
	}
	store, written, err := canon.Init(ctx, p.dir)
	if err != nil {
		return written, nil, err
	}
	p.store = store
	synced, err = p.Resync(ctx)
	return written, synced, err
}

func (p *Project) warnf(format string, args ...any) {
	p.warn(plain.Line(fmt.Sprintf(format, args...)))
}

func (p *Project) warnNoProject() {
	p.warnf("%s is not in a stet project; %s", p.dir, NoProjectHint(p.dir))
}

// NoProjectHint says how to get a project around dir, which has none on the disk.
func NoProjectHint(dir string) string {
	dir, _ = filepath.Abs(dir)
	if err := canon.Unstarted(cmp.Or(git.Top(dir), dir)).CheckedOut(); err != nil {
		return err.Error()
	}
	return "start one with: stet init"
}

// A refusal is a [canon.ErrInvalid] with a message of its own.
type refusal struct{ error }

func (r refusal) Unwrap() []error { return []error{r.error, canon.ErrInvalid} }

func refusef(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

// orEmpty keeps a list from being null in JSON.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
