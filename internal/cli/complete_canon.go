package cli

import (
	"slices"

	"stet/canon"
	"stet/internal/rulebook"
)

// Completion has nowhere to report an error, so what cannot be read offers nothing.

// itemIDs returns the questions and proposals that a command could take, by handle once one is begun.
func itemIDs(command, current string) (found []candidate) {
	store, err := rulebook.StoreAt(".")
	if err != nil {
		return nil
	}
	items, broken, _ := store.Items(canon.Pending)
	switch command {
	case "accept", "reject":
		items = slices.DeleteFunc(items, func(it *canon.Item) bool { return len(it.Variants) > 1 })
	case "await", "undo":
		decided, _, _ := store.Items(canon.Decided)
		slices.Reverse(decided)
		items = append(items, decided...)
	}
	for _, it := range items {
		found = append(found, candidate{it.ID, it.Question})
		if handle := canon.Handle(it.ID); current != "" && current[0] == handle[0] {
			found = append(found, candidate{handle, it.Question})
		}
	}
	for _, b := range broken {
		if command == "undo" {
			found = append(found, candidate{b.ID, "damaged"})
		}
	}
	return found
}

// itemLabels gives no meanings, since the variants are judged blind.
func itemLabels(id string) []candidate {
	store, err := rulebook.StoreAt(".")
	if err != nil {
		return nil
	}
	id, _ = store.IDOf(id)
	it, _, err := store.Item(id)
	if err != nil || it.Proposal != nil {
		return nil
	}
	return wordsOf(it.Labels()...)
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

func ruleTags() (found []candidate) {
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
