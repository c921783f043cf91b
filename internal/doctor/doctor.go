// Package doctor finds what has rotted in a project, and repairs what can be
// repaired in only one way.
//
// Start with [Examine] or [Repair]. A check is one file and one line in checks.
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
	checkSurfaces,
	checkWiring,
}

var kinds = []canon.Kind{canon.Rule, canon.Note}

// fixAll is the fix of a problem that has no command of its own.
const fixAll = "stet doctor --fix"

// A Problem is one finding.
type Problem struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	Fix     string `json:"fix"`          // a command for a POSIX shell
	Safe    bool   `json:"safe"`         // [Repair] would do it
	ID      string `json:"id,omitempty"` // of the entry or question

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

// An exam is what the checks share.
type exam struct {
	Report
	project  *ops.Project
	store    *canon.Store
	listings map[canon.Kind]canon.Listing
	failures map[canon.Kind]error
	files    func() *files.Listing

	twoEdits  map[string]bool // by entry id
	sharedRef map[string]bool // by entry id: its number is another's too
	renamed   map[string]bool // by entry id: its scope is reported as renamed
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
		files:    sync.OnceValue(func() *files.Listing { return files.List(ctx, store.Root(), store.IgnoresCase(), walkLimit) }),
		twoEdits: map[string]bool{}, sharedRef: map[string]bool{}, renamed: map[string]bool{},
	}
	if err != nil {
		if checkLost(ctx, x); len(x.Problems) > 0 { // the project went with them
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

func (x *exam) load(kind canon.Kind) {
	x.listings[kind], x.failures[kind] = x.store.Entries(kind)
	seen, owners := map[string]bool{}, map[string]string{}
	for _, e := range x.entries(kind) {
		if seen[e.ID] {
			x.twoEdits[e.ID] = true
		} else if other, taken := owners[e.Ref()]; taken {
			x.sharedRef[e.ID], x.sharedRef[other] = true, true
		}
		seen[e.ID], owners[e.Ref()] = true, e.ID
	}
}

func (x *exam) entries(kind canon.Kind) []canon.Entry { return x.listings[kind].Entries }

// add records a problem. Text that an agent wrote goes through quote first.
func (x *exam) add(p Problem, format string, args ...any) {
	p.Message = plain.Line(fmt.Sprintf(format, args...))
	x.Problems = append(x.Problems, p)
}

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

// title is name with the start of the text.
func (x *exam) title(kind canon.Kind, e canon.Entry) string {
	return x.name(kind, e) + " (" + quote(e.Text, 50) + ")"
}

func quote(text string, limit int) string {
	return `"` + agenttext.Inert(plain.Clip(plain.Line(text), limit)) + `"`
}

// command words a change to an entry. It uses the id, which outlasts a renumbering.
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

// editor is the fix of what only a person can put right, in a file of the checkout that holds the canon.
func (x *exam) editor(name string) string {
	return "${EDITOR:-vi} " + plain.ShellWord(filepath.Join(filepath.Dir(x.store.Dir()), name))
}
