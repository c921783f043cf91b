package ops

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/field"
	"stet/internal/rulebook"
	"stet/internal/safefile"
)

// A RuleList is rules that encode as {"rules":[{id,n,text,globs,tags}]}.
type RuleList []canon.Entry

type entryJSON struct {
	ID     string   `json:"id"`
	N      int      `json:"n"`
	Text   string   `json:"text"`
	Body   string   `json:"body,omitempty"`
	Globs  []string `json:"globs"`
	Origin string   `json:"origin,omitempty"` // of a rule
	field.Set
	Broken string `json:"broken,omitempty"` // why a pattern does not work
}

func newEntryJSON(e canon.Entry) entryJSON {
	return entryJSON{e.ID, e.N, e.Text, e.Body, orEmpty(e.Globs), e.Origin, e.Fields(), BrokenCheck(e)}
}

// MarshalJSON implements [json.Marshaler].
func (l RuleList) MarshalJSON() ([]byte, error) {
	type rule struct {
		entryJSON
		Tags []string `json:"tags"`
	}
	rules := make([]rule, len(l))
	for i, e := range l {
		rules[i] = rule{newEntryJSON(e), orEmpty(e.Tags)}
	}
	return marshalList("rules", rules)
}

func marshalList(key string, list any) ([]byte, error) {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	err := enc.Encode(map[string]any{key: list})
	return b.Bytes(), err
}

// Rules lists the rules by number or, given a path, those that govern it, in the
// order of [rulebook.Book.Select]. Given tags, which may be comma lists, it
// keeps the rules that have any of them.
func (p *Project) Rules(path string, tags ...string) (RuleList, error) {
	found, err := p.list(canon.Rule, path)
	return tagged(found.picked, tags), err
}

// everyEntry returns the rules that hold in a project, or its notes.
func everyEntry(store *canon.Store, kind canon.Kind) (canon.Listing, error) {
	if kind == canon.Rule {
		return rulebook.Open(store).All()
	}
	return store.Entries(kind)
}

func tagged(rules []canon.Entry, tags []string) []canon.Entry {
	var wanted []string
	for tag := range strings.SplitSeq(strings.Join(tags, ","), ",") {
		if tag = strings.TrimSpace(tag); tag != "" {
			wanted = append(wanted, strings.ToLower(tag))
		}
	}
	isWanted := func(tag string) bool { return slices.Contains(wanted, strings.ToLower(tag)) }
	return slices.DeleteFunc(rules, func(e canon.Entry) bool {
		return len(wanted) > 0 && !slices.ContainsFunc(e.Tags, isWanted)
	})
}

// projectEntries holds the rules or the notes of one project, and those picked for a path.
type projectEntries struct {
	store       *canon.Store // nil outside a project
	names       []string     // of the path, if there is one
	all, picked []canon.Entry
}

func (p *Project) list(kind canon.Kind, path string) (projectEntries, error) {
	store := p.store
	if path != "" {
		path = p.locate(path)
		if nearest, err := rulebook.StoreAt(path); err == nil {
			store = nearest
		} else if store != nil {
			return projectEntries{}, refusef("%s is outside the project at %s", path, store.Root())
		}
	}
	if store == nil {
		p.warnNoProject()
		return projectEntries{}, nil
	}
	all, err := everyEntry(store, kind)
	p.warnProblems(all.Problems)
	for _, e := range all.Entries {
		if why := BrokenCheck(e); why != "" {
			p.warnf("rule %s: %s; it is off until fixed with: stet rule edit %[1]s", e.Ref(), why)
		}
	}
	if err != nil || path == "" {
		return projectEntries{store, nil, all.Entries, all.Entries}, err
	}

	if outer, _ := canon.Enclosing(path); len(outer) > 1 {
		p.warnf("the project at %s also covers this path; its %ss are not listed", outer[1].Root(), kind)
	}
	names := namesOf(store, path)
	pick := rulebook.Open(store).Select
	if kind == canon.Note {
		pick = func(f canon.Filter) (canon.Listing, error) { return store.Select(kind, f) }
	}
	picked, err := pick(canon.Filter{Names: names, Unscoped: true, Waiting: kind == canon.Rule})
	numbers := map[string]int{} // Select cannot number a hand-typed entry
	for _, e := range all.Entries {
		numbers[e.ID] = e.N
	}
	for i, e := range picked.Entries {
		if e.Ref() == e.ID {
			picked.Entries[i].N = numbers[e.ID]
		}
	}
	return projectEntries{store, names, all.Entries, picked.Entries}, err
}

// locate makes a path absolute. A person types it from the working directory,
// but stet's own messages give it from the root. Of the two readings, it takes
// the one with the longer leading part that exists on disk.
func (p *Project) locate(path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if filepath.IsAbs(path) {
		return path
	}
	if filepath.IsLocal(path) {
		for part := filepath.Clean(path); part != "." && !safefile.Exists(filepath.Join(p.dir, part)); part = filepath.Dir(part) {
			if safefile.Exists(filepath.Join(p.Root(), part)) {
				return filepath.Join(p.Root(), path)
			}
		}
	}
	return filepath.Join(p.dir, path)
}

func (p *Project) warnProblems(problems []canon.Problem) {
	const shown = 20
	for _, problem := range problems[:min(len(problems), shown)] {
		p.warnf("%s", agenttext.Inert(problem.String())) // it may quote a note
	}
	if len(problems) > shown {
		p.warnf("%s has %d more problems", problems[shown].File, len(problems)-shown)
	}
}
