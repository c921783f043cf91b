package ops

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/files"
	"stet/internal/importer"
	"stet/internal/plain"
	"stet/internal/rulebook"
	"stet/internal/safefile"
	"stet/internal/said"
	"stet/internal/scope"
)

// ImportOptions say what an import is to do.
type ImportOptions struct {
	Named []string // files or folders; none means all that the project has
	Move  bool     // take the scoped units out of their sources
	// All takes every unit that can be a rule, with or without a scope, and whatever room there is.
	All bool
}

// An ImportPlan is what an import found, and what is to become of each unit. A
// review changes it with [ImportPlan.Choose]; [Project.Import] carries it out.
type ImportPlan struct {
	ImportOptions
	Units   []*ImportUnit
	Skipped []importer.Skip // whole files
	// Orphans are the rules whose source no longer has them.
	Orphans []canon.Entry

	project *Project
	sources []*importer.File
	files   *files.Listing
	rules   []canon.Entry // that there are already
}

// An ImportUnit is one passage of an instruction file, with what is to become of it.
type ImportUnit struct {
	importer.Unit
	Take bool
	// Why is the reason for leaving it, if the person has not chosen to.
	Why LeaveReason
	// Barred says that it cannot be taken.
	Barred bool
	// Rule is the one that it became in an earlier import, which taking it would update or move.
	Rule *canon.Entry
	// Flags says what its check would flag.
	Flags string

	file      *importer.File
	id        string
	changed   bool        // since it became Rule
	relocated bool        // Rule came from another file, which no longer has it
	repeats   *ImportUnit // says the same, for the same files
}

// PlanImport reads the files of instructions, and gives each unit the review's default. It writes nothing.
func (p *Project) PlanImport(ctx context.Context, opts ImportOptions) (*ImportPlan, error) {
	root := p.Root()
	plan := &ImportPlan{ImportOptions: opts, project: p, files: files.List(ctx, root, p.store != nil && p.store.IgnoresCase(), importWalkLimit)}
	names, leftOut, err := p.importSources(opts.Named, sharedFiles(root, plan.files))
	if err != nil {
		return nil, err
	}
	if !plan.files.Complete && len(opts.Named) == 0 {
		p.warnf("looked at only the first %s; name any other rule file: stet import FILE", plain.Count(len(plan.files.Paths()), "file"))
	}
	plan.sources, plan.Skipped = importer.Read(root, names, plan.files.Index)
	plan.Skipped = append(plan.Skipped, leftOut...)

	removed := map[string]bool{}
	if p.store != nil {
		list, err := rulebook.Committed(p.store).All()
		if err != nil {
			return nil, err
		}
		plan.rules = list.Entries
		removed = p.store.WasRemoved(canon.Rule)
	}
	for _, f := range plan.sources {
		plan.addUnits(f)
	}
	plan.markKnown(removed)
	plan.markRepeats()
	plan.setDefaults()
	return plan, nil
}

func (plan *ImportPlan) addUnits(f *importer.File) {
	first := len(plan.Units)
	for _, u := range f.Units {
		id := canon.IDFor(u.Key() + "\n" + sortedGlobs(f.Globs))
		if f.Rules {
			id = canon.IDFor(u.Key() + "\n" + sortedGlobs(u.Globs))
		}
		plan.Units = append(plan.Units, &ImportUnit{Unit: u, file: f, id: id})
	}
	for _, tie := range f.Follow(plan.rules) {
		if tie.Unit < 0 {
			plan.Orphans = append(plan.Orphans, tie.Rule)
			continue
		}
		u := plan.Units[first+tie.Unit]
		u.Rule, u.changed = &tie.Rule, tie.Reworded || tie.Rescoped
		u.Set, u.Caution = tie.Rule.Fields(), ""
		if !tie.Rescoped {
			u.Globs = orEmpty(tie.Rule.Globs)
		}
		if original := f.Units[tie.Unit]; scope.Same(u.Globs, original.Globs) && slices.Equal(u.On, original.On) {
			u.Caution = original.Caution
		}
		if tie.Edited && tie.Reworded {
			u.Why = whyEditedBoth
		}
	}
}

