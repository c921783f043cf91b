// Package doctor finds what is broken or out of date in a project, and repairs
// whatever has only one possible repair.
//
// Start with [Examine] or [Repair]. To add a check, write it in a file of its
// own and add it to the list named checks.
// No repair removes an entry, picks between two edits or lifts a claim.
package doctor

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/files"
	"stet/internal/ops"
	"stet/internal/plain"
)

// checks run in this order, which is that of the report.
var checks = []func(context.Context, *exam){
	checkLost,
	checkCanon,
	checkPersonal,
	checkEdits,
	checkPatterns,
	checkGitFiles,
	checkScopes,
	checkAnchors,
	checkSources,
	checkPacks,
	checkDuplicates,
	checkBudget,
	checkQueue,
	checkBlocks,
	checkWiring,
}

var kinds = []canon.Kind{canon.Rule, canon.Note}

// fixCommand is the fix of a problem that has no command of its own.
const fixCommand = "stet doctor --fix"

// A Problem is one finding.
type Problem struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	Fix     string `json:"fix"`          // a command for a POSIX shell
	Safe    bool   `json:"safe"`         // [Repair] would do it
	ID      string `json:"id,omitempty"` // of the entry or question

	// What Repair needs in order to fix it.
	loss    *canon.Loss
	rescope *rescope
	tidy    canon.Kind // the file that needs tidying
}

// A Report is what an examination found. Its JSON is that of "stet doctor --json".
type Report struct {
	Problems  []Problem `json:"problems"`
	Fixed     []string  `json:"fixed"`
	Unchecked []string  `json:"unchecked"` // what could not be looked at, and why
}

// An exam is one run of the checks: what they read, and the report that they add to.
type exam struct {
	Report
	project  *ops.Project
	store    *canon.Store
	listings map[canon.Kind]canon.Listing
	failures map[canon.Kind]error
	files    func() *files.Listing

	twoVersions map[string]bool // by entry id: a merge left several versions of it
	sharedRef   map[string]bool // by entry id: another entry has its number
	renamed     map[string]bool // by entry id: its scope is reported as renamed
}

// Examine runs every check, and changes nothing in the checkout.
func Examine(ctx context.Context, p *ops.Project) (Report, error) {
	const walkLimit = 500_000
	store, err := p.Store()
	if p.Visiting() { // there is no project to examine
		store, err = canon.Open(p.Root())
	}
	x := &exam{
		Report:  Report{Problems: []Problem{}, Fixed: []string{}, Unchecked: []string{}},
		project: p, store: store,
		listings: map[canon.Kind]canon.Listing{}, failures: map[canon.Kind]error{},
		files:       sync.OnceValue(func() *files.Listing { return files.List(ctx, store.Root(), store.IgnoresCase(), walkLimit) }),
		twoVersions: map[string]bool{}, sharedRef: map[string]bool{}, renamed: map[string]bool{},
	}
	if err != nil {
		checkLost(ctx, x)
		if len(x.Problems) > 0 { // git took away all of .stet, which can be restored
			return x.Report, nil
		}
		return Report{}, err
	}
	var listing sync.WaitGroup
	listing.Go(func() { x.files() }) // git works while the canon is parsed
	defer listing.Wait()
	for _, kind := range kinds {
		x.load(kind)
	}
	for _, check := range checks {
		check(ctx, x)
	}
	return x.Report, ctx.Err()
}

// load reads one kind of entry, and records which share an id or a number.
func (x *exam) load(kind canon.Kind) {
	x.listings[kind], x.failures[kind] = x.store.Entries(kind)
	seen, owners := map[string]bool{}, map[string]string{}
	for _, e := range x.entries(kind) {
		if seen[e.ID] {
			x.twoVersions[e.ID] = true
		} else if other, taken := owners[e.Ref()]; taken {
			x.sharedRef[e.ID], x.sharedRef[other] = true, true
		}
		seen[e.ID] = true
		owners[e.Ref()] = e.ID
	}
}

func (x *exam) entries(kind canon.Kind) []canon.Entry { return x.listings[kind].Entries }

// add records a problem. Text that an agent wrote goes through quote first.
func (x *exam) add(p Problem, format string, args ...any) {
	p.Message = plain.Line(fmt.Sprintf(format, args...))
	x.Problems = append(x.Problems, p)
}

// skip records something that could not be checked.
func (x *exam) skip(format string, args ...any) {
	if text := plain.Line(fmt.Sprintf(format, args...)); !slices.Contains(x.Unchecked, text) {
		x.Unchecked = append(x.Unchecked, text)
	}
}

// name is what a message calls an entry.
func (x *exam) name(kind canon.Kind, e canon.Entry) string {
	if x.sharedRef[e.ID] {
		return string(kind) + " " + e.ID
	}
	return string(kind) + " " + e.Ref()
}

// title is an entry's name, followed by the start of its text.
func (x *exam) title(kind canon.Kind, e canon.Entry) string {
	return x.name(kind, e) + " (" + quote(e.Text, 50) + ")"
}

func quote(text string, limit int) string {
	return `"` + agenttext.Inert(plain.Clip(plain.Line(text), limit)) + `"`
}

// command returns the stet command that changes an entry. It uses the id, which outlasts a renumbering.
func command(kind canon.Kind, verb string, e canon.Entry) string {
	return "stet " + string(kind) + " " + verb + " " + plain.ShellWord(e.ID)
}

func globsFlag(globs []string) string {
	list := strings.Join(globs, ",")
	if strings.HasPrefix(list, "-") {
		return " --globs=" + plain.ShellWord(list)
	}
	return " --globs " + plain.ShellWord(list)
}

// editCommand returns the fix for what only a person can put right: opening a file in their editor.
func editCommand(path string) string { return "${EDITOR:-vi} " + plain.ShellWord(path) }

// editFile is editCommand for a file of the checkout that holds the canon.
func (x *exam) editFile(name string) string {
	return editCommand(filepath.Join(filepath.Dir(x.store.Dir()), name))
}

// editCanon is editCommand for RULES.md or NOTES.md.
func (x *exam) editCanon(kind canon.Kind) string {
	return x.editFile(filepath.Join(".stet", filepath.Base(x.store.File(kind))))
}
