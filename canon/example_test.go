package canon_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"stet/canon"
)

// newProject starts a project in a temporary directory, with two rules.
func newProject() (store *canon.Store, remove func()) {
	dir, err := os.MkdirTemp("", "canon-example-")
	check(err)
	store, _, err = canon.Init(context.Background(), dir)
	check(err)
	check(store.Update(context.Background(), func(tx *canon.Tx) error {
		if _, err := tx.Add(canon.Rule, canon.Entry{Text: "Wrap errors with context"}); err != nil {
			return err
		}
		_, err := tx.Add(canon.Rule, canon.Entry{Text: "Buttons start with a verb", Globs: []string{"web/**"}})
		return err
	}))
	return store, func() { check(os.RemoveAll(dir)) }
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// This example starts a project, writes a note, and finds it again from the path of a file.
func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "canon-example-")
	check(err)
	defer os.RemoveAll(dir)

	store, _, err := canon.Init(ctx, dir)
	check(err)
	check(store.Update(ctx, func(tx *canon.Tx) error {
		_, err := tx.Add(canon.Note, canon.Entry{Text: "Prices are in cents", Globs: []string{"billing/**"}})
		return err
	}))

	store, err = canon.Open(dir + "/billing/tax.go")
	check(err)
	notes, err := store.Entries(canon.Note)
	check(err)
	for _, note := range notes.Entries {
		fmt.Println(note.N, note.Text, note.Globs)
	}
	// Output: 1 Prices are in cents [billing/**]
}

// The rule with the narrowest scope comes first.
func ExampleStore_Select() {
	store, remove := newProject()
	defer remove()

	for _, path := range []string{"web/cart.tsx", "api/cart.go"} {
		rules, err := store.Select(canon.Rule, canon.Filter{Names: store.Names(path), Unscoped: true})
		check(err)
		for _, rule := range rules.Entries {
			fmt.Printf("%s: %s\n", path, rule.Text)
		}
	}
	// Output:
	// web/cart.tsx: Buttons start with a verb
	// web/cart.tsx: Wrap errors with context
	// api/cart.go: Wrap errors with context
}

func ExampleStore_Update() {
	store, remove := newProject()
	defer remove()

	check(store.Update(context.Background(), func(tx *canon.Tx) error {
		if _, err := tx.Remove(canon.Rule, "1"); err != nil {
			return err
		}
		_, err := tx.Edit(canon.Rule, "2", func(rule *canon.Entry) { rule.Globs = append(rule.Globs, "mobile/**") })
		return err
	}))

	_, err := store.Find(canon.Rule, "1")
	fmt.Println(errors.Is(err, canon.ErrNotFound))
	rule, err := store.Find(canon.Rule, "2")
	check(err)
	fmt.Println(rule.Globs)
	// Output:
	// true
	// [web/** mobile/**]
}

func ExampleTx_Add_credential() {
	store, remove := newProject()
	defer remove()

	err := store.Update(context.Background(), func(tx *canon.Tx) error {
		_, err := tx.Add(canon.Note, canon.Entry{Text: "Connect to postgres://app:k7Qw92xL@db/app"})
		return err
	})
	fmt.Println(errors.Is(err, canon.ErrInvalid))
	// Output: true
}
