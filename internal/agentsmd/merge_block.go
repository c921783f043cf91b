package agentsmd

import (
	"cmp"
	"slices"
)

// mergeBlocks does to two blocks what a merge does to the rules behind them: a
// removal wins, edits of different parts combine, and two edits of one are both kept.
//
// The driver does not see RULES.md, so the result differs from a fresh sync if:
//   - one branch moved a rule into or out of the block, and the other changed it;
//   - a rebase changes a rule in two commits, and the other branch changed it too;
//   - one branch reworded two rules that share a number;
//   - the budget held rules back, or the branches synced with different flags.
//
// Hooks deliver from RULES.md, which is right in each case, and the next sync repairs the block.
func mergeBlocks(base, ours, theirs block, budget int) block {
	merged := block{intro: cmp.Or(changedSide(base.intro, ours.intro, theirs.intro), ours.intro, theirs.intro)}
	oursNow, oursNew := pairRules(base.items, ours.items)
	theirsNow, theirsNew := pairRules(base.items, theirs.items)
	merged.items = slices.Concat(oursNew, theirsNew)
	for i, was := range base.items {
		a, b := oursNow[i], theirsNow[i]
		if a == nil || b == nil {
			continue
		}
		ref := changedSide(was.ref, a.ref, b.ref)
		merged.items = append(merged.items,
			item{ref, changedSide(was.text, a.text, b.text), changedSide(was.scope, a.scope, b.scope)},
			item{ref, changedSide(was.text, b.text, a.text), changedSide(was.scope, b.scope, a.scope)})
	}
	merged.fit(budget)
	if base.heldBack+ours.heldBack+theirs.heldBack > 0 {
		total := func(b block) int { return len(b.items) + b.heldBack }
		merged.heldBack = max(merged.heldBack, total(ours)+total(theirs)-total(base)-len(merged.items))
	}
	return merged
}

// pairRules returns what became of each of base's rules on one side, or nil if it
// went, and the rules that are new there. A block shows no ids and two rules may
// share a number, so the closest matches are paired first.
func pairRules(base, side []item) (now []*item, added []item) {
	now, added = make([]*item, len(base)), side
	for _, key := range []func(item) item{
		func(it item) item { return it },
		func(it item) item { return item{ref: it.ref, text: it.text} },
		func(it item) item { return item{text: it.text, scope: it.scope} }, // renumbered
		func(it item) item { return item{ref: it.ref, scope: it.scope} },
		func(it item) item { return item{ref: it.ref} },
	} {
		waiting := map[item][]int{}
		for i, it := range base {
			if now[i] == nil {
				waiting[key(it)] = append(waiting[key(it)], i)
			}
		}
		var unpaired []item
		for _, it := range added {
			like := waiting[key(it)]
			if len(like) == 0 {
				unpaired = append(unpaired, it)
				continue
			}
			now[like[0]] = &it
			waiting[key(it)] = like[1:]
		}
		added = unpaired
	}
	return now, added
}
