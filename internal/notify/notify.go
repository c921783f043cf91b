// Package notify brings a question to the person: it starts a project's judge
// if none is serving, then opens the page or sends a desktop notification.
//
// Start with [Person]. A judge announces itself with [JudgeDir.Register]. Its
// address holds its token, so the address is kept outside the repository, and no
// text that this package returns for an agent includes it.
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
	// maxDelay is the longest that starting a judge and notifying the desktop may delay an ask.
	maxDelay = 8 * time.Second
	// loadTime is how long a page that was just opened may take to connect.
	loadTime = 30 * time.Second

	decideHint = `The person can also judge it in a terminal, with: stet decide`
)

// Person tells the person of a new question, once, and returns what the asker
// should know about that. It cannot fail: the question is queued either way.
func Person(ctx context.Context, store *canon.Store, it *canon.Item) string {
	custom, _ := notifyCustom(ctx, store, it)
	return strings.TrimSpace(custom + " " + onDesktop(ctx, store, it.Question))
}

func onDesktop(ctx context.Context, store *canon.Store, question string) string {
	if terminal.Disabled() {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, maxDelay)
	defer cancel()
	opened, err := openPage(ctx, store)
	if opened {
		return "The page for judging it was opened in the person's browser."
	}
	if notifyDesktop(ctx, plain.Clip(plain.Line(question), 200)) == nil {
		return "The person was sent a notification."
	}
	if err != nil {
		return "The person has not been told, and no judge could start (" + plain.Clip(plain.Line(err.Error()), 200) + "). " + decideHint
	}
	return "There is no desktop to notify here. " + decideHint
}

// EnsureJudge returns the address of a store's judge, for the person's eyes only. If
// none is serving, it starts one that exits when idle.
func EnsureJudge(ctx context.Context, store *canon.Store) (url string, err error) {
	ctx, cancel := context.WithTimeout(ctx, maxDelay)
	defer cancel()
	judgeDir, err := Lock(ctx, store)
	if err != nil {
		return "", err
	}
	defer judgeDir.Unlock()
	return judgeDir.ensure(ctx)
}

// openPage makes sure that a judge is serving, and opens its page unless one is open.
func openPage(ctx context.Context, store *canon.Store) (opened bool, err error) {
	judgeDir, err := Lock(ctx, store)
	if err != nil {
		return false, err
	}
	defer judgeDir.Unlock()
	url, err := judgeDir.ensure(ctx)
	if err != nil || judgeDir.hasPage() {
		return false, err
	}
	if Open(url) != nil { // the caller falls back on a notification
		return false, nil
	}
	judgeDir.touch(openedFile)
	return true, nil
}
