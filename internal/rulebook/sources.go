package rulebook

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/profile"
	"stet/internal/safefile"
	"stet/internal/scope"
)

// A source is a file of rules, whose scopes are relative to the project's root.
type source struct {
	origin string
	store  *canon.Store
}

// PacksDir returns the folder that holds a project's packs, a folder each.
func PacksDir(project *canon.Store) string { return filepath.Join(project.Dir(), "packs") }

// IsPackName reports whether a pack can have a name. It stands before the numbers of the pack's rules.
func IsPackName(name string) bool {
	return name != "" && len(name) <= 40 && name[0] >= 'a' && name[0] <= 'z' &&
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == "" &&
		name != canon.FromUser && name != canon.FromProject && name+":" != canon.PersonalPrefix
}

// packsOf lists a project's packs by name. It skips any that is reached through
// a symlink, since stet never makes one.
func packsOf(project *canon.Store) (packs []source) {
	entries, _ := os.ReadDir(PacksDir(project))
	if len(entries) == 0 || safefile.IsLink(PacksDir(project)) {
		return nil
	}
	for _, e := range entries {
		store := project.Source(e.Name(), filepath.Join(PacksDir(project), e.Name()), project.StateDir())
		if e.IsDir() && IsPackName(e.Name()) && !safefile.IsLink(store.File(canon.Rule)) {
			packs = append(packs, source{e.Name(), store})
		}
	}
	return packs
}

// PersonalFile returns the path of the person's own rules, which need not exist. With no home it is "".
func PersonalFile() string {
	if profile.ConfigDir() == "" {
		return ""
	}
	return filepath.Join(profile.ConfigDir(), "RULES.md")
}

// HasPersonal reports whether the person keeps rules for every repository. It costs one stat.
func HasPersonal() bool { return PersonalFile() != "" && safefile.Exists(PersonalFile()) }

// withoutRepeats drops each rule that an earlier source already gives for the
// same files, unless it demands more or was asked for by its id.
func withoutRepeats(rules []canon.Entry, asked map[string]bool) []canon.Entry {
	if len(rules) == 0 || rules[0].Origin == rules[len(rules)-1].Origin {
		return rules
	}
	earlier := Index{}
	return slices.DeleteFunc(rules, func(rule canon.Entry) bool {
		repeats := slices.ContainsFunc(earlier.alike(rule.Text), func(first canon.Entry) bool {
			return first.Origin != rule.Origin && Says(first, rule.Text) && scope.Inside(rule.Globs, first.Globs) && first.Fields().Gains(rule.Fields()).Empty() &&
				(rule.Fields().Terms() == "" || rule.Fields().Terms() == first.Fields().Terms())
		})
		earlier.Add(rule)
		return repeats && !asked[rule.ID]
	})
}
