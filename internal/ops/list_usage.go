package ops

import (
	"slices"
	"strings"
	"time"

	"stet/canon"
	"stet/internal/rulebook"
	"stet/internal/session"
)

// A CountedRule is a rule with what it has done in this clone.
type CountedRule struct {
	canon.Entry
	session.Total
	HeldBack bool // the budget does not reach it
}

// CountedRules encode as {"rules":[{id,n,text,globs,tags,delivered,denied,held,stopped,heldBack}]}.
type CountedRules []CountedRule

// MarshalJSON implements [json.Marshaler].
func (l CountedRules) MarshalJSON() ([]byte, error) {
	type rule struct {
		entryJSON
		Tags      []string  `json:"tags"`
		Delivered int       `json:"delivered"`
		Denied    int       `json:"denied"`
		Held      int       `json:"held"`
		Stopped   int       `json:"stopped"`
		LastUsed  time.Time `json:"lastUsed,omitzero"`
		HeldBack  bool      `json:"heldBack"`
	}
	rules := make([]rule, len(l))
	for i, r := range l {
		rules[i] = rule{newEntryJSON(r.Entry), orEmpty(r.Tags), r.Delivered, r.Denied(), r.Held, r.Stopped, r.Last, r.HeldBack}
	}
	return marshalList("rules", rules)
}

// CountRules is [Project.Rules] with each rule's use. A rule competes for the
// budget with those that are delivered with it: the unscoped ones with each
// other, and a scoped one with those on path or, given none, those of its scope.
func (p *Project) CountRules(path string, budget int, tags ...string) (CountedRules, error) {
	found, err := p.list(canon.Rule, path)
	if err != nil || found.store == nil {
		return nil, err
	}
	deliveries := map[string][]canon.Entry{}
	if path != "" {
		deliveries[path] = slices.Clone(found.picked)
		rulebook.SortAsWritten(found.picked)
	} else {
		for _, e := range rulebook.NewestFirst(found.picked) {
			key := strings.Join(slices.Sorted(slices.Values(e.Globs)), "\n")
			deliveries[key] = append(deliveries[key], e)
		}
	}
	usage := session.Totals(found.store.StateDir())
	held := map[string]bool{}
	for _, rules := range deliveries {
		_, heldBack := rulebook.Fit(rules, budget)
		for _, e := range heldBack {
			held[e.ID] = true
		}
	}
	var counted CountedRules
	for _, e := range tagged(found.picked, tags) {
		counted = append(counted, CountedRule{e, usage[e.ID], held[e.ID]})
	}
	return counted, nil
}
