package canon

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// The token is in two parts, so that no scanner takes this file for a leak.
const (
	tokenTail = "R8kq2LmZ0vTb7XcW4nHy9PdJ3sFg6BtA1eUo"
	token     = "ghp_" + tokenTail
)

const ruleWithToken = "## 1 — Deploy with " + token + " <!-- id:aaaaaa -->\n\n## 2 — Use tabs <!-- id:bbbbbb -->\n"

// wantRefusal runs a write that must fail without showing the token, and leave it in no file.
func wantRefusal(t *testing.T, s *Store, write func(*Tx) error) {
	t.Helper()
	err := s.Update(t.Context(), write)
	if !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), "a GitHub token") || strings.Contains(err.Error(), tokenTail) {
		t.Errorf("got %v, want a refusal that names the kind of credential and does not quote it", err)
	}
	must(0, filepath.WalkDir(s.Dir(), func(path string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() && strings.Contains(string(must(os.ReadFile(path))(t)), tokenTail) {
			t.Errorf("%s holds the token", path)
		}
		return err
	}))(t)
}

// textFields names each exported string or list of strings in a struct, so that a new field is tested too.
func textFields[T any]() (names []string) {
	for _, f := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		if f.IsExported() && (f.Type == reflect.TypeFor[string]() || f.Type == reflect.TypeFor[[]string]()) {
			names = append(names, f.Name)
		}
	}
	return names
}

func putToken(structPointer any, name string) {
	if f := reflect.ValueOf(structPointer).Elem().FieldByName(name); f.Kind() == reflect.String {
		f.SetString(token)
	} else {
		f.Set(reflect.ValueOf([]string{token}))
	}
}

func colourQuestion() *Item {
	return &Item{ID: "colour", Question: "Which colour?", Map: map[string]string{"A": "red", "B": "blue"}, Variants: []Variant{{Label: "A"}, {Label: "B"}}}
}

func TestNoPartOfAnEntryCanHoldACredential(t *testing.T) {
	s := newStore(t)
	for _, kind := range []Kind{Rule, Note} {
		add(t, s, kind, "Use tabs")
		for _, name := range textFields[Entry]() {
			if name == "ID" || name == "Origin" { // stet sets the one, and does not write the other
				continue
			}
			e := Entry{Text: "Use spaces"}
			putToken(&e, name)
			for writer, write := range map[string]func(*Tx) error{
				"Check":  func(*Tx) error { _, err := s.Check(kind, e); return err },
				"Add":    func(tx *Tx) error { _, err := tx.Add(kind, e); return err },
				"AddAll": func(tx *Tx) error { _, err := tx.AddAll(kind, []Entry{{Text: "Harmless"}, e}); return err },
				"Edit":   func(tx *Tx) error { _, err := tx.Edit(kind, "1", func(old *Entry) { putToken(old, name) }); return err },
				"EditAll": func(tx *Tx) error {
					return tx.EditAll(kind, func(old *Entry) bool { putToken(old, name); return true })
				},
			} {
				t.Run(string(kind)+"/"+writer+"/"+name, func(t *testing.T) { wantRefusal(t, s, write) })
			}
		}
	}
}

func TestAListThatIsEditedInPlaceCannotHoldACredential(t *testing.T) {
	s := newStore(t)
	update(t, s, func(tx *Tx) (Entry, error) {
		return tx.Add(Rule, Entry{Text: "Lint first", Tags: []string{"ci"}, Options: Options{On: []string{"make"}}})
	})
	for _, edit := range []func(*Entry){func(e *Entry) { e.Tags[0] = token }, func(e *Entry) { e.On[0] = token }} {
		wantRefusal(t, s, func(tx *Tx) error { _, err := tx.Edit(Rule, "1", edit); return err })
	}
}

func TestAnItemCannotHoldACredentialThatItsRuleWouldQuote(t *testing.T) {
	changes := map[string]func(*Item){
		"label":          func(it *Item) { it.Variants[0].Label = token },
		"variant's name": func(it *Item) { it.Map["A"] = token },
		"proposed globs": func(it *Item) { it.Proposal = &Proposal{Globs: []string{token}} },
		"proposed check": func(it *Item) { it.Proposal = &Proposal{Check: Check{Forbid: "key", Bad: token}} },
	}
	for _, name := range []string{"ID", "Question", "Globs", "Tags"} {
		changes[name] = func(it *Item) { putToken(it, name) }
	}
	s := newStore(t)
	for name, change := range changes {
		t.Run(name, func(t *testing.T) {
			it := colourQuestion()
			change(it)
			wantRefusal(t, s, func(tx *Tx) error { return tx.Enqueue(it, t.TempDir()) })
		})
	}
}

