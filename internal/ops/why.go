package ops

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"stet/canon"
	"stet/internal/anchor"
	"stet/internal/git"
	"stet/internal/rulebook"
	"stet/internal/safefile"
	"stet/internal/scope"
	"stet/internal/session"
)

// An Explanation is what applies to a path. Its JSON is that of "stet why --json".
type Explanation struct {
	Path   string        `json:"path"` // from the root
	Rules  []Reason      `json:"rules"`
	Notes  []Reason      `json:"notes"`
	Claims []ClaimReason `json:"claims"`
}

// A Reason is a rule or a note, with why it applies and what it has done.
type Reason struct {
	ID      string   `json:"id"`
	N       int      `json:"n"`
	Text    string   `json:"text"`
	Body    string   `json:"body,omitempty"`
	Globs   []string `json:"globs"`
	Tags    []string `json:"tags,omitempty"`
	Matched string   `json:"matched"` // the closest glob; none if it is unscoped, or its anchor has moved here

	On            []string `json:"on,omitempty"`
	ForbidCommand []string `json:"forbid_command,omitempty"`

	Origin      string      `json:"origin,omitempty"` // of a rule
	From        string      `json:"from,omitempty"`
	Source      string      `json:"source,omitempty"`
	Date        string      `json:"date,omitempty"`
	Commit      *git.Commit `json:"commit"` // of its heading
	Uncommitted bool        `json:"uncommitted"`

	Delivered int       `json:"delivered"`
	Denied    int       `json:"denied"` // held and stopped together
	Held      int       `json:"held"`
	Stopped   int       `json:"stopped"`
	LastUsed  time.Time `json:"lastUsed,omitzero"`
	HeldBack  bool      `json:"heldBack"` // from a context that has been told nothing yet

	Anchor string `json:"anchor,omitempty"`
	File   string `json:"file,omitempty"` // where the anchor is
	Line   int    `json:"line,omitempty"`
	Moved  bool   `json:"moved,omitempty"`
	Stale  bool   `json:"stale"`

	Entry canon.Entry `json:"-"`
}

// A ClaimReason is an open question that keeps a path from being written.
type ClaimReason struct {
	canon.Claim
	Matched string `json:"matched"`
	Asked   string `json:"asked,omitempty"`
}

// Why explains what an agent is told of a path, which need not exist, in the
// order of a delivery, which holds at most noteLimit notes. It does not allow for
// the hook's limit on characters, or for imported rules that a client loads itself.
func (p *Project) Why(ctx context.Context, path string, noteLimit int) (Explanation, error) {
	path = p.locate(path)
	store, err := rulebook.StoreAt(path)
	if err != nil && p.store != nil {
		err = refusef("%s is outside the project at %s", path, p.store.Root())
	}
	if err != nil {
		return Explanation{}, err
	}
	names := namesOf(store, path)
	if len(names) == 0 {
		return Explanation{}, refusef("%s is outside the project at %s", path, store.Root())
	}
	why := Explanation{Path: names[0], Claims: []ClaimReason{}}
	if !safefile.Exists(path) {
		p.warnf("there is no %s; this is what would apply to it", why.Path)
	}
	usage := session.Totals(store.StateDir())
	if why.Rules, err = whyRules(store, names, usage); err != nil {
		return why, err
	}
	if why.Notes, err = whyNotes(ctx, store, names, usage, noteLimit); err != nil {
		return why, err
	}
	p.attribute(ctx, store, canon.Rule, why.Rules)
	p.attribute(ctx, store, canon.Note, why.Notes)

	// Rules and notes come from the nearest project, but any around it can claim the path.
	stores, _ := canon.Enclosing(path) // Open has checked the nearest
	if len(stores) == 0 {              // it is reached through a link
		stores = append(stores, store)
	}
	for _, s := range stores {
		claims, err := p.whyClaims(s, namesOf(s, path))
		if err != nil {
			return why, err
		}
		why.Claims = append(why.Claims, claims...)
	}
	return why, nil
}

// namesOf returns a path's names from the root. A directory also gets each with a slash, which "dir/**" matches.
func namesOf(store *canon.Store, path string) []string {
	names := store.Names(path)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		for _, name := range names {
			names = append(names, name+"/")
		}
	}
	return names
}

func whyRules(store *canon.Store, names []string, usage map[string]session.Total) ([]Reason, error) {
	list, err := rulebook.Open(store).Select(canon.Filter{Names: names, Unscoped: true, Waiting: true})
	sent, heldBack := rulebook.Fit(slices.DeleteFunc(slices.Clone(list.Entries), canon.Entry.Waits), rulebook.Budget)
	sent = append(sent, slices.DeleteFunc(list.Entries, func(e canon.Entry) bool { return !e.Waits() })...)
	reasons := []Reason{}
	for i, e := range slices.Concat(sent, heldBack) {
		reasons = append(reasons, newReason(store, e, names, usage[e.ID], i >= len(sent)))
	}
	return reasons, err
}

