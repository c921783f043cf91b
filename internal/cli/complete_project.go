package cli

import (
	"slices"

	"stet/canon"
	"stet/internal/rulebook"
)

// Completion has nowhere to report an error, so what cannot be read offers nothing.

// waitingIDs offers the open questions and proposals.
func waitingIDs(_ []string, current string) []candidate {
	items, _ := completableItems(canon.Pending)
	return itemIDs(items, current)
}

// proposalIDs offers what takes a yes or a no: proposals, and questions with one variant.
func proposalIDs(_ []string, current string) []candidate {
	items, _ := completableItems(canon.Pending)
	return itemIDs(slices.DeleteFunc(items, func(it *canon.Item) bool { return len(it.Variants) > 1 }), current)
}

// awaitableIDs offers the open items, then the decided ones from the latest back.
func awaitableIDs(earlier []string, current string) []candidate {
	decided, _ := completableItems(canon.Decided)
	slices.Reverse(decided)
	return append(waitingIDs(earlier, current), itemIDs(decided, current)...)
}

// undoableIDs offers the damaged items too.
func undoableIDs(earlier []string, current string) []candidate {
	_, damaged := completableItems(canon.Pending)
	return append(awaitableIDs(earlier, current), damaged...)
}

// itemIDs offers each item's id, and its handle once one is begun.
func itemIDs(items []*canon.Item, current string) (found []candidate) {
	for _, it := range items {
		found = append(found, candidate{it.ID, it.Question})
		if handle := canon.Handle(it.ID); current != "" && current[0] == handle[0] {
			found = append(found, candidate{handle, it.Question})
		}
	}
	return found
}

func completableItems(status canon.Status) (items []*canon.Item, damaged []candidate) {
	store, err := rulebook.StoreAt(".")
	if err != nil {
		return nil, nil
	}
	items, broken, _ := store.Items(status)
	for _, b := range broken {
		damaged = append(damaged, candidate{b.ID, "damaged"})
	}
	return items, damaged
}

// itemLabels gives no meanings, since the variants are judged blind.
func itemLabels(earlier []string, _ string) []candidate {
	store, err := rulebook.StoreAt(".")
	if err != nil {
		return nil
	}
	id, _ := store.IDOf(earlier[0])
	it, _, err := store.Item(id)
	if err != nil || it.Proposal != nil {
		return nil
	}
	return wordsOf(it.Labels()...)
}

// entryOperand is the number or id of a rule or a note.
func entryOperand(kind canon.Kind) operand {
	return operand{name: "N", complete: func(_ []string, current string) []candidate { return entryRefs(kind, current) }}
}

// entryRefs offers an entry's id only where its number will not do, or once one is begun.
func entryRefs(kind canon.Kind, current string) (found []candidate) {
	entries := completableEntries(kind)
	uses := map[string]int{}
	for _, e := range entries {
		uses[e.Ref()]++
	}
	for _, e := range entries {
		if uses[e.Ref()] == 1 {
			found = append(found, candidate{e.Ref(), e.Text})
		}
		if uses[e.Ref()] > 1 || current != "" {
			found = append(found, candidate{e.ID, e.Text})
		}
	}
	return found
}

func ruleTags([]string, string) (found []candidate) {
	for _, rule := range completableEntries(canon.Rule) {
		found = append(found, wordsOf(rule.Tags...)...)
	}
	return found
}

func completableEntries(kind canon.Kind) []canon.Entry {
	store, err := rulebook.StoreAt(".")
	if err != nil {
		return nil
	}
	list, _ := store.Entries(kind)
	return list.Entries
}
