// Package field holds the table of what a rule can have besides its words and
// its scope. RULES.md, the flags and their help, proposals, JSON, stet_propose
// and the judge's form are all made from it.
//
// To add a field, give [Options] a member and [All] a row. The member's type is
// the field's kind: a string is a text or, with Choices, a choice; a []string is
// a list; a bool is a switch.
package field

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Check has the same members as canon.Check. That type is public, so new fields go in [Options].
type Check struct {
	Forbid  string `json:"forbid,omitempty"`
	Require string `json:"require,omitempty"`
	Bad     string `json:"bad,omitempty"`
	Good    string `json:"good,omitempty"`
}

// Options are the other fields.
type Options struct {
	Pattern string `json:"pattern,omitempty"` // code for ast-grep to find

	On            []string `json:"on,omitempty"`             // patterns of the commands that the rule comes before
	ForbidCommand []string `json:"forbid_command,omitempty"` // and of those that it denies

	In         string   `json:"in,omitempty"`          // where Forbid looks: code, comments or strings
	Unless     string   `json:"unless,omitempty"`      // a line that matches is exempt
	UnlessFile string   `json:"unless_file,omitempty"` // a file that matches is exempt
	Allow      []string `json:"allow,omitempty"`       // exceptions, each "PATH: TEXT # REASON"
	Warn       bool     `json:"warn,omitempty"`        // a violation is reported, and not denied

	Needs   string   `json:"needs,omitempty"`   // the pattern of a command that must succeed before those of On
	Protect bool     `json:"protect,omitempty"` // agents may not write the rule's files
	With    []string `json:"with,omitempty"`    // globs of the files that change when the rule's do

	Pinned bool `json:"pin,omitempty"` // no budget holds the rule back
}

// All is the table, in the order in which fields are written and shown.
var All = [...]Field{
	{Name: "Forbid", Key: "forbid", Role: Term, Arg: "RE", Help: "no added line may match (RE2)", Hint: "Line regex", member: func(s *Set) any { return &s.Forbid }},
	{Name: "Require", Key: "require", Role: Term, Arg: "RE", Help: "each file must match (RE2)", member: func(s *Set) any { return &s.Require }},
	{Name: "Pattern", Key: "pattern", Role: Term, Arg: "CODE", Help: "no added code may fit this ast-grep pattern, as in 'console.log($$$)'", Hint: "ast-grep", member: func(s *Set) any { return &s.Pattern }},
	{Name: "On", Key: "on", Role: Term, Arg: "COMMAND", Help: "send the rule before such a command, not at the start", Hint: "Commands", member: func(s *Set) any { return &s.On }},
	{Name: "Forbid-command", Key: "forbid_command", Role: Term, Arg: "COMMAND", Help: "deny such a command, as in 'git push --force|-f'", member: func(s *Set) any { return &s.ForbidCommand }},
	{Name: "In", Key: "in", Role: Term, Choices: []string{"code", "comments", "strings"}, Softens: []string{"Forbid"}, Help: "where --forbid looks", member: func(s *Set) any { return &s.In }},
	{Name: "Unless", Key: "unless", Role: Term, Arg: "RE", Softens: []string{"Forbid", "Pattern", "Forbid-command"}, Help: "a line or command that matches is exempt", member: func(s *Set) any { return &s.Unless }},
	{Name: "Unless-file", Key: "unless_file", Role: Term, Arg: "RE", Softens: fileChecks, Help: "a file that matches is exempt", member: func(s *Set) any { return &s.UnlessFile }},
	{Name: "Allow", Key: "allow", Role: Setting, Arg: "'PATH: TEXT # REASON'", Softens: fileChecks, Grows: true, Help: "add an exception without a comment", member: func(s *Set) any { return &s.Allow }},
	{Name: "Warn", Key: "warn", Role: Term, Softens: allChecks, Help: "tell the agent, and let it pass", member: func(s *Set) any { return &s.Warn }},
	{Name: "Needs", Key: "needs", Role: Term, Arg: "COMMAND", Help: "must succeed after a change and before --on COMMAND or --on stop", Hint: "Command", member: func(s *Set) any { return &s.Needs }},
	{Name: "Protect", Key: "protect", Role: Term, Help: "agents may not write, move or delete the rule's files", member: func(s *Set) any { return &s.Protect }},
	{Name: "With", Key: "with", Role: Term, Arg: "GLOB", Help: "a change to the rule's files needs a change to one of these", Hint: "Globs", member: func(s *Set) any { return &s.With }},
	{Name: "Bad", Key: "bad", Role: Example, Arg: "TEXT", Help: "an example that the check must flag", member: func(s *Set) any { return &s.Bad }},
	{Name: "Good", Key: "good", Role: Example, Arg: "TEXT", Help: "one that it must pass, shown to an agent that is denied", member: func(s *Set) any { return &s.Good }},
	{Name: "Pin", Key: "pin", Role: Setting, Help: "never hold the rule back to save room", member: func(s *Set) any { return &s.Pinned }},
}

