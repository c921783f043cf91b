package ops

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/importer"
	"stet/internal/plain"
	"stet/internal/wiring"
)

// An Imported is what an import did, or would do.
type Imported struct {
	Rules   []ImportedRule  `json:"rules"`
	Skipped []importer.Skip `json:"skipped"`
	Files   []ImportedFile  `json:"files"`
	// Resident is the tokens of the files that were read and that a session starts with.
	Resident struct {
		Before int `json:"before"`
		After  int `json:"after"`
	} `json:"resident"`
	// Unhooked names the project's clients that loaded what was moved, and that have no hooks to get it by.
	Unhooked []string `json:"unhooked"`
	// HeldBack is the most rules that the budget leaves out of one delivery.
	HeldBack int `json:"mostHeldBack"`
	// HeldBackAt is a file for which that happens, or "" for the unscoped rules.
	HeldBackAt string `json:"-"`
	// OutOfRoom says that some unit was left because a delivery has no room for it.
	OutOfRoom bool `json:"-"`
}

// An ImportedRule is a unit that was taken.
type ImportedRule struct {
	importer.Unit
	Updates string `json:"updates,omitempty"` // the number of the rule that it already was
	Moved   bool   `json:"moved,omitempty"`
	Flags   string `json:"flags,omitempty"` // what its check flags
}

// An ImportedFile accounts for the lines of a source. Each that is not blank is in one of its rules, one of its skips, or Other.
type ImportedFile struct {
	Source string   `json:"source"`
	Lines  int      `json:"lines"`
	Taken  int      `json:"taken"`
	Left   int      `json:"left"`
	Other  [][2]int `json:"other"` // see [importer.File.Outside]
	// Unread names the project's clients that do not load the file, if text with no scope was left in it.
	Unread []string `json:"unreadBy,omitempty"`
}

func (plan *ImportPlan) report(ctx context.Context, added []canon.Entry, edits []fileEdit) *Imported {
	r := &Imported{Rules: []ImportedRule{}, Skipped: orEmpty(slices.Clone(plan.Skipped)), Files: []ImportedFile{}, Unhooked: []string{}}
	taken, hasUnscoped := map[*importer.File]int{}, map[*importer.File]bool{}
	for _, u := range plan.Units {
		if u.Take || plan.Moves(u) {
			taken[u.file] += u.Last - u.Line + 1
		}
		switch {
		case u.Take:
			rule := ImportedRule{Unit: u.Unit, Moved: plan.Moves(u), Flags: u.Flags}
			if u.Rule != nil {
				rule.Updates = u.Rule.Ref()
			}
			r.Rules = append(r.Rules, rule)
		case plan.Moves(u):
			r.Skipped = append(r.Skipped, u.Skipped(u.Why.Text+", and moved with it"))
		default:
			r.Skipped = append(r.Skipped, u.Skipped(u.Why.Text))
			hasUnscoped[u.file] = hasUnscoped[u.file] || u.Why.Kind == LeftNoScope
			r.OutOfRoom = r.OutOfRoom || u.Why.Kind == leftNoRoom
		}
	}
	slices.SortStableFunc(r.Skipped, func(a, b importer.Skip) int { return cmp.Or(strings.Compare(a.Source, b.Source), a.Line-b.Line) })

	tools := importer.ToolsOf(plan.project.Root())
	var losing []string
	for _, f := range plan.sources {
		account := ImportedFile{Source: f.Name, Lines: f.LineCount(), Taken: taken[f], Left: f.LineCount() - taken[f], Other: f.Outside()}
		readers, after := f.Readers(plan.sources), f.Data
		if hasUnscoped[f] {
			account.Unread = slices.DeleteFunc(slices.Clone(tools), func(title string) bool { return slices.Contains(readers, title) })
		}
		if i := slices.IndexFunc(edits, func(e fileEdit) bool { return e.Name == f.Name }); i >= 0 {
			losing = append(losing, readers...)
			after = edits[i].After
		}
		if len(f.Globs) == 0 && !f.Rules {
			r.Resident.Before += importer.Tokens(f.Data)
			r.Resident.After += importer.Tokens(after)
		}
		r.Files = append(r.Files, account)
	}
	for _, title := range tools {
		if slices.Contains(losing, title) && !plan.project.isWired(ctx, title) {
			r.Unhooked = append(r.Unhooked, title)
		}
	}
	if len(added) > 0 {
		r.HeldBack, r.HeldBackAt = plan.checkNewScopes(added)
	}
	return r
}

func (p *Project) isWired(ctx context.Context, title string) bool {
	for _, c := range wiring.Clients() {
		if c.Title == title {
			return c.Inspect(ctx, wiring.Options{Root: p.Root(), Glance: true}).Wired
		}
	}
	return false
}

// checkNewScopes warns of each new scope that matches no file, and finds the fullest
// delivery among the unscoped rules and one file of each new scope.
func (plan *ImportPlan) checkNewScopes(added []canon.Entry) (heldBack int, at string) {
	seen := map[string]bool{"": true}
	for _, u := range plan.Units {
		key := strings.Join(u.Globs, ",")
		if !u.Take || seen[key] {
			continue
		}
		seen[key] = true
		if plan.files.First(u.Globs...) == "" {
			plan.project.warnf("%s: %s matches no file yet", u.Source, plain.ShellWord(key))
		}
	}
	for _, over := range plan.project.Overflows(slices.Concat(plan.rules, added), added, plan.files) {
		if over.HeldBack > heldBack {
			heldBack, at = over.HeldBack, over.File
		}
	}
	return heldBack, at
}

// Describe says, for a review, what taking a unit would do and where its scope comes from.
func (plan *ImportPlan) Describe(u *ImportUnit) string {
	what := "A new rule"
	if u.Rule != nil {
		what = "Rule " + u.Rule.Ref()
	}
	if u.Rule != nil && u.changed {
		what += ", updated"
	}
	if plan.movesIfTaken(u) {
		what += ", moved out of the file"
	}
	if !u.Scoped() {
		return what + ", sent to every session that lacks it"
	}
	return what + map[string]string{
		importer.ByFile: ", with its file's scope", importer.ByPath: ", for the paths that it names", importer.ByCommand: ", for the command that it names",
		importer.ByBrain: ", as the Brain scoped it", importer.ByPerson: ", as you scoped it",
	}[u.ScopedBy]
}

// AsSent returns a unit's rule as an agent would read it, with its checks.
func (plan *ImportPlan) AsSent(u *ImportUnit) string {
	_, text, _ := strings.Cut(agenttext.WholeRule(plan.Becomes(u)), ": ") // it has no number yet
	return text
}