func sortedGlobs(globs []string) string {
	return strings.Join(slices.Sorted(slices.Values(globs)), ",")
}

// bar marks a unit as one that cannot be taken.
func (u *ImportUnit) bar(why LeaveReason) {
	u.Take, u.Barred = false, true
	u.Why = why
}

// markKnown finds the units that cannot be rules, are rules already, or were once.
func (plan *ImportPlan) markKnown(removed map[string]bool) {
	byID, byWords := map[string]canon.Entry{}, rulebook.Index{}
	var passages []canon.Entry
	var sentences []canon.Entry // earlier releases imported a sentence at a time
	for _, e := range plan.rules {
		byID[e.ID] = e
		if e.Passage != "" {
			passages = append(passages, e)
			continue
		}
		byWords.Add(e)
		if e.Source != "" {
			sentences = append(sentences, e)
		}
	}
	relocated := map[string]bool{}
	for _, u := range plan.Units {
		_, err := plan.project.validate(canon.Rule, u.Entry())
		earlierID := importer.SentenceID(u.Words(), u.file.Globs)
		_, hasID := byID[u.id]
		_, hasEarlierID := byID[earlierID]
		_, hasHere := byWords.Twin(u.Words(), u.Globs)
		_, hasEverywhere := byWords.Twin(u.Words(), nil)
		text := said.Letters(u.Above + u.Text)
		cut := slices.IndexFunc(sentences, func(e canon.Entry) bool { return e.Source == u.Source && text.Has(e.Text) })
		switch {
		case u.Unfit != "":
			u.bar(LeaveReason{Text: u.Unfit})
		case err != nil:
			u.bar(LeaveReason{Text: err.Error()})
		case u.Rule != nil:
		case hasID && byID[u.id].Passage != "" && u.Holds(byID[u.id]):
			u.Rule = new(byID[u.id]) // it was moved out of a file, or imported from another
			u.Globs, u.Set = orEmpty(u.Rule.Globs), u.Rule.Fields()
			if !relocated[u.id] && plan.lostItsSource(*u.Rule) {
				u.relocated, u.changed = true, true
				relocated[u.id] = true
			}
		case hasID, hasEarlierID, hasHere, hasEverywhere,
			slices.ContainsFunc(passages, func(e canon.Entry) bool { return u.Holds(e) && scope.Inside(u.Globs, e.Globs) }):
			u.bar(whyHave)
		case cut >= 0:
			u.bar(LeaveReason{Text: "a part of it is rule " + sentences[cut].Ref() + " already"})
		case removed[u.id], removed[earlierID]:
			u.bar(LeaveReason{Text: "you removed it after an earlier import"})
		}
	}
	plan.Orphans = slices.DeleteFunc(plan.Orphans, func(e canon.Entry) bool { return relocated[e.ID] })
}

// lostItsSource reports whether the file that a rule was imported from is gone, or no longer has it.
func (plan *ImportPlan) lostItsSource(rule canon.Entry) bool {
	if rule.Source == "" {
		return false
	}
	return !safefile.Exists(filepath.Join(plan.project.Root(), rule.Source)) ||
		slices.ContainsFunc(plan.Orphans, func(e canon.Entry) bool { return e.ID == rule.ID })
}

// markRepeats keeps one of the units that say the same. If only one of them has a scope, that is the one.
func (plan *ImportPlan) markRepeats() {
	first := map[string]*ImportUnit{}
	type scoped struct {
		source string
		words  said.Text
	}
	var withScope []scoped
	for _, u := range plan.Units {
		if u.Rule != nil && first[u.id] == nil {
			first[u.id] = u
		}
		if u.ScopedBy == importer.ByFile && u.Unfit == "" {
			withScope = append(withScope, scoped{u.Source, said.Letters(u.Words())})
		}
	}
	const shortest = 8 // fewer letters may stand in a longer text by chance
	for _, u := range plan.Units {
		if u.Barred || u.Rule != nil {
			continue
		}
		u.repeats = first[u.id]
		if u.repeats != nil {
			u.bar(LeaveReason{Text: "repeats " + u.repeats.Source})
			continue
		}
		first[u.id] = u
		words := said.Letters(u.Words())
		if u.Scoped() || u.Terms() != "" || words == "" {
			continue
		}
		if i := slices.IndexFunc(withScope, func(s scoped) bool {
			return s.words == words || len(words) >= shortest && s.words.States(string(words))
		}); i >= 0 {
			u.bar(LeaveReason{Text: "repeats " + withScope[i].source + ", which gives it a scope"})
		}
	}
}

