package field

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// A Set is the fields of one rule. Embedded in a struct, it adds their JSON keys.
type Set struct {
	Check
	Options
}

// Values yields each value that is set, with its field.
func (s Set) Values() iter.Seq2[*Field, string] {
	return func(yield func(*Field, string) bool) {
		for i := range All {
			for _, value := range All[i].Get(&s) {
				if !yield(&All[i], value) {
					return
				}
			}
		}
	}
}

// String returns a line for each value. Sets are equal if their strings are.
func (s Set) String() (text string) {
	for f, value := range s.Values() {
		text += fmt.Sprintf("%s %q\n", f.Name, value)
	}
	return text
}

// Empty reports whether no field is set.
func (s Set) Empty() bool { return s.String() == "" }

// Only returns the fields that have one of the roles.
func (s Set) Only(roles ...Role) Set {
	for i := range All {
		if !slices.Contains(roles, All[i].Role) {
			All[i].clear(&s)
		}
	}
	return s
}

// Terms returns a text that is the same for rules that demand the same, and empty for one that is only words.
func (s Set) Terms() string { return s.Only(Term).String() }

// Softened reports whether another field of s makes the named one less strict.
func (s Set) Softened(name string) bool {
	for f := range s.Values() {
		if slices.Contains(f.Softens, name) {
			return true
		}
	}
	return false
}

// idle reports whether f has nothing in s to soften.
func (s Set) idle(f *Field) bool {
	for other := range s.Values() {
		if slices.Contains(f.Softens, other.Name) {
			return false
		}
	}
	return f.Softens != nil
}

// Idle returns an error if a field is set that has nothing to soften, or that undoes --forbid.
func (s Set) Idle() error {
	if s.Forbid != "" && (s.Forbid == s.Unless || s.Forbid == s.UnlessFile) {
		return errors.New("the exemption is the forbid pattern itself, so nothing would be flagged; make it narrower")
	}
	if s.Forbid != "" && s.Forbid == s.Require && !s.Softened("Forbid") {
		return errors.New("--forbid and --require are the same pattern, so no new file could pass; drop one")
	}
	for f := range s.Values() {
		if s.idle(f) {
			return fmt.Errorf("--%s does nothing without --%s", f.Flag(), strings.ToLower(strings.Join(f.Softens, " or --")))
		}
	}
	return nil
}

// Gains returns the fields of offer that can be added to s without changing what s has:
// the settings that s lacks and, if s has no terms, the terms and their examples.
func (s Set) Gains(offer Set) Set {
	hasTerms := s.Terms() != ""
	for i := range All {
		if f := &All[i]; len(f.Get(&s)) > 0 || hasTerms && f.Role != Setting {
			f.clear(&offer)
		}
	}
	return offer
}

// Join returns s with what is set in more. Lists grow. It stops at a term that
// more would replace, and returns that field.
func (s Set) Join(more Set) (joined Set, clash *Field) {
	for f, value := range more.Values() {
		if f.Role != Term && f.Kind() != List {
			f.clear(&s)
		}
		if f.Put(&s, append(slices.Clone(f.Get(&s)), value)...) != nil {
			return s, f
		}
	}
	return s, nil
}

// Without returns s with the fields cleared that are set in other.
func (s Set) Without(other Set) Set {
	cleared := Change{}
	for f := range other.Values() {
		cleared[f] = nil
	}
	return cleared.Apply(s)
}

// A Change is an edit to a [Set]. A field that it lacks stays as it is, and one with no values is cleared.
type Change map[*Field][]string

// Kept may be the first of a change's values. The others then add to those that the field has.
const Kept = "\x00"

// Add gives a field more values. With none, it still becomes part of the change.
func (c Change) Add(f *Field, values ...string) error {
	values = slices.Concat(c[f], values)
	if err := f.Put(new(Set), values...); err != nil {
		return err
	}
	c[f] = values
	return nil
}

// Apply returns s as changed. If that leaves no term, the examples are cleared too.
func (c Change) Apply(s Set) Set {
	old := s
	put := func() {
		for f, values := range c {
			if len(values) > 0 && values[0] == Kept {
				values = slices.Concat(f.Get(&old), values)
			}
			_ = f.Put(&s, values...) // Add has checked them
		}
	}
	put()
	for f := range s.Values() {
		if s.idle(f) {
			f.clear(&s)
		}
	}
	if s.Terms() == "" {
		s = s.Only(Setting)
	}
	put() // a value that was given but does nothing is kept, so that the caller can refuse it
	return s
}

// Cut takes the fields out of a JSON object, and returns them as a change. A null is no change.
func Cut(object map[string]json.RawMessage) (Change, error) {
	change := Change{}
	for key, value := range object {
		i := slices.IndexFunc(All[:], func(f Field) bool { return strings.EqualFold(f.Key, key) })
		if i < 0 {
			continue
		}
		delete(object, key)
		if string(value) == "null" {
			continue
		}
		f, s := &All[i], new(Set)
		if err := json.Unmarshal(value, f.member(s)); err != nil {
			return nil, fmt.Errorf("%s has the wrong type for a %s", f.Key, f.Kind())
		}
		if err := change.Add(f, f.Get(s)...); err != nil {
			return nil, fmt.Errorf("%s: %w", f.Key, err)
		}
	}
	return change, nil
}
