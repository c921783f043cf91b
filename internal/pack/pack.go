// Package pack keeps copies of other repositories' rules under .stet/packs.
//
// Start with [Fetch] and [Save], and with [List] for what is there. Package
// rulebook decides which of those rules apply. A record may come from
// a clone, so its source gets the same checks as one that was typed.
package pack

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"stet/canon"
	"stet/internal/plain"
	"stet/internal/rulebook"
	"stet/internal/safefile"
)

const (
	rulesName  = "RULES.md"
	recordName = "pack.json"
	maxBytes   = 32 << 20 // as for the canon
)

// A Record says where a copy came from.
type Record struct {
	Source string `json:"source"`
	Ref    string `json:"ref,omitempty"`
	Commit string `json:"commit,omitempty"` // a plain folder has none
	Digest string `json:"digest"`
}

// A State says whether a pack is as stet left it.
type State string

// The states of a pack.
const (
	Intact  State = "intact"
	Edited  State = "edited"  // the copy is not what was fetched
	Missing State = "missing" // there is a record, and no copy
	Broken  State = "broken"  // there is no usable record
	Ignored State = "ignored" // a link or a bad name keeps the rulebook from reading it
)

// A Pack is one folder of .stet/packs.
type Pack struct {
	Name string `json:"name"`
	Record
	State   State  `json:"state"`
	Problem string `json:"problem,omitempty"` // what is wrong, worded to follow "pack NAME"
	Fix     string `json:"fix,omitempty"`     // a command

	Text string `json:"-"` // of the copy
}

func digest(text string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))) }

// decodeText undoes what a checkout or an editor may do to a file without changing what it says.
func decodeText(data []byte) (string, error) {
	text, _, err := plain.Decode(data)
	return strings.ReplaceAll(text, "\r\n", "\n"), err
}

// Dir returns a pack's folder.
func Dir(project *canon.Store, name string) string {
	return filepath.Join(rulebook.PacksDir(project), name)
}

// CheckDir fails if the folder of packs is a link, through which nothing is read or written.
func CheckDir(project *canon.Store) error {
	if safefile.IsLink(rulebook.PacksDir(project)) {
		return errors.New(".stet/packs is a link, so no pack applies; remove the link, then add the packs")
	}
	return nil
}

// List returns a project's packs by name, also those that are not in working order.
func List(project *canon.Store) (packs []Pack, err error) {
	if err := CheckDir(project); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(rulebook.PacksDir(project))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, e := range entries {
		if pack, exists := Read(project, e.Name()); exists {
			packs = append(packs, pack)
		}
	}
	return packs, err
}

// Read returns one pack. It does not exist if its folder holds neither of a pack's files.
func Read(project *canon.Store, name string) (p Pack, exists bool) {
	dir := Dir(project, name)
	rules, record := filepath.Join(dir, rulesName), filepath.Join(dir, recordName)
	p.Name = name
	faulty := func(state State, verb, flag, problem string) (Pack, bool) {
		p.State, p.Problem, p.Fix = state, problem, "stet pack "+verb+" "+plain.ShellWord(name)+flag
		return p, true
	}
	switch {
	case safefile.IsLink(dir) || safefile.IsLink(rules):
		return faulty(Ignored, "remove", "", "is a link, so its rules do not apply; remove it, then add its source")
	case !safefile.IsFile(rules) && !safefile.IsFile(record):
		return p, false
	case !rulebook.IsPackName(name):
		return faulty(Ignored, "remove", " --force", "has a name that no pack can have, so its rules do not apply")
	}
	data, unread := safefile.ReadOwn(rules, maxBytes)
	p.Text, _ = decodeText(data)
	var r Record
	if err := readRecord(record, &r); err != nil {
		return faulty(Broken, "remove", " --force", fmt.Sprintf("cannot be updated, since its %s is unusable: %v; mend that, or remove the pack and add it again", recordName, err))
	}
	p.Record = r
	switch {
	case errors.Is(unread, fs.ErrNotExist):
		return faulty(Missing, "update", "", "has lost its "+rulesName)
	case digest(p.Text) != p.Digest:
		return faulty(Edited, "update", " --force", "was edited by hand; change a rule at its source, or use stet rule off")
	}
	p.State = Intact
	return p, true
}

func readRecord(path string, r *Record) error {
	data, err := safefile.ReadOwn(path, 1<<16)
	if err != nil {
		return safefile.Cause(err)
	}
	text, _ := decodeText(data)
	if err := json.Unmarshal([]byte(text), r); err != nil {
		return plain.JSONError([]byte(text), err)
	}
	r.Source, err = Clean(r.Source)
	return err
}

// Save writes a pack. The caller holds the lock, and has seen that the pack is
// not [Ignored]. If only one of the two files is written, an update repairs the pack.
func Save(project *canon.Store, name, text string, r Record) error {
	dir := Dir(project, name)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	safefile.Sweep(dir)
	record, _ := json.MarshalIndent(r, "", "  ")
	data := map[string][]byte{rulesName: []byte(text), recordName: append(record, '\n')}
	order := []string{rulesName, recordName}
	if !safefile.Exists(filepath.Join(dir, recordName)) {
		order = []string{recordName, rulesName}
	}
	for _, file := range order {
		if err := safefile.WriteOwn(filepath.Join(dir, file), data[file], 0o666); err != nil {
			return err
		}
	}
	return nil
}

// Parse reads text as the rulebook would read the pack's copy.
func Parse(project *canon.Store, name, text string) (canon.Listing, error) {
	return ParseKind(project, canon.Rule, name, text)
}

// ParseKind is [Parse] for the text of either file of a canon.
func ParseKind(project *canon.Store, kind canon.Kind, name, text string) (canon.Listing, error) {
	tmp, err := os.MkdirTemp("", "stet-pack-")
	if err != nil {
		return canon.Listing{}, err
	}
	defer os.RemoveAll(tmp)
	dir := filepath.Join(tmp, ".stet", "packs", name) // messages name the file by these parts
	source := project.Source(name, dir, tmp)
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(source.File(kind), []byte(text), 0o600)); err != nil {
		return canon.Listing{}, err
	}
	list, err := source.Entries(kind)
	for i := range list.Entries {
		list.Entries[i].Origin = name
	}
	return list, err
}

// A Difference is a rule that an update adds (only New), removes (only Old) or rewords.
type Difference struct{ Old, New *canon.Entry }

// Compare matches rules by id. A new number alone is no difference.
func Compare(before, after []canon.Entry) (differences []Difference) {
	old, kept := map[string]*canon.Entry{}, map[string]bool{}
	for i := range before {
		old[before[i].ID] = &before[i]
	}
	for i, e := range after {
		kept[e.ID] = true
		if was := old[e.ID]; was == nil || was.Revision() != e.Revision() || was.Fields().String() != e.Fields().String() {
			differences = append(differences, Difference{was, &after[i]})
		}
	}
	for i, e := range before {
		if !kept[e.ID] {
			differences = append(differences, Difference{Old: &before[i]})
		}
	}
	return differences
}