func TestAVerdictCannotHoldACredential(t *testing.T) {
	const rule = "Links are blue"
	s := newStore(t)
	must(0, s.Update(t.Context(), func(tx *Tx) error { return tx.Enqueue(colourQuestion(), t.TempDir()) }))(t)
	wordings := []Wording{
		{Text: token},
		{Text: rule + "\n" + token},
		{Text: rule, Globs: []string{token}},
		{Text: rule, Check: &Check{Forbid: "red", Good: token}},
		{Text: rule, Options: &Options{On: []string{token}}},
	}
	verdicts := []Verdict{{Choice: token, Because: rule}, {Choice: "B", Because: token}}
	for _, w := range wordings {
		verdicts = append(verdicts, Verdict{Choice: "B", Because: rule, Wording: w})
	}
	for _, v := range verdicts {
		wantRefusal(t, s, func(tx *Tx) error { _, _, err := tx.Decide("colour", v); return err })
	}

	must(0, s.Update(t.Context(), func(tx *Tx) error { // the question is still open
		_, _, err := tx.Decide("colour", Verdict{Choice: "B", Because: rule, Wording: Wording{Text: rule}})
		return err
	}))(t)
	for _, w := range wordings {
		wantRefusal(t, s, func(tx *Tx) error { _, err := tx.Settle("colour", &w); return err })
	}
	if got := must(s.Outcome("colour"))(t).Rule; got != rule {
		t.Errorf("the rule is now %q", got)
	}
}

func TestAnOldQuestionWithACredentialCanBeDecided(t *testing.T) {
	s, it := newStore(t), colourQuestion()
	it.Question = "Is " + token + " red?"
	it.Map["B"] = strings.Repeat("blue ", 12) + token // the rule's record of it is cut within the token
	must(0, os.MkdirAll(s.ItemDir(Pending, it.ID), 0o777))(t)
	must(0, writeItem(s.ItemDir(Pending, it.ID), it))(t)
	must(0, s.Update(t.Context(), func(tx *Tx) error {
		_, _, err := tx.Decide(it.ID, Verdict{Choice: "B", Because: "It is calm", Wording: Wording{Text: "Links are blue"}})
		return err
	}))(t)
	if text := contents(t, s, Rule); strings.Contains(text, "ghp_") || !strings.Contains(text, "Is [masked] red?") {
		t.Errorf("RULES.md is:\n%s", text)
	}
}

func TestACredentialInAFileDoesNotStopWork(t *testing.T) {
	s := newStore(t)
	put(t, s, Rule, ruleWithToken)
	add(t, s, Rule, "Wrap errors")
	update(t, s, func(tx *Tx) (Entry, error) { return tx.Edit(Rule, "1", func(e *Entry) { e.Globs = []string{"ci/**"} }) })
	if got, want := summary(must(s.Entries(Rule))(t).Entries), "1 Deploy with "+token+" [ci/**]\n2 Use tabs\n3 Wrap errors\n"; got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
	must(0, s.Update(t.Context(), func(tx *Tx) error { return tx.Revert(Rule, []byte(ruleWithToken), nil) }))(t)

	for name, write := range map[string]func(*Tx) (Entry, error){
		"another credential in that rule": func(tx *Tx) (Entry, error) { return tx.Edit(Rule, "1", func(e *Entry) { e.Body = token + "Z" }) },
		"the same one in another rule":    func(tx *Tx) (Entry, error) { return tx.Edit(Rule, "2", func(e *Entry) { e.Body = token }) },
	} {
		if err := s.Update(t.Context(), func(tx *Tx) error { _, err := write(tx); return err }); !errors.Is(err, ErrInvalid) {
			t.Errorf("%s: got %v, want a refusal", name, err)
		}
	}
}

func TestARemovedCredentialIsNotPutBack(t *testing.T) {
	removed := func(t *testing.T) (*Store, Undo) {
		s := newStore(t)
		put(t, s, Rule, ruleWithToken)
		var undo Undo
		must(0, s.Update(t.Context(), func(tx *Tx) (err error) {
			undo, err = tx.Undoable(Rule, func() ([]string, error) {
				e, err := tx.Remove(Rule, "1")
				return []string{e.ID}, err
			})
			return err
		}))(t)
		return s, undo
	}
	t.Run("TakeBack", func(t *testing.T) {
		s, undo := removed(t)
		wantRefusal(t, s, func(tx *Tx) error { return tx.TakeBack(undo) })
	})
	t.Run("Revert", func(t *testing.T) {
		s, _ := removed(t)
		for _, earlier := range []string{ruleWithToken, "Above any entry: " + token + "\n", `## Deploy with ghp\_` + tokenTail + "\n"} {
			wantRefusal(t, s, func(tx *Tx) error { return tx.Revert(Rule, []byte(earlier), nil) })
		}
	})
	t.Run("Restore", func(t *testing.T) {
		s := newStore(t)
		git := func(args ...string) {
			must(exec.Command("git", append([]string{"-C", s.Root()}, args...)...).Output())(t)
		}
		git("init", "-q")
		put(t, s, Rule, ruleWithToken)
		update(t, s, func(tx *Tx) (Entry, error) { return tx.Edit(Rule, "1", func(e *Entry) { e.Tags = []string{"ci"} }) })
		git("clean", "-fdq")
		losses := must(Lost(t.Context(), s.Root()))(t)
		if len(losses) != 1 {
			t.Fatalf("found %d losses, want 1", len(losses))
		}
		s, _, err := Init(t.Context(), s.Root())
		wantRefusal(t, must(s, err)(t), func(tx *Tx) error { return tx.Restore(Rule, losses) })
	})
}