// setDefaults takes what stet delivers better than the source does, as far as there is room.
func (plan *ImportPlan) setDefaults() {
	for _, u := range plan.Units {
		switch {
		case u.Barred, u.Why.Kind == leftByBrain, u.Why.Kind == leftEditedBoth:
			u.Take = false
		case u.Rule != nil && !u.changed && (!plan.movesIfTaken(u) || u.Caution != ""):
			u.Take, u.Why = false, whyHave
		case u.changed:
			u.Take, u.Why = true, LeaveReason{}
		case plan.All && !plan.Move:
			u.Take, u.Why = true, LeaveReason{}
			if u.ScopedBy == importer.ByCommand || u.Doubtful {
				// Some clients will have only this copy, so a guessed scope must not delay it.
				u.Globs, u.On, u.ScopedBy = []string{}, nil, ""
				u.Doubtful = false
			}
		case !u.Scoped() && u.Terms() == "" && !u.file.Rules:
			u.Take, u.Why = plan.All, whyNoScope
		case u.Doubtful, plan.Move && u.Caution != "":
			u.Take, u.Why = false, LeaveReason{Text: u.Caution}
		default:
			u.Take, u.Why = true, LeaveReason{}
		}
	}
	if !plan.All || plan.Move {
		plan.leaveOverBudget()
	}
}

// movesIfTaken reports whether a unit, once taken, goes out of its source. One with no scope would be loaded at the start anyway.
func (plan *ImportPlan) movesIfTaken(u *ImportUnit) bool {
	return plan.Move && u.Scoped() && !u.file.Rules
}

// HasChoice reports whether there is anything to choose for a unit.
func (plan *ImportPlan) HasChoice(u *ImportUnit) bool {
	return !u.Barred && (u.Rule == nil || u.changed || plan.movesIfTaken(u))
}

// An ImportChoice is a person's answer for one unit. Globs and On, if not nil, replace its own.
type ImportChoice struct {
	Take      bool
	Globs, On []string
	NoCheck   bool // drop a suggested check
}

// Choose records a person's answer, or refuses it and leaves the unit as it was.
func (plan *ImportPlan) Choose(ctx context.Context, u *ImportUnit, c ImportChoice) error {
	if u.Barred && c.Take {
		return refusef("%s:%d cannot be taken: %s", u.Source, u.Line, u.Why.Text)
	}
	next := u.Unit
	if c.NoCheck {
		next.Set = onlyCommands(next.Set)
	}
	if c.Globs != nil {
		next.Globs, next.ScopedBy = c.Globs, importer.ByPerson
	}
	if c.On != nil {
		next.On, next.ScopedBy = c.On, importer.ByPerson
	}
	if c.NoCheck || c.Globs != nil || c.On != nil {
		if err := plan.rescope(ctx, u, next); err != nil {
			return err
		}
	}
	if u.Take && !c.Take {
		u.Why = whyYouLeft
	}
	u.Take = c.Take
	return nil
}

// rescope gives a unit the scope and fields of next, if each glob matches a file and the check is sound.
func (plan *ImportPlan) rescope(ctx context.Context, u *ImportUnit, next importer.Unit) error {
	e, err := plan.project.validate(canon.Rule, next.Entry())
	if err != nil {
		return err
	}
	for _, glob := range e.Globs {
		if !strings.HasPrefix(glob, "!") && !slices.Contains(u.Globs, glob) && plan.files.First(glob) == "" {
			return refusef("%s matches no file", plain.ShellWord(glob))
		}
	}
	next.Globs, next.Caution, next.Doubtful = orEmpty(e.Globs), "", false
	u.Unit = next
	u.changed = u.Rule != nil
	u.Flags = plan.wouldFlag(ctx, e)
	return nil
}
