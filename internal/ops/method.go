package ops

import (
	"context"
	"slices"
	"strings"

	"stet/canon"
)

const methodTag = "method"

// Method returns the eight working rules that stet offers.
func Method() RuleList {
	rule := func(key, text, reason string, globs ...string) canon.Entry {
		// The id comes from the key, so it outlasts any change of wording.
		return canon.Entry{ID: canon.IDFor("method " + key), From: "stet method", Text: text, Body: reason, Tags: []string{methodTag}, Globs: globs}
	}
	rules := RuleList{
		rule("reproduce", "Make a bug happen before you change code to fix it",
			"Without a failure to watch, nothing shows that the change was the cure."),
		rule("output", "Look at what the program produced before you call it done",
			"A passing check covers only what it asserts; the page or file itself may still be wrong."),
		rule("ships", "Install and run the built package, as a user would, before a release",
			"The working tree has files, tools and settings that the package may lack.",
			"package.json", ".github/workflows/**", "Dockerfile", "Makefile"),
		rule("names", "Check each field, flag and event name against the system that sends or reads it",
			"Your own mock repeats your guess, so a wrong name passes every test."),
		rule("regressions", "Keep the reproduction of each fixed bug as a test",
			"It is known to fail when that bug is present, so it will catch its return.",
			"test/**", "tests/**", "**/*.test.*", "**/*.spec.*"),
		rule("alarms", "Make a warning or a check fire only when something is wrong",
			"People learn to skip one that cries wolf, and then miss the real fault."),
		rule("ownership", "Mark what your code creates, and change or delete only what bears the mark",
			"A guess from a name or a shape will one day destroy somebody else's work."),
		rule("copies", "Where logic must exist twice, add a test that the copies agree",
			"A fix reaches one copy, and the other goes on being wrong in silence."),
	}
	rules[2].Tags = append(rules[2].Tags, "release")
	for i := range rules {
		rules[i].N = i + 1
	}
	return rules
}

// AddMethod adds the rules of [Method] and returns them. It adds none if the
// project has had them, however they were changed since, or has any rule with
// their tag, as the original tool's have.
func (p *Project) AddMethod(ctx context.Context) (added RuleList, err error) {
	store, err := p.Ensure(ctx)
	if err != nil {
		return nil, err
	}
	err = store.Update(ctx, func(tx *canon.Tx) error {
		list, err := store.Entries(canon.Rule)
		if err != nil {
			return err
		}
		offered, removed := Method(), store.WasRemoved(canon.Rule)
		for _, e := range list.Entries {
			if slices.ContainsFunc(e.Tags, func(tag string) bool { return strings.EqualFold(tag, methodTag) }) {
				p.warnf("nothing added: this project already has rules tagged %s; see them with: stet rules --tag %[1]s", methodTag)
				return nil
			}
		}
		for _, e := range offered {
			if removed[e.ID] || slices.ContainsFunc(list.Entries, func(other canon.Entry) bool { return other.ID == e.ID }) {
				p.warnf("nothing added: the working rules were added here before; to copy one back, see: stet method --list")
				return nil
			}
		}
		if added, err = tx.AddAll(canon.Rule, offered); err == nil {
			p.syncOrWarn(store)
		}
		return err
	})
	return added, err
}