var (
	provable   = []string{"Forbid", "Require", "Pattern", "Forbid-command"}
	fileChecks = []string{"Forbid", "Require", "Pattern"}
	allChecks  = []string{"Forbid", "Require", "Pattern", "Forbid-command", "Needs", "Protect", "With"}
)

// A Field is a row of the table.
type Field struct {
	Name    string // in RULES.md, of letters and dashes, which is what an older stet keeps
	Key     string // in JSON; the member's tag says the same
	Role    Role
	Choices []string
	Arg     string // stands for the value in help
	Help    string
	Hint    string // the description in an MCP schema; short, since a model reads it in every session
	// Softens names the fields that this one makes less strict. It needs one of them, and is cleared with the last.
	Softens []string
	Grows   bool // on the command line, a list's values add to those that the rule has
	member  func(*Set) any
}

// A Role is what a field does for its rule.
type Role string

// The roles.
const (
	Term    Role = "term"    // part of what the rule demands
	Example Role = "example" // tests the terms, and is cleared with the last of them
	Setting Role = "setting" // changes nothing that an agent is told
)

// A Kind is the shape of a field's value.
type Kind string

// The kinds.
const (
	Text   Kind = "text"
	Choice Kind = "choice"
	List   Kind = "list"
	Switch Kind = "switch"
)

// A switch's values.
const (
	On  = "yes"
	Off = "no"
)

// Flag returns the field's name on the command line.
func (f *Field) Flag() string { return strings.ToLower(f.Name) }

// Provable reports whether the field is a pattern that examples can test.
func (f *Field) Provable() bool { return slices.Contains(provable, f.Name) }

// Kind returns the shape of the field's value.
func (f *Field) Kind() Kind {
	switch f.member(new(Set)).(type) {
	case *bool:
		return Switch
	case *[]string:
		return List
	}
	if f.Choices != nil {
		return Choice
	}
	return Text
}

// Get returns the field's values in s: none if it is not set, and [On] for a switch that is.
func (f *Field) Get(s *Set) []string {
	switch member := f.member(s).(type) {
	case *[]string:
		return *member
	case *string:
		if *member != "" {
			return []string{*member}
		}
	case *bool:
		if *member {
			return []string{On}
		}
	}
	return nil
}

// Put gives the field these values in s, without the empty and the repeated ones.
func (f *Field) Put(s *Set, values ...string) error {
	var kept []string
	for _, value := range values {
		if value != "" && value != Kept && !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	value := strings.Join(kept, "")
	switch member := f.member(s).(type) {
	case *[]string:
		*member = kept
	case *string:
		if len(kept) > 1 {
			return errors.New("it takes one value")
		}
		if f.Choices != nil {
			value = strings.ToLower(value)
			if value != "" && !slices.Contains(f.Choices, value) {
				return fmt.Errorf("it must be one of %s", strings.Join(f.Choices, ", "))
			}
		}
		*member = value
	case *bool:
		on, known := switchValue(value)
		if !known {
			return errors.New("it must be " + On + " or " + Off)
		}
		*member = on
	}
	return nil
}

func (f *Field) clear(s *Set) {
	_ = f.Put(s) // Put fails only for a bad value, and there is none
}

func switchValue(word string) (on, known bool) {
	switch strings.ToLower(word) {
	case On, "true", "on":
		return true, true
	case Off, "false", "off", "":
		return false, true
	}
	return false, false
}