func whyNotes(ctx context.Context, store *canon.Store, names []string, usage map[string]session.Total, limit int) ([]Reason, error) {
	finder := anchor.NewFinder(store)
	list, err := store.Select(canon.Note, canon.Filter{Names: names, Unscoped: true, Anchored: finder.Text(names[0]).Has})
	notes, near := finder.Follow(list.Entries, names)
	// The order is the hook's, but the hook looks only nearby.
	far := places(ctx, store, slices.DeleteFunc(slices.Clone(notes), func(e canon.Entry) bool { return near[e.ID].File == names[0] }))
	reasons := []Reason{}
	for i, e := range notes {
		r := newReason(store, e, names, usage[e.ID], i >= limit)
		place := near[e.ID]
		if place.File != names[0] {
			place = far[e.ID]
		}
		r.File, r.Line, r.Moved, r.Stale = place.File, place.Line, place.Moved, place.Stale
		reasons = append(reasons, r)
	}
	return reasons, err
}

func newReason(store *canon.Store, e canon.Entry, names []string, use session.Total, heldBack bool) Reason {
	return Reason{
		ID: e.ID, N: e.N, Text: e.Text, Body: e.Body, Globs: orEmpty(e.Globs), Tags: e.Tags, Matched: closestGlob(store, e.Globs, names),
		On: e.On, ForbidCommand: e.ForbidCommand,
		Origin: e.Origin, From: e.From, Source: e.Source, Date: e.Date, Anchor: e.Anchor, Entry: e,
		Delivered: use.Delivered, Denied: use.Denied(), Held: use.Held, Stopped: use.Stopped, LastUsed: use.Last, HeldBack: heldBack,
	}
}

// closestGlob returns the one of globs that fits a file best, or "" if they do not cover it.
func closestGlob(store *canon.Store, globs, names []string) (closest string) {
	if covered, _ := store.Covers(globs, names); !covered {
		return ""
	}
	best := -1
	for _, g := range globs {
		compiled, _ := scope.Compile(store.Root(), []string{g}, store.IgnoresCase())
		for _, name := range names {
			if fit := compiled.Specificity(name); fit > best && !strings.HasPrefix(g, "!") {
				closest, best = g, fit
			}
		}
	}
	if closest == "" {
		return strings.Join(globs, ",") // they only exclude
	}
	return closest
}

// attribute adds what only the whole file knows: numbers, lines, and so commits.
func (p *Project) attribute(ctx context.Context, store *canon.Store, kind canon.Kind, reasons []Reason) {
	all, _ := everyEntry(store, kind) // it has just been read
	p.warnProblems(all.Problems)
	if len(reasons) == 0 {
		return
	}
	whole := map[[2]string]canon.Entry{}
	for _, e := range all.Entries {
		whole[[2]string{e.ID, e.Text}] = e
	}
	lines := make([]int, len(reasons))
	for i, r := range reasons {
		if e, ok := whole[[2]string{r.ID, r.Text}]; ok {
			reasons[i].N = e.N
			if inOwnFile(r) {
				lines[i] = e.Line
			}
		}
	}
	if rulebook.IsVisit(store) { // its files are in no repository
		return
	}
	commits, err := git.Blame(ctx, store.File(kind), slices.DeleteFunc(slices.Clone(lines), func(n int) bool { return n == 0 }))
	if err != nil {
		p.warnf("cannot say who wrote the %ss: %v", kind, err)
		return
	}
	for i, n := range lines {
		reasons[i].Commit, reasons[i].Uncommitted = commits[n], commits[n] == nil && inOwnFile(reasons[i])
	}
}

// inOwnFile reports whether an entry is in the project's file, whose history says who wrote it.
func inOwnFile(r Reason) bool { return r.Origin == "" || r.Origin == canon.FromProject }

func (p *Project) whyClaims(store *canon.Store, names []string) ([]ClaimReason, error) {
	claims, broken, err := store.Claims()
	for _, b := range broken {
		p.warnf("question %s is damaged (%s), so what it claims is not known", b.ID, b.Error)
	}
	var reasons []ClaimReason
	for _, c := range claims {
		if r := (ClaimReason{Claim: c, Matched: closestGlob(store, c.Globs, names)}); r.Matched != "" {
			if it, _, err := store.Item(c.ID); err == nil {
				r.Asked = it.Created
			}
			reasons = append(reasons, r)
		}
	}
	return reasons, err
}
