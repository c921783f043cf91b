// Package notify brings a question to the person: it starts a project's judge
// if none is serving, then opens the page or sends a desktop notification.
//
// Start with [Person]. A judge announces itself with [Post.Occupy]. Its address
// holds its token, so that is kept outside the repository, and no text that
// this package returns for an agent includes it.
package notify

import (
	"context"
	"strings"
	"time"

	"stet/canon"
	"stet/internal/notify/terminal"
	"stet/internal/plain"
)

const (
	// patience bounds how long an ask can be delayed by reaching the person.
	patience = 8 * time.Second
	// loadTime is how long a page that was just opened may take to connect.
	loadTime = 30 * time.Second

	byHand = `The person can also judge it in a terminal, with: stet decide`
)

// Person tells the person of a new question, once, and returns what the asker
// should know about that. It cannot fail: the question is queued either way.
func Person(ctx context.Context, store *canon.Store, it *canon.Item) string {
	own, _ := ownWay(ctx, store, it)
	return strings.TrimSpace(own + " " + onDesktop(ctx, store, it.Question))
}

func onDesktop(ctx context.Context, store *canon.Store, question string) string {
	if terminal.Disabled() {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	opened, err := summon(ctx, store)
	switch {
	case opened:
		return "The page for judging it was opened in the person's browser."
	case notify(ctx, plain.Clip(plain.Line(question), 200)) == nil:
		return "The person was sent a notification."
	case err != nil:
		return "The person has not been told, and no judge could start (" + plain.Clip(plain.Line(err.Error()), 200) + "). " + byHand
	}
	return "There is no desktop to notify here. " + byHand
}

// Judge returns the address of a store's judge, for the person's eyes only. If
// none is serving, it starts one that exits when idle.
func Judge(ctx context.Context, store *canon.Store) (url string, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	post, err := Lock(ctx, store)
	if err != nil {
		return "", err
	}
	defer post.Unlock()
	return post.ensure(ctx)
}

// summon makes sure that a judge is serving, and opens its page unless one is open.
func summon(ctx context.Context, store *canon.Store) (opened bool, err error) {
	post, err := Lock(ctx, store)
	if err != nil {
		return false, err
	}
	defer post.Unlock()
	url, err := post.ensure(ctx)
	if err != nil || post.watched() {
		return false, err
	}
	if opened = Open(url) == nil; opened {
		post.touch(openedFile)
	}
	return opened, nil
}
