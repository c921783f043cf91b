package ops

import (
	"strings"

	"stet/canon"
	"stet/internal/rulebook"
	"stet/internal/safefile"
)

// ApplicableIDs names the entries that apply to a path, closest first.
type ApplicableIDs struct {
	Path  string   `json:"path"` // from the root; empty if the text was not a path in the project
	Rules []string `json:"rules"`
	Notes []string `json:"notes"`
}

// Governing finds what applies to a path. Unlike [Project.Why] it reads only the index, so it can run at each keystroke.
// Text with no slash, such as "console.log", is a path only if that file exists.
func (p *Project) Governing(text string) (ApplicableIDs, error) {
	found := ApplicableIDs{Rules: []string{}, Notes: []string{}}
	store, err := p.Store()
	if err != nil {
		return found, err
	}
	path := p.locate(text)
	names := namesOf(store, path)
	if len(names) == 0 || !strings.ContainsAny(text, `/\`) && !safefile.Exists(path) {
		return found, nil
	}
	found.Path = names[0]
	rules, err := rulebook.Open(store).Select(canon.Filter{Names: names, Unscoped: true, Waiting: true})
	if err != nil {
		return found, err
	}
	for _, e := range rules.Entries {
		found.Rules = append(found.Rules, e.ID)
	}
	notes, err := store.Select(canon.Note, canon.Filter{Names: names, Unscoped: true})
	for _, e := range notes.Entries {
		found.Notes = append(found.Notes, e.ID)
	}
	return found, err
}
